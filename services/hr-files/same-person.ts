/** Compares the rows of a people file, to tell a rehire, a namesake and a shared address apart. */
import { indexBy } from '../../register/collections.js';
import type { Person } from '../../register/facts.js';
import { addressesOf, haveNoNameInCommon, wordsOf } from '../../register/person.js';
import { lookupIn } from '../../register/person-lookup.js';
import type { PersonRow } from './types.js';

/** An address with more rows than this is a placeholder, such as `none@example.com`. */
const MOST_ROWS = 20;

/** Whether two rows are about different people. A rehire may have a new address and surname, so first names decide. */
function areStrangers(a: Person, b: Person): boolean {
  const [ours, theirs] = [a, b].map(({ name = '' }) => wordsOf(name)[0]);
  return a.email !== b.email && (!ours || ours !== theirs);
}

/**
 * Drops the aliases that are not the person's own. One kind is an address that two people give, such as a family's. The
 * other is a colleague's main address, which a closed account may list as its contact.
 */
export function withoutSharedAliases(rows: PersonRow[]): PersonRow[] {
  const holders = indexBy(rows, ({ person }) => person.aliases ?? []);
  const shared = new Set(
    [...holders].flatMap(([alias, [first, ...rest]]) =>
      first && rest.some(({ person }) => areStrangers(person, first.person)) ? [alias] : [],
    ),
  );
  const byMainAddress = indexBy(rows, ({ person }) => addressesOf({ email: person.email }));
  const isContact = (alias: string, { status, person }: PersonRow) =>
    status !== 'present' &&
    addressesOf({ email: alias }).some((address) =>
      byMainAddress
        .get(address)
        ?.slice(0, MOST_ROWS)
        .some((other) => haveNoNameInCommon(person, other.person)),
    );
  return rows.map((row) => {
    const { aliases = [], ...person } = row.person;
    const own = aliases.filter((alias) => !shared.has(alias) && !isContact(alias, row));
    return own.length === aliases.length
      ? row
      : { ...row, person: own.length > 0 ? { ...person, aliases: own } : person };
  });
}

/** Marks a leaver who has the same first and last name as one of `staying`. The row may be a closed second account. */
export function namesakeMarker(staying: Pick<PersonRow, 'person'>[]): (row: PersonRow) => PersonRow {
  const keyOf = (name = '') => {
    const words = name.includes('@') ? [] : wordsOf(name);
    return words.length > 0 ? `${words[0]} ${words.at(-1)}` : undefined;
  };
  const names = new Set(
    staying.flatMap(({ person: { name, mayAlsoBe = [] } }) => [name, ...mayAlsoBe].flatMap((it) => keyOf(it) ?? [])),
  );
  return (row) =>
    names.has(keyOf(row.person.name) ?? '') ? { ...row, person: { ...row.person, hasNamesake: true } } : row;
}

/** Someone who has left twice has a row for each time, and the later one counts. */
export function latestLastDays(rows: PersonRow[]): (row: PersonRow) => string | undefined {
  const lookup = lookupIn(rows.filter(({ lastDay }) => lastDay));
  return ({ person, lastDay }) => {
    const days = [lastDay];
    for (const { item } of lookup(person)) {
      days.push(haveNoNameInCommon(person, item.person) ? undefined : item.lastDay);
      if (days.length > MOST_ROWS) return lastDay;
    }
    return days.filter(Boolean).sort().at(-1);
  };
}
