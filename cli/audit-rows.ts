import { stringify } from 'csv-stringify/sync';
import type { LapseRun } from '../client/lapses.js';
import { toStatus } from '../client/rows.js';
import type { Register } from '../register/register.js';

/** A public format. */
export interface AuditRow {
  /** An ISO instant, or only a day for a change-log entry. */
  at: string;
  page: string;
  event: string;
  by: string | null;
  text: string;
  url: string | null;
  source: 'temporal' | 'change-log';
}

export function auditRows(runs: LapseRun[], register: Register): AuditRow[] {
  const events = runs
    .map(toStatus)
    .flatMap(({ page, timeline }) =>
      timeline.map(
        ({ at, type, by, text, url }): AuditRow => ({ at, page, event: type, by, text, url, source: 'temporal' }),
      ),
    );
  const entries = [...register.pages.values()].flatMap(({ slug, log }) =>
    log
      .filter(({ type }) => type !== 'other')
      .map(
        ({ date, type, text }): AuditRow => ({
          at: date,
          page: slug,
          event: type,
          by: null,
          text,
          url: null,
          source: 'change-log',
        }),
      ),
  );
  // A page's runs each begin with the timeline of the one before.
  const distinct = new Map([...events, ...entries].map((row) => [JSON.stringify(row), row]));
  const order = ({ at }: AuditRow) => at.padEnd(11, 'Z');
  return [...distinct.values()].sort((a, b) => order(a).localeCompare(order(b)));
}

export function toCsv(rows: AuditRow[]): string {
  const columns = ['at', 'page', 'event', 'by', 'text', 'url', 'source'] satisfies (keyof AuditRow)[];
  // Quoted throughout, or a spreadsheet that splits on semicolons would start a new cell inside one.
  return stringify(rows, { header: true, columns, escape_formulas: true, quoted_string: true });
}
