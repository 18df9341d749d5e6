import type { Layout } from './layout.js';
import { principalFields } from './principals.js';

/** The text in which an id may mean that a file lists that client. It only ever spares access, so it is generous. */
export interface Mentions {
  /** The Principal fields as typed, and what follows any other Principal label. Undefined if the layout is unknown. */
  inField?: string;
  /** The whole file, if it has a Principal label or should have one. */
  inFile: string;
  /** The file was too big to read to its end, so it may list anything. */
  cutShort?: boolean;
}

const WORD = String.raw`principal(?:s|\(s\))?`;
const LABEL = new RegExp(
  [
    String.raw`${WORD}(?: \([^()\n]{0,40}\))?[*_" \\]{0,6}(?:[:|]|</)`,
    String.raw`(?:\*\*|__|^[ \t]{0,8}#{1,6} )(?:[\w ]{1,20} )?${WORD}`,
    String.raw`^[ \t*_+-]{0,12}${WORD}[*_ ]{0,4}(?:$|[-–—=\x60])`,
  ].join('|'),
  'gim',
);

/** `text` is decoded. A page that `mustList` its clients and has no Principal label may have misspelt it. */
export function mentionsIn(text: string, layout?: Layout, mustList = false): Mentions {
  if (text.search(LABEL) < 0) return { inField: '', inFile: mustList ? text : '' };
  if (!layout) return { inFile: text };

  const { visible, unclosedFence = text.length } = layout;
  const fields = principalFields(layout);
  const parts = fields.map(({ start, end }) => text.slice(start, end));
  const searched = visible.slice(0, unclosedFence) + text.slice(unclosedFence);
  const headings = layout.headings.values();
  let heading = headings.next().value;
  let field = 0;
  let covered = 0;
  for (const { index } of searched.matchAll(LABEL)) {
    while ((fields[field]?.end ?? Infinity) <= index) field++;
    if (index < covered || index >= (fields[field]?.field.item.start ?? Infinity)) continue;
    // A label that is no field has no clear end: it runs to the next heading, or to the next of its rank if it is one.
    let depth = 6;
    for (; heading && (heading.start <= index || heading.depth > depth); heading = headings.next().value) {
      if (heading.start <= index && index < heading.end) depth = heading.depth;
    }
    covered = heading?.start ?? text.length;
    parts.push(text.slice(index, covered));
  }
  for (const { end } of fields) {
    // Bullets right below a field that begin with a code span may be more of its clients.
    const below = /(?:\s+[-*+] +`[^\n]*)+/y;
    below.lastIndex = end;
    parts.push(below.exec(text)?.[0] ?? '');
  }
  return { inField: parts.join('\n'), inFile: text };
}
