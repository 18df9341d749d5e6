import { indexBy } from './collections.js';
import type { Person } from './facts.js';
import { matchPerson, personKeys, wordsOf } from './person.js';

export interface Match<Item> {
  item: Item;
  by: 'email' | 'github' | 'name';
}

/** Indexes a long list once. The lookup yields each item that `matchPerson` takes for the given person. */
export function lookupIn<Item extends { person: Person }>(items: Item[]): (person: Person) => Generator<Match<Item>> {
  // People are grouped by which identifiers they have. If one namesake in a group differs by email or handle, the rest
  // can be skipped: a true match is also indexed under that email or handle. This keeps common names quick.
  const identifiersOf = ({ person: { name = '', email, github, hasNamesake } }: Item) => [
    `${wordsOf(name).length > 0} ${Boolean(email)} ${Boolean(github)} ${Boolean(hasNamesake)}`,
  ];
  const indexes = [...indexBy(items, identifiersOf).values()].map((alike) =>
    indexBy(alike, ({ person }) => personKeys(person)),
  );

  return function* (person) {
    const seen = new Set<Item>();
    for (const { key, group } of personKeys(person).flatMap((key) =>
      indexes.map((it) => ({ key, group: it.get(key) ?? [] })),
    )) {
      for (const item of group) {
        const by = matchPerson(person, item.person);
        if (!by && key.startsWith('name:')) break;
        if (!by || seen.has(item)) continue;
        seen.add(item);
        yield { item, by };
      }
    }
  };
}
