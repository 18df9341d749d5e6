import type { Person } from '../register/facts.js';
import { matchPerson, personKeys, wordsOf } from '../register/people.js';

export interface Match<Item> {
  item: Item;
  by: 'email' | 'github' | 'name';
}

/** Indexes a long list once. The lookup yields each item that `matchPerson` takes for the given person. */
export function lookupIn<Item extends { person: Person }>(items: Item[]): (person: Person) => Generator<Match<Item>> {
  // Namesakes are grouped by which identifiers they have. Where those tell one of a group from the person sought,
  // they decide for all of it, and any true match is found under that identifier: so a common name costs nothing.
  const indexes = new Map<string, Map<string, Item[]>>();
  for (const item of items) {
    const { name = '', email, github } = item.person;
    const identifiers = `${wordsOf(name).length > 0} ${Boolean(email)} ${Boolean(github)}`;
    const index = indexes.get(identifiers) ?? new Map<string, Item[]>();
    indexes.set(identifiers, index);
    for (const key of personKeys(item.person)) {
      const group = index.get(key);
      if (group) group.push(item);
      else index.set(key, [item]);
    }
  }

  return function* (person) {
    const seen = new Set<Item>();
    for (const group of personKeys(person).flatMap((key) => [...indexes.values()].map((it) => it.get(key) ?? []))) {
      for (const item of group) {
        const by = matchPerson(person, item.person);
        if (!by) break;
        if (!seen.has(item)) yield { item, by };
        seen.add(item);
      }
    }
  };
}
