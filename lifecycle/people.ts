/**
 * Who is who. If a page or a notice gives a name, an email and a handle together, any one of them can be used to find
 * the others.
 */

import { indexBy, memoize } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { hasIdentifier } from '../register/page/owner.js';
import { haveNoNameInCommon, matchPerson, mergePeople, personKeys } from '../register/person.js';
import type { Register } from '../register/register.js';
import { isTakenBack } from './taken-back.js';
import type { World } from './world.js';

const keysOf = memoize(personKeys);
const spellingOf = memoize((person: Person) => JSON.stringify(person));
const ownersByKey = memoize(({ pages }: Register) =>
  indexBy(
    [...pages.values()].flatMap(({ owner }) => owner.people),
    personKeys,
  ),
);

/** The owners, today's and earlier ones, and the claimants who have a name, an address or a handle in common with the person. */
export function namedAlike({ ledger, register }: Pick<World, 'ledger' | 'register'>, person: Person): Person[] {
  const keys = keysOf(person);
  const today = keys.flatMap((key) => (register && ownersByKey(register).get(key)) ?? []);
  return distinct([...today, ...keys.flatMap((key) => ledger.named(key))]);
}

/**
 * Drops exact duplicates. A feed may send the same notice every night, and comparing people pair by pair would get
 * slow.
 */
export function distinct(people: Person[]): Person[] {
  return [...new Map(people.map((it) => [spellingOf(it), it])).values()];
}

/**
 * The person, with every identifier that a page or a notice gives beside one of theirs. Somebody who has only a name
 * gains identifiers only if just one known person has that name.
 */
export function withLinkedIdentifiers(world: Pick<World, 'ledger' | 'register'>, person: Person): Person {
  const { ledger } = world;
  const noticed = (known: Person) =>
    ledger.noticesOf(known).flatMap((notice) => (isTakenBack(ledger, notice) ? [] : notice.person));
  const allAlike = (known: Person) => distinct([...namedAlike(world, known), ...noticed(known)]);
  const matches = allAlike(person).filter((other) => hasIdentifier(other) && matchPerson(person, other));
  const [first] = matches;
  if (!hasIdentifier(person) && !(first && matches.every((other) => matchPerson(first, other)))) return person;
  let linked = first && !hasIdentifier(person) ? mergePeople(person, first) : person;
  // One page may link a handle to an address, and another that address to a name.
  for (let alike = matches, before = ''; before !== `${keysOf(linked)}`; ) {
    before = `${keysOf(linked)}`;
    if (before !== `${keysOf(person)}`) alike = allAlike(linked);
    const known = linked;
    linked = alike
      .filter((other) => (matchPerson(known, other) ?? 'name') !== 'name' && !haveNoNameInCommon(known, other))
      .reduce(mergePeople, known);
  }
  return linked;
}

export function isAmong(person: Person, people: Person[]): boolean {
  return people.some((other) => matchPerson(person, other));
}
