import { isoMinute } from '../config/dates.js';
import type { Recorded } from '../lifecycle/lost.js';
import type { LapseRun } from '../lifecycle/status.js';
import { toStatus } from './status-row.js';
import { summaryOf } from './status-summary.js';

export const RECOVERY = {
  unchecked: (why: string) => `The ledger cannot be read, so a lost clock would not show. ${why}`,
  planned: ({ state, deadline }: Recorded) =>
    `It would go on. It was ${state}${deadline ? `, and its saved deadline is ${isoMinute(deadline)}` : ''}.`,
  accepted: (run: LapseRun, now: number) =>
    `It goes on from the ledger, and is ${run.state}: ${summaryOf(toStatus(run), now)}.`,
  stored: (run?: LapseRun) =>
    `${run?.blocked?.reason ?? 'No worker has answered yet.'} The command is stored, and goes ahead once that is mended.`,
};
