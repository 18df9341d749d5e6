/** What the ledger says of every page without reading the base branch, so that a lost clock can be found from anywhere. */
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

/** Whether Temporal knows less of the page than the ledger does. A workflow that has ended may be ahead of a slow copy. */
export function isBehind(
  recorded: Pick<Recorded, 'asOf'>,
  run: { isRunning: boolean; asOf: number } | undefined,
): boolean {
  return !run || (!run.isRunning && run.asOf < recorded.asOf);
}
