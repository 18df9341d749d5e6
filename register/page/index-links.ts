/** The register's index: which files it links to, and under which kind. */
import { posix } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { plainText } from '../markdown.js';
import type { SourceFile } from '../source.js';
import { KINDS } from './kind.js';
import { layoutOf } from './layout.js';
import type { Heading } from './outline.js';
import { slugOf } from './page.js';
import { salvage } from './stray.js';

export interface IndexLink {
  slug: string;
  /** As it is written. */
  target: string;
  line: number;
  /** The kind of its row, list or section. A link in a sentence has none. */
  kind?: string;
}

export interface Index {
  links: IndexLink[];
  /** By kind, the first line that stands for it. */
  kindLines: Map<string, number>;
}

const LINK =
  /\]\(\s*<?(?<inline>[^()\s<>]+)|\bhref=\{?["'](?<href>[^"'\n]+)|\[(?<label>[^[\]\n]+)\](?![([:])|\[(?<collapsed>[^[\]\n]+)\]\[\]/g;
const DEFINITION = /^ *\[([^[\]\n]+)\]: *<?([^\s<>]+)/gm;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+/;
/** `Actuation`, `Projections (read only)`, `Custody pages:` and `Dependencies`, but not `Actuation needs an owner`. */
const KIND_LABEL = /^[^\p{L}]*(\p{L}+)(?: (?:pages|relationships|systems))?(?:\s*[(:,.–—-]|[^\p{L}]*$)/iu;

function kindLabelled(markdown: string): string | undefined {
  // The text of a link is a page's name, which may look like a kind.
  const label = plainText(
    markdown.replace(/\[[^[\]]*\]\((?!#|[^()]*glossary)[^()]*\)/g, '()').replace(/<[^<>]*>/g, ' '),
  );
  const word = KIND_LABEL.exec(label)?.[1]?.toLowerCase().replace(/ies$/, 'y').replace(/s$/, '');
  return KINDS.find((kind) => kind.toLowerCase() === word);
}

/** Undefined for a link out of the register's folder, or to a file that is no Markdown. */
function slugAt(target: string, directory: string): string | undefined {
  const path = unescapeUrl(target.replace(/[#?].*/, '')).replace(/\/$/, '');
  if (path === '' || /^[a-z]+:(?!\/\/)|\.(?:png|jpe?g|gif|svg|pdf|ya?ml|json|csv|txt)$/i.test(path)) return undefined;
  // A docs site has its own root, so only the folder's name can be compared.
  const isInside = /^(?:\/|[a-z]+:)/i.test(path)
    ? posix.basename(posix.dirname(path)) === posix.basename(directory)
    : posix.dirname(posix.join('/', directory, path)) === posix.join('/', directory);
  return isInside ? slugOf(path).replace(/\.html$/, '') : undefined;
}

export function readIndex(file: SourceFile, directory: string): Index {
  const { visible, headings, text } = layoutOf(salvage(file).text);
  const definitions = new Map([...visible.matchAll(DEFINITION)].map(([, label = '', to]) => [label.toLowerCase(), to]));
  const headingAt = new Map(headings.map((heading) => [heading.start, heading]));
  const index: Index = { links: [], kindLines: new Map() };
  let section: (Pick<Heading, 'depth'> & { kind: string }) | undefined;
  let list: { indent: number; kind: string } | undefined;
  let rowKind: string | undefined;
  let line = 0;

  // Lines are counted in `text`, since a comment's line ends are blanked out in `visible`.
  for (const { 0: whole, index: start } of text.matchAll(/[^\n]*\n?/g)) {
    line += 1;
    const shown = visible.slice(start, start + whole.length).trimEnd();
    if (shown === '') continue;
    const heading = headingAt.get(start);
    const cells = shown.includes('|') ? shown.replace(/^\s*\|/, '').split('|') : undefined;
    const isItem = BULLET.test(shown);
    const indent = shown.search(/\S/);
    const own = cells
      ? cells.map(kindLabelled).find(Boolean)
      : kindLabelled(heading?.title ?? shown.replace(BULLET, ''));
    if (own && !index.kindLines.has(own)) index.kindLines.set(own, line);

    if (heading && section && heading.depth <= section.depth) section = undefined;
    if (heading && own) section = { depth: heading.depth, kind: own };
    // A bare label, such as `**Actuation**`, heads the list below it as a parent item would.
    if (heading || (list && (isItem ? indent <= list.indent : indent === 0 && !cells))) list = undefined;
    if (own && !heading && !cells) list = { indent: isItem ? indent : -1, kind: own };
    // A row with an empty first cell goes on with the kind above it.
    rowKind = cells && (own ?? (cells[0]?.trim() ? undefined : rowKind));

    const isListing = cells || isItem || /^\s*(?:[[<]|href=)/.test(shown);
    const kind = own ?? rowKind ?? list?.kind ?? (isListing ? section?.kind : undefined);
    for (const { groups: { inline, href, label, collapsed } = {} } of shown.matchAll(LINK)) {
      const target = inline ?? href ?? definitions.get((label ?? collapsed ?? '').toLowerCase());
      const slug = target && slugAt(target, directory);
      if (slug) index.links.push({ slug, target, line, kind });
    }
  }
  return index;
}
