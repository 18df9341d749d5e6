import { indexBy } from '../collections.js';
import type { Person } from '../facts.js';
import { wordsOf } from '../person.js';

/** One person, and every way in which their commits name them. */
export interface Author {
  person: Person;
  spellings: Person[];
}

const NOREPLY = /^(?:\d+\+)?([^@]+)@users\.noreply\./i;

/** A noreply address reaches nobody, but holds a login. */
function normalized({ name, email = '', github }: Person): Person {
  const login = NOREPLY.exec(email)?.[1];
  return { name: name || undefined, email: (!login && email.toLowerCase()) || undefined, github: github ?? login };
}

/** Joins those who share an email or a login. One with no email joins a namesake, if there is only one. */
export function mergeAuthors(newestFirst: Person[]): Map<Person, Author> {
  const ids = new Map(newestFirst.map((typed) => [JSON.stringify(typed), normalized(typed)]));
  const people = [...ids.values()];
  const nameOf = ({ name = '' }: Person) => wordsOf(name).join(' ');
  const withEmail = indexBy(people, (person) => (person.email ? [nameOf(person)] : []));
  const keysOf = (person: Person) => {
    const namesakes = new Set(withEmail.get(nameOf(person))?.map(({ email }) => email));
    const email = person.email ?? (namesakes.size === 1 ? [...namesakes][0] : undefined);
    return [email, person.github && `@${person.github.toLowerCase()}`].flatMap((key) => key ?? []);
  };
  const byKey = indexBy(people, keysOf);

  const authors = new Map<Person | undefined, Author>();
  for (const first of people) {
    if (authors.has(first)) continue;
    const same = new Set([first]);
    for (const each of same) for (const key of keysOf(each)) for (const other of byKey.get(key) ?? []) same.add(other);
    const spellings = [...same];
    const pick = (field: 'name' | 'email' | 'github') => spellings.find((each) => each[field])?.[field];
    const name = spellings.find((each) => each.name?.includes(' '))?.name ?? pick('name');
    const author = { person: { name, email: pick('email'), github: pick('github') }, spellings };
    for (const each of same) authors.set(each, author);
  }
  return new Map(newestFirst.map((typed) => [typed, authors.get(ids.get(JSON.stringify(typed))) as Author]));
}
