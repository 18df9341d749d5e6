import type { PrincipalScopes } from '../register/facts.js';
import { scopesBackOn } from '../register/plans/drift.js';
import { isRosterReadable, pagesListing, rosterOf } from '../register/register.js';
import { scopesOf } from '../register/roster/roster.js';
import { type Fact, newest, only, type PageFact } from './facts.js';
import type { Ledger } from './ledger.js';
import { entryId, type Reading } from './reading.js';
import type { Evidence } from './rules/rule.js';
import type { Situation } from './situation.js';
import { stateOf } from './state.js';
import { isRunning } from './states.js';

export type Drift =
  | { is: 'reverted'; what: 'freeze' | 'claim' }
  | { is: 'writes-are-back' | 'shared-client-unowned'; scopes: PrincipalScopes[] };

/**
 * The ways in which the register no longer matches a freeze or a claim that was merged. Each is reported until somebody
 * deals with it.
 */
export function driftOf(page: Situation, { ledger, register, reading, isGone }: Evidence): Drift[] {
  const { facts, freeze, secondFreeze, owners } = page;
  const drift: Drift[] = [];
  const last = newest(facts, 'reverted', 'start', 'cancel', 'claim', 'owned', 'frozen', 'lifted', 'proposal');
  const what = last?.type === 'reverted' && page.seen?.is === 'eligible' ? whatWasReverted(ledger, last) : undefined;
  if (what && what !== 'restore' && !owners.some(({ isStaying }) => isStaying)) drift.push({ is: 'reverted', what });

  if (reading && isOwnerEditUndone(page, reading)) drift.push({ is: 'reverted', what: 'claim' });

  if (freeze && register && isRosterReadable(register)) {
    const unlisted = freeze.scopes.filter(({ principal }) => isGone && pagesListing(register, principal).length === 0);
    const heldAgain = unlisted.map(({ principal, scopes }) => ({
      principal,
      scopes: scopesOf(rosterOf(register), principal).filter((it) => scopes.includes(it)),
    }));
    const scopes = reading ? scopesBackOn(register, reading.page) : heldAgain.filter((row) => row.scopes.length > 0);
    if (scopes.length > 0) drift.push({ is: 'writes-are-back', scopes });
  }
  if (secondFreeze?.type === 'refreeze' && isRunning(stateOf(page)))
    drift.push({ is: 'shared-client-unowned', scopes: secondFreeze.scopes });
  return drift;
}

export function whatWasReverted(ledger: Ledger, { undoes }: Fact<'reverted'>): 'freeze' | 'claim' | 'restore' {
  const undone = ledger.get(undoes);
  if (undone?.type === 'proposal') return undone.kind;
  if (undone?.type === 'lifted') return 'restore';
  return undone?.type === 'frozen' ? 'freeze' : 'claim';
}

/**
 * Whether a plain edit of the owner field ended the lapse, and the field has since been changed back. That may be
 * deliberate, so it is reported and starts no clock.
 */
function isOwnerEditUndone({ facts, seen }: Situation, { page }: Reading): boolean {
  const ending = newest(facts, 'owned', 'begun', 'cancel', 'reverted', 'answered');
  if (ending?.type !== 'owned' || ending.byClaim || !seen?.mark || seen.n < ending.n) return false;
  const before = only(facts, 'seen')
    .filter(({ n }) => n < ending.n)
    .at(-2);
  const entry = page.log.at(-1);
  return (
    before?.mark?.owner === seen.mark.owner &&
    (entry && entryId(entry)) === ending.entry &&
    !wasCancelled(facts, ending)
  );
}

const wasCancelled = (facts: PageFact[], ending: PageFact) =>
  newest(
    facts.filter(({ n }) => n < ending.n),
    'cancel',
    'begun',
  )?.type === 'cancel';
