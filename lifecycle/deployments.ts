/** Whether a merged freeze or restore is live. A merge changes no access until the roster is deployed. */

import { without } from '../register/collections.js';
import type { PrincipalScopes } from '../register/facts.js';
import type { LogEntry } from '../register/page/change-log.js';
import { isRosterReadable, type Register, rosterOf } from '../register/register.js';
import { scopesOf } from '../register/roster/roster.js';
import { type Deployment, type Fact, newest, only } from './facts.js';
import { entryId } from './reading.js';
import type { Situation } from './situation.js';

export interface Rollout {
  /** The newest merge that took scopes from the roster or gave some back. */
  change: Fact<'frozen' | 'lifted' | 'owned'>;
  live: Deployment[];
  late: string[];
  /**
   * Whether to look for the change in deployments. Not if the ledger has no lapse for the page, since the change is
   * then old and long deployed. Nor if its change-log entry was reworded, since it could not be found.
   */
  isFollowed: boolean;
}

export function rolloutOf({ standing, facts }: Situation): Rollout | undefined {
  const change = only(standing, 'frozen', 'lifted', 'owned').findLast(({ scopes }) => scopes.length > 0);
  if (!change) return undefined;
  // Only a report about this very change counts. Suppose a claim went live and was then reverted: the freeze is the
  // newest change again, but what was reported of it before the claim is out of date.
  const last = newest(facts, 'deployed');
  const { live = [], late = [] } = last?.change === change.id ? last : {};
  return { change, live, late, isFollowed: Boolean(change.entry && newest(facts, 'begun')) };
}

/**
 * Whether the frozen scopes are really missing from a deployed roster, whatever its change log says. Scopes that are
 * back on the base branch too are ignored.
 */
export function keepsFreeze(
  deployed: Register,
  { change }: Rollout,
  frozenScopes: PrincipalScopes[],
): 'yes' | 'no' | 'unsure' {
  if (change.type !== 'frozen') return 'yes';
  if (!isRosterReadable(deployed)) return 'unsure';
  const stillOut = without(change.scopes, without(change.scopes, frozenScopes));
  const isBack = stillOut.some(({ principal, scopes }) =>
    scopesOf(rosterOf(deployed), principal).some((it) => scopes.includes(it)),
  );
  return isBack ? 'no' : 'yes';
}

/** Whether a deployed commit's change log holds the change, and no later one that moved scopes. */
export function endsOn(log: LogEntry[], { change }: Rollout): boolean {
  const index = log.findLastIndex((entry) => entryId(entry) === change.entry);
  return index >= 0 && log.slice(index + 1).every(({ scopes }) => scopes.length === 0);
}
