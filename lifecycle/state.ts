/** The policy. Start here. */
import type { PrincipalScopes } from '../register/facts.js';
import { newest } from './facts.js';
import type { Situation } from './situation.js';
import type { State } from './states.js';

/** The first line that is true of a page gives its state. `frozenScopes` is what the roster lacks because of a freeze. */
export function stateOf(page: Situation, frozenScopes: PrincipalScopes[] = []): State | undefined {
  const { claim, clock, declined, freeze, now, proposal, seen } = page;
  const policy: [State, unknown][] = [
    // A claim stops everything, for as long as it is under review.
    ['claiming', claim],
    // Only Actuation and Projection pages lapse.
    ['retired', seen?.is !== 'eligible' && (hasLostOwner(page) || isCancelled(page))],
    // No clock runs while the page names somebody who is still here.
    ['watching', hasLostOwner(page) && !isOwnerless(page)],
    // A person has said no to the freeze.
    ['declined', hasLostOwner(page) && declined],
    ['counting', clock && now < clock.deadline],
    ['proposed', clock && proposal?.opened && proposal.serves === clock.id],
    ['due', clock],
    // The clock is set when the page is next read.
    ['watching', hasLostOwner(page)],
    // The roster says what is frozen, and the change log only says why.
    ['frozen', freeze && frozenScopes.length > 0],
    ['lapsed', freeze],
    ['cancelled', isCancelled(page)],
    ['claimed', newest(page.standing, 'owned', 'frozen') && newest(page.facts, 'begun')],
  ];
  return policy.find(([, holds]) => holds)?.[0];
}

/**
 * Whether there is a reason for a lapse: a notice, a hand start, or a second freeze. See "Silence starts nothing" in
 * docs/rules.md.
 */
export function hasLostOwner({ departures, handStart, secondFreeze }: Situation): boolean {
  return departures.length > 0 || Boolean(handStart ?? secondFreeze);
}

/**
 * Whether all the page's owners have gone. An unclear name holds back a first clock, but does not stop one that has
 * started. See "When unsure, ask a person" in docs/rules.md.
 */
export function isOwnerless(page: Situation): boolean {
  const { owners, departures, handStart, secondFreeze, clock, declined, now } = page;
  const hasRun = Boolean(clock ?? secondFreeze ?? declined);
  const hasGone = Boolean(handStart ?? secondFreeze) || departures.some(({ leftAt }) => leftAt <= now);
  return hasGone && owners.every(({ isGone, isUnsure }) => isGone || (isUnsure && hasRun));
}

/**
 * Whether an unclear name on the page may be that of an owner who is still here. No freeze is proposed while it may.
 */
export function isInDoubt(page: Situation): boolean {
  const { owners, clock } = page;
  const mayBeOwned = owners.some(({ isUnsure }) => isUnsure) && !owners.some(({ isStaying }) => isStaying);
  return hasLostOwner(page) && mayBeOwned && (Boolean(clock) || owners.every(({ isUnsure }) => isUnsure));
}

/** The page had a lapse, and a cancel has taken back what it rested on. */
export function isCancelled({ recent, takenBack }: Situation): boolean {
  return recent.some((fact) =>
    fact.type === 'left' ? !fact.asClaimant && takenBack.has(fact.notice) : takenBack.has(fact.id),
  );
}
