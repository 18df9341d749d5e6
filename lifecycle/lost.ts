/** Each page's state by the ledger alone. It needs no base branch, and shows which clocks Temporal has lost. */
import { unique } from '../register/collections.js';
import { recordedAt } from './identity.js';
import type { Ledger } from './ledger.js';
import { situationOf } from './situation.js';
import { stateOf } from './state.js';
import type { State } from './states.js';

export interface Recorded {
  page: string;
  state: State;
  deadline?: number;
  /** When its newest fact was recorded. */
  asOf: number;
}

export function recordedSlugs(ledger: Ledger): string[] {
  return unique(ledger.ofType('seen').map(({ slug }) => slug));
}

export function recordedLapse(ledger: Ledger, slug: string, now: number): Recorded | undefined {
  const seen = recordedAt(ledger, slug);
  const page = seen && situationOf(ledger, seen.page, now);
  const state = page && stateOf(page, page.freeze?.scopes);
  return (
    state && {
      page: slug,
      state,
      deadline: page.clock?.deadline,
      asOf: page.facts.findLast(({ type }) => type !== 'note')?.at ?? 0,
    }
  );
}

/**
 * Whether the page's workflow is missing, or ended before the ledger's newest fact. One that ended after that fact is
 * not behind: this copy of the ledger is.
 */
export function isBehind(
  recorded: Pick<Recorded, 'asOf'>,
  run: { isRunning: boolean; asOf: number } | undefined,
): boolean {
  return !run || (!run.isRunning && run.asOf < recorded.asOf);
}
