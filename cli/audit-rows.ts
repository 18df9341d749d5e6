import type { ReviewEvent } from '../client/reviews.js';
import { endOfDay } from '../config/dates.js';
import type { LapseRun } from '../lifecycle/status.js';
import type { Register } from '../register/register.js';
import { toStatus } from '../wording/status-row.js';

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

export const AUDIT_COLUMNS = ['at', 'page', 'event', 'by', 'text', 'url', 'source'] satisfies (keyof AuditRow)[];

export function auditRows(runs: LapseRun[], reviews: ReviewEvent[], register: Register): AuditRow[] {
  const reviewed = reviews.map(
    ({ at, page, event, by = null, text }): AuditRow => ({
      at: at.toISOString(),
      page,
      event,
      by,
      text,
      url: null,
      source: 'temporal',
    }),
  );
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
  const distinct = new Map([...events, ...reviewed, ...entries].map((row) => [JSON.stringify(row), row]));
  const order = ({ at }: AuditRow) => at.padEnd(11, 'Z');
  return [...distinct.values()].sort((a, b) => order(a).localeCompare(order(b)));
}

/** A change-log entry has only a day, and counts if any of that day is in range. */
export function narrowed(rows: AuditRow[], { page, since }: { page?: string; since?: number }): AuditRow[] {
  const endOf = ({ at }: AuditRow) => (at.length > 10 ? Date.parse(at) : endOfDay(at) - 1);
  return rows.filter((row) => (!page || row.page === page) && !(since !== undefined && endOf(row) < since));
}
