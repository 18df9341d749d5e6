/** Who may answer for a page's owner. A "not mine" starts a clock, so a likeness is not enough. */

import type { Person } from '../register/facts.js';
import { hasIdentifier } from '../register/page/owner.js';
import { isMatchable, ownerWhoMayBe } from '../register/page/owner-match.js';
import type { Page } from '../register/page/page.js';
import { matchPerson } from '../register/person.js';
import { type Fact, only } from './facts.js';
import { keyOf } from './identity.js';
import { isAmong, namedAlike, withLinkedIdentifiers } from './people.js';
import type { World } from './world.js';

/** The owner, with all that other pages show of them. Nothing for a first name, or a name that two known people have. */
export function identify(world: World, named: Person): Person | undefined {
  const linked = withLinkedIdentifiers(world, named);
  const isAmbiguous = !hasIdentifier(linked) && isAmong(named, namedAlike(world, named).filter(hasIdentifier));
  return isMatchable(named) && !isAmbiguous ? linked : undefined;
}

/** Which of the page's owners this person is, or may be. */
export function ownerFor(
  world: World,
  { owner }: Page,
  person: Person,
): { owner: Person; isSure: boolean } | undefined {
  const sure = owner.people.find((named) => matchPerson(identify(world, named) ?? {}, person));
  const named = sure ?? ownerWhoMayBe(owner, person);
  return named && { owner: named, isSure: Boolean(sure) };
}

/** Whether, since an answer was given, its giver has answered again or claimed the page, or another answer has counted for that owner. */
export function isSuperseded(world: World, { id, slug, person, owner }: Fact<'answer'>, since: number): boolean {
  const { ledger } = world;
  const later = ledger.ofType('answer').filter((it) => it.slug === slug && it.at > since && it.id !== id);
  return (
    later.some((it) => matchPerson(it.person, person) || (it.counts && matchPerson(it.owner, owner))) ||
    only(ledger.ofPage(keyOf(world, slug)), 'claim').some(({ at, people }) => at > since && isAmong(person, people))
  );
}
