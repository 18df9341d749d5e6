import { LapseError } from '../../config/errors.js';
import type { FileEdit } from '../facts.js';
import { insertAt, insertLines, newlineAt, type Splice } from '../splice.js';
import { decode } from './decode.js';
import { fieldsOf, type Layout, layoutOf, versionOf } from './layout.js';
import { isNewestFirst, logPartsOf } from './log-order.js';
import { type Page, readPage } from './page.js';

export interface PageChange {
  date: string;
  /** The entry, after its date and version. */
  words: string;
  /** Splices within the owner field's value. */
  editOwner: (value: string) => Splice[];
}

/** Bumps the version, changes the owner and adds the entry. Every other byte stays. */
export function editPage(page: Page, { date, words, editOwner }: PageChange): { file: FileEdit; entry: string } {
  const layout = layoutOf(page.text);
  const version = versionOf(fieldsOf(layout, 'version')[0]);
  const [owner] = fieldsOf(layout, 'owner');
  if (!version || !owner) throw new LapseError(`${page.path} lacks a version or an owner. Run \`lapse check\`.`);

  // Someone may have typed a claim without bumping the Version field, and the new entry must still come after it.
  const next =
    page.log.reduce((most, it) => (it.type === 'other' ? most : Math.max(most, it.version)), page.version) + 1;
  const entry = `${date} v${next}: ${words}`;
  const content = layout.edit([
    { ...version, text: String(next) },
    ...editOwner(owner.value).map((it) => ({ ...it, start: owner.start + it.start, end: owner.start + it.end })),
    addEntry(layout, entry, owner.item.marker),
  ]);

  // An entry that cannot be read back would leave a freeze that nothing can restore.
  const edited = readPage(page.path, content);
  const newest = edited?.log.findLast(({ type }) => type !== 'other');
  if (edited?.problems.length !== 0 || newest?.text !== decode(entry).text) {
    throw new LapseError(
      `${page.path}: a new change-log entry would not read back as the newest. ` +
        'Close any open code fence, and give each entry its date and version.',
    );
  }
  return { file: { path: page.path, before: page.text, content }, entry };
}

function addEntry(layout: Layout, entry: string, fieldMarker: string): Splice {
  const { text, logSection } = layout;
  const parts = logPartsOf(layout);
  const dated = parts.filter(({ entries }) => entries.some(({ date, version }) => date || version));
  const anchors = dated.length > 0 ? dated : parts;
  const [first, second] = anchors;
  const last = anchors.at(-1);
  const bullet = `${/[-*]/.exec(fieldMarker)?.[0] ?? '*'} `;
  const gapBelow = (offset: number) => (/^[^\n]*\n[^\r\n]/.test(text.slice(offset)) ? [''] : []);

  if (!logSection) return insertLines(text, text.trimEnd().length, ['', '## Change log', '', bullet + entry]);
  if (!first || !last) return insertLines(text, logSection.start, ['', bullet + entry, ...gapBelow(logSection.start)]);

  const isLoose =
    first.form === 'item' && second?.form === 'item' && /\n\r?\n$/.test(text.slice(first.end, second.start));
  const gap = isLoose ? [''] : [];
  // Logs of `<Update>` blocks have the newest on top by custom.
  if (isNewestFirst(parts.flatMap((part) => part.entries)) ?? first.form === 'update') {
    const lines = first.marker ? [first.marker + entry, ...gap] : [bullet + entry, ''];
    return insertAt(first.start, [...lines, ''].join(newlineAt(text, first.start)));
  }
  if (!last.marker) return insertLines(text, last.end, ['', bullet + entry, ...gapBelow(last.end)]);
  const marker = last.marker.replace(/\d+/, (number) => String(Number(number) + 1));
  return insertLines(text, last.end, [...gap, marker + entry]);
}
