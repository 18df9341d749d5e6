/** What the ledger holds of the reviews: their threads, and the pages that were confirmed. */

import { indexBy, memoize } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import type { Page } from '../register/page/page.js';
import { markKey, markOf } from '../register/page/rename.js';
import type { Register } from '../register/register.js';
import type { Fact, Thread } from './facts.js';
import type { Ledger } from './ledger.js';

/** The page key under which reviews' reports are recorded as sent. No real page can have it. */
export const REVIEWS = '/reviews';

/** The thread of the newest review's report, if that was posted since this time. */
export function reviewThread(ledger: Ledger, since = 0): Thread | undefined {
  return ledger.sentFor(REVIEWS).findLast(({ at }) => at >= since)?.thread;
}

export function isReviewThread(ledger: Ledger, { channel, ts }: Thread): boolean {
  return ledger.sentFor(REVIEWS).some(({ thread }) => thread?.channel === channel && thread.ts === ts);
}

/** The confirmations that a review's branch is to record, oldest first. */
export function confirmationsOn(ledger: Ledger, branch: string): Fact<'reviewed'>[] {
  return ledger.ofType('reviewed').filter((it) => it.branch === branch);
}

const markText = (page: Page) => `${markKey(markOf(page))} ${markOf(page).owner}`;
const pagesByMark = memoize(({ pages }: Register) => indexBy(pages.values(), (page) => [markText(page)]));

/**
 * A text by which to find the page after a rename, made of its clients and its owner. Undefined if another page has the
 * same.
 */
export function markFor(register: Register, slug: string): string | undefined {
  const page = register.pages.get(slug);
  return page && pagesByMark(register).get(markText(page))?.length === 1 ? markText(page) : undefined;
}

export function confirmedPage(register: Register, { slug, mark = '' }: Fact<'reviewed'>): Page | undefined {
  const [marked, another] = pagesByMark(register).get(mark) ?? [];
  return marked && !another ? marked : register.pages.get(slug);
}

/** The pull request that sets Last reviewed. `branch` is missing if no date would change. */
export interface ReviewDatesProposal {
  branch?: string;
  url?: string;
  warning?: string;
  /** The confirmed pages that cannot be given their date. */
  unreadable?: string[];
}

export interface ReviewEnding extends ReviewDatesProposal {
  /** The owners who gave no answer for a page because they have left it. They do not count as silent. */
  leavers?: { page: string; person: Person }[];
}

/** A review's open pull request. Whenever one of these fields changes, the watcher refreshes, closes or nudges it. */
export interface ReviewUpkeep {
  branch: string;
  /** The base branch's newest commit. */
  commit: string;
  confirmations: number;
  /** How many times it has fallen due for a nudge. */
  nudges: number;
}
