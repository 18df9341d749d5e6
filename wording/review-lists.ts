/** The lines of the review's report. */

import { capped, type PageNote, type ReviewReport } from '../lifecycle/reports.js';
import { isResting, type State } from '../lifecycle/states.js';
import type { LapseRun, WatcherStatus } from '../lifecycle/status.js';
import type { Finding } from '../register/facts.js';
import type { Page } from '../register/page/page.js';
import { byUrgency, toStatus } from './status-row.js';
import { summaryOf } from './status-summary.js';

interface Found {
  runs: LapseRun[];
  watched?: WatcherStatus;
  unowned: Page[];
  findings: Finding[];
}

export type ReviewLists = Pick<ReviewReport, 'drift' | 'clocks' | 'proposals' | 'unowned' | 'resting' | 'findings'>;

export function reviewLists({ runs, watched, unowned, findings }: Found, now: number): ReviewLists {
  const rows = runs.map(toStatus).sort(byUrgency);
  const inState = (...states: State[]) =>
    rows.flatMap((row) => (states.includes(row.state) ? note(row.page, `${row.state}, ${summaryOf(row, now)}`) : []));
  const { drift = [], lost = [], waiting = [] } = watched ?? {};
  return {
    drift: capped([
      ...lost.map((page) => note(page, 'Temporal has lost its clock. Run lapse recover.')),
      ...drift.map(({ page, text }) => note(page || 'the register', text)),
    ]),
    clocks: capped(inState('watching', 'counting', 'due')),
    proposals: capped([
      ...inState('proposed', 'claiming'),
      ...waiting.map(({ page, text }) => note(page || 'the review', text)),
    ]),
    unowned: capped(unowned.map(({ slug, owner }) => note(slug, owner.text))),
    resting: capped(rows.filter(({ state }) => isResting(state)).map(({ page, state }) => note(page, state))),
    findings: capped(
      findings.map(({ file, line, severity, message }) => ({
        ...note(`${file}:${line}`, `${severity}: ${message}`),
        severity,
      })),
    ),
  };
}

export function note(page: string, message: string): PageNote {
  return { page, message: message.trim().slice(0, 400) };
}
