/** Who may answer for a page's owner. A "not mine" starts a clock, so a likeness is not enough. */

import { isDeepStrictEqual } from 'node:util';
import type { Person } from '../register/facts.js';
import { hasIdentifier } from '../register/page/owner.js';
import { isMatchable, ownerWhoMayBe } from '../register/page/owner-match.js';
import type { Page } from '../register/page/page.js';
import { matchPerson } from '../register/person.js';
import { type Fact, only } from './facts.js';
import { keyOf } from './identity.js';
import { isAmong, namedAlike, withLinkedIdentifiers } from './people.js';
import type { World } from './world.js';

/** What shows somebody to be this owner. A first name does not, and nor does a name that a known person may share. */
export function identify(world: World, named: Person): Person {
  if (!isMatchable(named)) return {};
  const linked = withLinkedIdentifiers(world, named);
  const mayBeNamesake = (other: Person) =>
    hasIdentifier(other) &&
    matchPerson({ name: linked.name }, other) &&
    (matchPerson(linked, other) ?? 'name') === 'name';
  return namedAlike(world, linked).some(mayBeNamesake) ? { ...linked, hasNamesake: true } : linked;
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
 * Whether the squad's word comes too late: the page has another owner than the answer was for. For a button, which holds
 * the time of its answer, also if its giver has since answered again or claimed the page, or another answer has counted.
 */
export function isSuperseded(world: World, { id, slug, person, owner }: Fact<'answer'>, since = Infinity): boolean {
  const { ledger } = world;
  const answers = ledger.ofType('answer').filter((it) => it.slug === slug && it.id !== id);
  const own = answers.findLast((it) => matchPerson(it.person, person));
  return (
    (own?.counts === false && !isDeepStrictEqual(own.owner, owner)) ||
    answers.some((it) => it.at > since && (it === own || (it.counts && matchPerson(it.owner, owner)))) ||
    only(ledger.ofPage(keyOf(world, slug)), 'claim').some(({ at, people }) => at > since && isAmong(person, people))
  );
}
