/** How notices and cancels reach a page. */

import { isDeepStrictEqual } from 'node:util';
import type { Person } from '../../register/facts.js';
import { isMatchable } from '../../register/page/owner-match.js';
import { leftAt, mayRepeat, saysTheSame, standingNotices } from '../departures.js';
import { type Draft, type Fact, only } from '../facts.js';
import { isAmong } from '../people.js';
import { lastDecline, type Situation } from '../situation.js';
import { takenBackBy } from '../taken-back.js';
import type { World } from '../world.js';
import { type Rule, withReading } from './rule.js';

/**
 * A cancel on another page takes the notice back here too, unless this page's clock is running. An undo takes it back
 * on every page.
 */
export const noticeWasTakenBack: Rule = ({ departures, handStart, clock, key, seen }, { ledger }) => {
  const all = [...departures.flatMap(({ notices }) => notices), ...(handStart ? [handStart] : [])];
  const cancel = all
    .flatMap((told) => takenBackBy(ledger, told, key))
    .find(({ type }) => type === 'undo' || !clock || seen?.is !== 'eligible');
  const takesBack = all.filter((told) => cancel && takenBackBy(ledger, told, key).includes(cancel)).map(({ id }) => id);
  return cancel && { type: 'cancel', by: cancel.by, reason: cancel.reason, takesBack, follows: cancel.id };
};

/** Records each notice that counts for the page: one about somebody whom it names, has lost, or is being claimed by. */
export const ownerHasLeft = withReading((page, { page: source }, world) => {
  const { key, recent, claim, departures } = page;
  const replaced = only(recent, 'replaced').flatMap(({ lefts }) => lefts);
  const lefts = only(recent, 'left').filter(({ id }) => !replaced.includes(id));
  const lost = departures.flatMap(({ lefts }) => lefts.slice(0, 1).map(({ person }) => person));
  const owners = source.eligible
    ? [...source.owner.people, ...lost.filter((it) => !source.owner.people.some((named) => isSameOwner(named, it)))]
    : [];
  // Once the squad has confirmed a possible match, also look that owner up by the identifiers that the notice gave.
  const confirmed = only(page.facts, 'left').filter(({ confirmedBy }) => confirmedBy);
  const namesOf = (person: Person) => [
    person,
    ...confirmed.flatMap((it) => (isSameOwner(it.person, person) && world.ledger.notice(it.notice)?.person) || []),
  ];
  const candidates = [
    ...owners.flatMap((person) => namesOf(person).map((as) => ({ person, as, asClaimant: false }))),
    ...(claim?.people ?? []).map((person) => ({ person, as: person, asClaimant: true })),
  ];
  const [next] = candidates
    .flatMap(({ person, as, asClaimant }) =>
      standingNotices(world, as, key)
        // A first name alone matches only a notice that names this page, such as the owner's own "not mine".
        .filter((notice) => isMatchable(as) || notice.pages)
        .filter(
          ({ id }) =>
            !lefts.some((it) => it.notice === id && isSameOwner(it.person, person) && (asClaimant || !it.asClaimant)),
        )
        .map((notice) => ({ notice, person, asClaimant })),
    )
    .sort((a, b) => a.notice.at - b.notice.at);
  return next && leftBy(page, world, next.notice, next.person, next.asClaimant);
});

const isSameOwner = (a: Person, b: Person) => isDeepStrictEqual(a, b) || isAmong(a, [b]);

export function leftBy(
  page: Situation,
  world: World,
  notice: Fact<'notice'>,
  person: Person,
  asClaimant = false,
): Draft<'left'> {
  const { key, facts, declined, departures } = page;
  const wasNamed = [...notice.namedOn, ...(notice.keptFor ?? [])].includes(key);
  const hasChangedSince = facts.some(
    (fact) =>
      (fact.type === 'left' && fact.notice === notice.id) ||
      (fact.type === 'seen' &&
        fact.at > notice.at &&
        fact.is !== 'unreadable' &&
        !(fact.is === 'eligible' && isAmong(person, fact.people))),
  );
  const known = departures.find(({ knownAs }) => isAmong(person, knownAs))?.notices ?? [];
  const saysNothingNew =
    declined && known.some((it) => it === notice || (saysTheSame(it, notice) && mayRepeat(world, notice, declined.at)));
  // Once a new clock runs after a decline, a further notice of a known leaver does not restart it.
  const isRepeat = saysNothingNew || (page.clock && known.length > 0 && lastDecline(page.recent) !== undefined);
  return {
    type: 'left',
    person,
    notice: notice.id,
    ...((!wasNamed || hasChangedSince) && { late: true }),
    ...(asClaimant && { asClaimant }),
    ...(isRepeat && { isRepeat }),
  };
}

export const claimFallsAway: Rule = (page, world) => {
  const { claim, seen, key, now } = page;
  if (claim && seen?.is === 'gone') return { type: 'dropped', why: 'page-gone' };
  const hasLeft = (person: Person) => standingNotices(world, person, key).some((notice) => leftAt(notice) <= now);
  return Boolean(claim?.people.some(hasLeft)) && { type: 'dropped', why: 'claimant-left' };
};

/** Leavers who are off the page stop counting once it names somebody who is still here. */
export const leaverIsReplaced = withReading(({ owners, departures, handStart, now }) => {
  const isHeld = owners.some(({ isStaying, departure }) => isStaying || (departure && departure.leftAt > now));
  const lefts = departures
    .filter((it) => !owners.some(({ departure }) => departure === it))
    .flatMap((it) => it.lefts.map(({ id }) => id));
  if (handStart && owners.every(({ isStaying }) => isStaying)) lefts.push(handStart.id);
  return isHeld && lefts.length > 0 && { type: 'replaced', lefts };
});
