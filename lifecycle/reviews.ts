/** What the ledger holds of the reviews: their threads, and the pages that were confirmed. */

import type { Fact, Thread } from './facts.js';
import type { Ledger } from './ledger.js';

/** A review's report is filed as sent for this page, which no file can be. */
export const REVIEWS = '/reviews';

/** The thread of the newest review's report, if that was posted since this time. */
export function reviewThread(ledger: Ledger, since = 0): Thread | undefined {
  return ledger.sentFor(REVIEWS).findLast(({ at }) => at >= since)?.thread;
}

export function isReviewThread(ledger: Ledger, { channel, ts }: Thread): boolean {
  return ledger.sentFor(REVIEWS).some(({ thread }) => thread?.channel === channel && thread.ts === ts);
}

/** What a branch is to record, oldest first. */
export function confirmationsOn(ledger: Ledger, branch: string): Fact<'reviewed'>[] {
  return ledger.ofType('reviewed').filter((it) => it.branch === branch);
}

/** A review's open pull request. The watcher sees to it whenever any of this has changed. */
export interface ReviewUpkeep {
  branch: string;
  /** The base branch. */
  commit: string;
  confirmations: number;
  /** How many times it has fallen due for a nudge. */
  nudges: number;
}
