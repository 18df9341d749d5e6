import { LapseError } from '../../config/errors.js';
import { type Columns, lettersOf, unusedHeadings } from './columns.js';
import type { KnownExport } from './known-exports.js';
import type { Table } from './types.js';
import { quoted, tidy } from './values.js';

const STATUS_HEADING =
  /status|active$|accountcontrol$|deactivat|^(?:is|account)?(?:terminated|enabled|disabled|deleted|suspended|archived|employed|current|left|leaver)$/;
const STATUS_VALUE =
  /^(?:active|inactive|terminated|employed|current|deactivated|deprovisioned|suspended|enabled|disabled|on leave)$/i;
const YES_OR_NO = /^(?:yes|no|true|false|[yntfx01✓✔✗✘])$/i;
const DATE = /^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}/;
const NUMBERING = /(?:\b|_)(?:id|number)$|^(?:#|row)$/i;

/**
 * In a file with no status column, everyone counts as a leaver. So this throws if the file looks like an export of all
 * staff, whose status column is missing or was not recognised.
 */
export function requirePlainList(name: string, table: Table, columns: Columns, known: KnownExport | undefined): void {
  const missed = columnLikeStatus(table, columns);
  if (known && !columns.lastDay) {
    const doubt = missed === undefined ? '' : ` If ${quoted(missed)} is the status, ${CONFIGURE}.`;
    throw new LapseError(
      `${name} looks like an export of ${known.name} without its status, and everyone would read as a leaver. ` +
        `Export it with ${quoted(known.columns?.status?.[0] ?? 'status')}, or add a column "Last day".${doubt}`,
    );
  }
  if (missed === undefined) return;
  throw new LapseError(
    `${name} has no status column, but ${quoted(missed)} may be one, and without it everyone would read as a ` +
      `leaver. Remove the column, or ${CONFIGURE}.`,
  );
}

export function directoryColumnsOf({ headings, entries }: Table, columns: Columns): string[] {
  if (columns.status || columns.lastDay) return [];
  return unusedHeadings(headings, columns).filter((heading) => entries.some(({ cells }) => tidy(cells.get(heading))));
}

const CONFIGURE =
  'name it as peopleFiles.columns.status in lapse.yaml, and its values as ' +
  'peopleFiles.statuses: {departed: [...], present: [...]}';

function columnLikeStatus({ headings, entries }: Table, columns: Columns): string | undefined {
  // For each heading, the number of yes-or-no cells minus the number of other cells.
  const lead = new Map<string, number>();
  for (const { cells } of entries) {
    for (const [heading, cell] of cells) {
      const text = tidy(cell);
      if (text === undefined) continue;
      if (STATUS_VALUE.test(text)) return heading;
      lead.set(heading, (lead.get(heading) ?? 0) + (YES_OR_NO.test(text) ? 1 : -1));
    }
  }
  const unused = unusedHeadings(headings, columns);
  return (
    unused.find((heading) => STATUS_HEADING.test(lettersOf(heading))) ??
    unused.find((heading) => !NUMBERING.test(heading) && (lead.get(heading) ?? -1) >= 0) ??
    unused.find((heading) => !columns.lastDay && datesSomeRows(entries, heading))
  );
}

/**
 * Whether a column holds a date in some rows and nothing in the others, as `Deleted at` does in a list of all staff.
 */
function datesSomeRows(entries: Table['entries'], heading: string): boolean {
  const rows = entries.filter(({ broken }) => !broken);
  const filled = rows.flatMap(({ cells }) => tidy(cells.get(heading)) ?? []);
  return filled.length > 0 && filled.length < rows.length && filled.every((text) => DATE.test(text));
}
