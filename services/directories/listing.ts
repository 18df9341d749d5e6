import type { Person } from '../../register/facts.js';
import { matchPerson, mayBeTwoPeople } from '../../register/person.js';
import { lookupIn } from '../../register/person-lookup.js';
import type { Answer } from './directory.js';

/** What one account or row says about somebody. A person may have several. */
export interface Listed extends Omit<Answer, 'directory'> {
  person: Person;
}

/** Answers from a whole listing. Any sign that the person is still here outranks a sign that they left. */
export function answersFrom(directory: string, listing: Listed[]): (person: Person) => Answer {
  const lookup = lookupIn(listing);

  function hasNamesake(listed: Listed): boolean {
    for (const { item } of lookup({ name: listed.person.name })) {
      if (item !== listed && (matchPerson(item.person, listed.person) ?? 'name') === 'name') return true;
    }
    return false;
  }

  return (person) => {
    const direct = [...lookup(person)];
    // Somebody who was rehired may have a new account with a new address. Find it by an alias that both accounts have.
    const linked = direct
      .filter(({ item }) => item.standing === 'departed' && item.person.aliases)
      .flatMap(({ item }) =>
        [...lookup(item.person)].filter((it) => it.by !== 'name' && it.item.standing === 'present'),
      );
    const matches = [...direct, ...linked].sort(
      (a, b) =>
        WEIGHT[b.item.standing] - WEIGHT[a.item.standing] ||
        Number(a.by === 'name') - Number(b.by === 'name') ||
        (b.item.lastDay ?? '').localeCompare(a.item.lastDay ?? ''),
    );
    const [best] = matches;
    if (!best) return { directory, standing: 'unknown', evidence: 'Nobody there matches.' };
    const { person: _, ...found } = best.item;
    const closed = direct.find(
      ({ item, by }) => (by !== 'name' || linked.length > 0) && item.standing === 'departed',
    )?.item;
    if (closed && found.standing === 'present' && mayBeTwoPeople(closed.person, best.item.person)) {
      const evidence = `${closed.evidence} But an account that is in use has the same address, and may be a colleague's.`;
      return { directory, standing: 'unknown', evidence };
    }
    if (best.by !== 'name') return { directory, ...found };
    if (found.standing === 'departed' && hasNamesake(best.item)) {
      const evidence = `${found.evidence} But only the name matches, and several people there have it.`;
      return { directory, standing: 'unknown', evidence };
    }
    const unique = found.standing === 'departed' ? ', which nobody else there has' : '';
    return { directory, ...found, evidence: `${found.evidence} Matched by name alone${unique}.` };
  };
}

const WEIGHT = { present: 2, unknown: 1, departed: 0 };
