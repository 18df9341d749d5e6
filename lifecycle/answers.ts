/** Who may answer for a page's owner. A "not mine" starts a clock, so a similar name is not enough. */

import { isDeepStrictEqual } from 'node:util';
import type { Person } from '../register/facts.js';
import { hasIdentifier } from '../register/page/owner.js';
import { isMatchable, ownerWhoMayBe } from '../register/page/owner-match.js';
import type { Page } from '../register/page/page.js';
import { matchPerson } from '../register/person.js';
import { standingNotices } from './departures.js';
import { type Fact, only } from './facts.js';
import { keyOf } from './identity.js';
import { isAmong, namedAlike, withLinkedIdentifiers } from './people.js';
import { pagesThatMayName } from './possible-matches.js';
import type { ReadWorld, World } from './world.js';

/**
 * The identifiers that prove somebody to be this owner. A first name proves nothing. Nor does a full name that another
 * known person may share.
 */
export function identify(world: World, named: Person): Person {
  if (!isMatchable(named)) return {};
  const linked = withLinkedIdentifiers(world, named);
  const mayBeNamesake = (other: Person) =>
    hasIdentifier(other) &&
    matchPerson({ name: linked.name }, other) &&
    (matchPerson(linked, other) ?? 'name') === 'name';
  return namedAlike(world, linked).some(mayBeNamesake) ? { ...linked, hasNamesake: true } : linked;
}

/** Whether a notice says that the person has left this page, or will. The review asks no such owner about it. */
export function hasNotice(world: World, person: Person, slug: string): boolean {
  return standingNotices(world, person, keyOf(world, slug)).length > 0;
}

/** Which of the page's owners this person is, or may be. */
export function ownerFor(
  world: World,
  { owner }: Page,
  person: Person,
): { owner: Person; isSure: boolean } | undefined {
  const sure = owner.people.find((named) => matchPerson(identify(world, named), person));
  const named = sure ?? ownerWhoMayBe(owner, person);
  return named && { owner: named, isSure: Boolean(sure) };
}

/**
 * Whether a page that gives only a name may mean somebody else of that name. It may if this person is known from
 * another team's page, or if another person has answered as this owner. No clock should start on such an answer.
 */
export function mayMeanNamesake({ ledger, register }: ReadWorld, page: Page, owner: Person, person: Person): boolean {
  if (hasIdentifier(owner)) return false;
  const isOfOtherTeam = (other: Page) =>
    other.owner.team !== page.owner.team && isAmong(person, other.owner.people.filter(hasIdentifier));
  const isRival = (it: Fact<'answer'>) =>
    it.slug === page.slug && matchPerson(it.owner, owner) && !matchPerson(it.person, person);
  return pagesThatMayName(register, person).some(isOfOtherTeam) || ledger.ofType('answer').some(isRival);
}

/**
 * Whether the squad vouches for an answer that is out of date. `givenAt` comes from the squad's button, and is when the
 * answer was given. It is out of date if that person has answered again or claimed the page since, or if a later answer
 * counts for that owner. It is also out of date if it was given for another owner than the page names now.
 */
export function isSuperseded(
  world: World,
  { id, slug, person, owner }: Fact<'answer'>,
  { givenAt, isSure }: { givenAt?: number; isSure?: boolean },
): boolean {
  const { ledger } = world;
  const answers = ledger.ofType('answer').filter((it) => it.slug === slug && it.id !== id);
  const own = answers.findLast((it) => matchPerson(it.person, person));
  const hasAnotherOwner = own?.counts === false && !isSure && !isDeepStrictEqual(own.owner, owner);
  if (hasAnotherOwner || givenAt === undefined) return hasAnotherOwner;
  return (
    own?.at !== givenAt ||
    answers.some((it) => it.at > givenAt && it.counts && matchPerson(it.owner, owner)) ||
    only(ledger.ofPage(keyOf(world, slug)), 'claim').some(({ at, people }) => at > givenAt && isAmong(person, people))
  );
}
