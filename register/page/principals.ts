import { unique } from '../collections.js';
import { codeSpansIn, plainText } from '../markdown.js';
import type { Span } from '../splice.js';
import { type Field, fieldsOf, type Layout } from './layout.js';
import type { Item } from './outline.js';

/** A name in the Principal field. Only the roster can say whether it is a principal. */
export interface Listed {
  name: string;
  /** Whether it stands in a code span. */
  code: boolean;
}

/** A Principal field with all that belongs to it. */
export interface PrincipalField extends Span {
  field: Field;
  /** The list items in it, at any depth. */
  items: Item[];
}

const STRUCK_OUT = /~~(?:[^~]|~(?!~))+(?:~~|$)|<(del|s|strike)>.*?(?:<\/\1>|$)/gis;
const TABLE = /(?:[ \t]*\r?\n)+(?:[ \t]*\|[^\n]*(?:\n|$))+/y;
const STARTS_WITH_NAME = /^[*_~[]*`|^[\w.@-]+(?:$|,| \(| [-–—] )/;

export function codeNames(markdown: string): Listed[] {
  return codeSpansIn(markdown).map((name) => ({ name, code: true }));
}

/** Without backticks, an item is one name or a plain enumeration, with at most a note behind it. */
function plainNames(markdown: string): Listed[] {
  if (markdown.includes('`')) return [];
  const [head = ''] = plainText(markdown.replace(/(?<!\])\([^()]*\)/g, '')).split(/: | [-–—] |[.;:]$/);
  const names = head.split(/[,;]| and | & /).flatMap((name) => name.trim() || []);
  return names.some((name) => name.includes(' ')) ? [] : names.map((name) => ({ name, code: false }));
}

/** Plain words count in one column only: the one headed as the clients', or else the first. */
function tableNames(markdown: string): Listed[] {
  const rows = markdown.split('\n').filter((line) => line.trimStart().startsWith('|'));
  const [heading = [], , ...body] = rows.map((row) => row.split('|').slice(1));
  const column = heading.findIndex((cell) => /^(?:(?:client|principal)s?(?:[ _]?id)?|id)$/i.test(plainText(cell)));
  return body.flatMap((cells) => plainNames(cells[Math.max(column, 0)] ?? ''));
}

export function principalFields(layout: Layout): PrincipalField[] {
  const { visible, items } = layout;
  const labelled = new Set(layout.fields.map(({ item }) => item));
  const positions = new Map(items.map((item, index) => [item, index]));
  const found: PrincipalField[] = [];
  for (const field of fieldsOf(layout, 'principals')) {
    if (field.start < (found.at(-1)?.end ?? 0)) continue;
    let { end } = field.item;
    const own: Item[] = [];
    // An unindented list is the field's only if the field announces it: the next bullet is often about something else.
    const announces = field.item.children.length === 0 && /(?:^|:)$/.test(field.value);
    for (let at = (positions.get(field.item) ?? 0) + 1, item = items[at]; item; item = items[++at]) {
      if (item.start >= end) {
        const belongs = announces || item.marker.trim() !== field.item.marker.trim();
        const isName = !labelled.has(item) && STARTS_WITH_NAME.test(visible.slice(item.own.start, item.own.end));
        if (!belongs || !isName || visible.slice(end, item.start).trim() !== '') break;
        end = item.end;
      }
      own.push(item);
    }
    TABLE.lastIndex = end;
    found.push({ field, items: own, start: field.start, end: TABLE.test(visible) ? TABLE.lastIndex : end });
  }
  return found;
}

/** What the Principal fields say. */
export interface Listing {
  listed: Listed[];
  /** The page says outright that it has no client. */
  listsNone: boolean;
  /** A heading follows the field, so the file was not cut in the middle of it. */
  hasLaterSection: boolean;
}

export function listedIn(layout: Layout): Listing {
  const fields = principalFields(layout);
  const naming = fields.filter(({ field }) => !/^none(?![\w-])/i.test(plainText(field.value)));
  const listed = naming.flatMap(({ field, items, start, end }) => {
    // Blanked at its own length, so that the items' offsets still hold.
    const current = layout.visible.slice(start, end).replace(STRUCK_OUT, (struck) => struck.replace(/[^\n|]/g, ' '));
    const paragraphs = [{ start, end: field.item.own.end }, ...items.map((item) => item.own)];
    return [
      ...current.split(/\n(?=[ \t]*(?:[-*+] |\||\r?\n))/).flatMap(codeNames),
      ...paragraphs.flatMap((own) => plainNames(current.slice(own.start - start, own.end - start))),
      ...tableNames(current),
    ];
  });
  const last = fields.at(-1);
  const hasLaterSection = last !== undefined && layout.headings.some(({ start }) => start >= last.end);
  return { listed, listsNone: fields.length > 0 && naming.length === 0, hasLaterSection };
}

/** A file that neither lists a client nor says `none` may have been cut short. */
export function saysItsClients({ listed, listsNone }: Listing): boolean {
  return listed.length > 0 || listsNone;
}

/** The Principal field may also mention scopes and files. */
export function clientsOf({ listed }: Pick<Listing, 'listed'>): string[] {
  return unique(listed.map(({ name }) => name).filter((name) => !/[:/\s]|\.(?:ya?ml|json|mdx?)$/i.test(name))).sort();
}
