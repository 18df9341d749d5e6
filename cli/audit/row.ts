import type { NoticeResult } from '../../lifecycle/notice-outcomes.js';

/** A row of `lapse audit`. People's scripts read these fields, so only add to them. */
export interface AuditRow {
  /** An ISO instant, or only a day for a change-log entry. */
  at: string;
  page: string;
  event: string;
  by: string | null;
  text: string;
  url: string | null;
  /** Where the row comes from. A `temporal` row is gone if Temporal's data is lost, and the others are not. */
  source: 'ledger' | 'temporal' | 'change-log';
  /** For a notice: whom it is about, and what became of it. */
  person: string | null;
  outcome: NoticeResult | 'withheld' | null;
  /** For a lapse: how long the page held writes with no owner. */
  days: number | null;
}

export const AUDIT_COLUMNS = [
  'at',
  'page',
  'event',
  'by',
  'text',
  'url',
  'source',
  'person',
  'outcome',
  'days',
] satisfies (keyof AuditRow)[];

/** A row before `--page` and `--since` have been applied, and before missing fields are set to null. */
export interface Entry
  extends Pick<AuditRow, 'page' | 'event' | 'text' | 'source'>,
    Partial<Pick<AuditRow, 'by' | 'url' | 'person' | 'outcome' | 'days'>> {
  at: number | string;
  /** The end of the time that it covers, if that is more than an instant. */
  until?: number;
}

export function toRow(entry: Entry): AuditRow {
  const { at, page, event, by = null, text, url = null, source, person = null, outcome = null, days = null } = entry;
  return {
    at: typeof at === 'string' ? at : new Date(at).toISOString(),
    page,
    event,
    by,
    text,
    url,
    source,
    person,
    outcome,
    days,
  };
}
