/** The register's index: which files it links to, and under which kind. */
import { posix } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { plainText, replaceCodeSpans } from '../markdown.js';
import type { SourceFile } from '../source.js';
import { asKind } from './kind.js';
import { layoutOf } from './layout.js';
import { slugOf } from './page.js';
import { looseTextOf } from './stray.js';

interface Link {
  slug: string;
  /** As it is written. */
  target: string;
  /** Words stand before it, so it may be a mention in another page's description. */
  isInProse: boolean;
}

export interface IndexLink extends Link {
  line: number;
  /** It stands in a table, a list or a card, and not in a paragraph. */
  isListed: boolean;
  /** That of its row, its list or its section. */
  kind?: string;
}

export interface Index {
  links: IndexLink[];
  /** By kind, the first line that stands for it. */
  kindLines: Map<string, number>;
}

const LINK =
  /\[(?<text>[^[\]]*)\](?:\(\s*<?(?<inline>[^()\s<>]+)[^()]*\)|\[(?<label>[^[\]]*)\]|(?![(:]))|\bhref=\{?["'](?<href>[^"']+)["']/g;
const DEFINITION = /^ *\[([^[\]\n]+)\]: *<?([^\s<>]+)/gm;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;
/** `Actuation`, `Projections (read only)`, `Custody pages:` and `Dependencies`, but not `Dependency-Track`. */
const KIND_LABEL = /^[^\p{L}]*(\p{L}+)(?: (?:pages|relationships|systems))?(?:\s*[(:,]| [–—-] |[^\p{L}]*$)/iu;
/** Stands where a link into the register was, so that a page's name is never taken for a kind. */
const PAGE_LINK = '(…)';

function kindLabelled(markdown: string): string | undefined {
  const label = plainText(markdown.slice(0, 200).replace(/<[^<>]*>/g, ' '));
  const word = KIND_LABEL.exec(label)?.[1]?.toLowerCase().replace(/ies$/, 'y').replace(/s$/, '');
  return asKind(word);
}

/** Undefined for a link out of the register's folder. */
function slugAt(target: string, directory: string): string | undefined {
  const path = unescapeUrl(target.replace(/[#?].*/, '')).replace(/\/$/, '');
  // A docs site has its own root, so only the folder's name can be compared.
  const isInside = /^(?:\/|[a-z]+:)/i.test(path)
    ? posix.basename(posix.dirname(path)) === posix.basename(directory)
    : posix.dirname(posix.join('/', directory, path)) === posix.join('/', directory);
  return isInside ? slugOf(posix.basename(path)).replace(/\.html$/, '') : undefined;
}

/** A table's cell, or a line that is in no table. */
function readCell(
  cell: string,
  directory: string,
  definitions: Map<string, string>,
): { links: Link[]; label?: string } {
  const links: Link[] = [];
  let [rest, done] = ['', 0];
  for (const { 0: whole, index, groups: { text = '', inline, label, href } = {} } of cell.matchAll(LINK)) {
    const target = inline ?? href ?? definitions.get((label || text).toLowerCase());
    const slug = target && slugAt(target, directory);
    if (!slug) continue;
    const between = cell.slice(done, index);
    const words = (done === 0 && kindLabelled(between) ? '' : between).replace(/\([^()]*\)|<[^<>]*>?|\band\b/g, '');
    links.push({ slug, target, isInProse: /\p{L}/u.test(words) });
    rest += between + PAGE_LINK;
    done = index + whole.length;
  }
  return { links, label: kindLabelled(rest + cell.slice(done)) };
}

export function readIndex(file: SourceFile, directory: string): Index {
  const { visible, headings, text } = layoutOf(looseTextOf(file));
  const definitions = new Map(
    [...visible.matchAll(DEFINITION)].map(([, label = '', to = '']) => [label.toLowerCase(), to]),
  );
  const headingAt = new Map(headings.map((heading) => [heading.start, heading]));
  const index: Index = { links: [], kindLines: new Map() };
  let section: { depth: number; kind: string } | undefined;
  let list: { indent: number; kind: string } | undefined;
  let rowKind: string | undefined;
  let line = 0;

  // Lines are counted in `text`, since a comment's line ends are blanked out in `visible`.
  for (const { 0: whole, index: start } of text.matchAll(/[^\n]*\n?/g)) {
    line += 1;
    const shown = replaceCodeSpans(visible.slice(start, start + whole.length).trimEnd(), (code) =>
      code.replace(/[[\]|]/g, ''),
    );
    if (shown === '') continue;
    const heading = headingAt.get(start);
    const isRow = shown.includes('|');
    const isItem = BULLET.test(shown);
    const indent = shown.search(/\S/);
    const parts = isRow ? shown.replace(/^\s*\|/, '').split('|') : [shown.replace(BULLET, '')];
    const cells = parts.map((part) => readCell(part, directory, definitions));
    const own = cells.find(({ label }) => label)?.label;
    if (own && !index.kindLines.has(own)) index.kindLines.set(own, line);

    if (heading && section && heading.depth <= section.depth) section = undefined;
    if (heading && own) section = { depth: heading.depth, kind: own };
    if (heading || (list && (isItem ? indent <= list.indent : indent === 0 && !isRow))) list = undefined;
    // A bare label, such as `**Actuation**`, heads the list below it as a parent item would.
    if (own && !heading && !isRow) list = { indent: isItem ? indent : -1, kind: own };
    // A row with an empty first cell goes on with the kind above it.
    rowKind = isRow ? (own ?? (parts[0]?.trim() ? undefined : rowKind)) : undefined;

    const isListed = isRow || isItem || indent > 0 || own !== undefined || /^[[<]/.test(shown);
    const kind = isListed ? (own ?? rowKind ?? list?.kind ?? section?.kind) : undefined;
    for (const link of cells.flatMap(({ links }) => links)) index.links.push({ ...link, line, isListed, kind });
  }
  return index;
}
