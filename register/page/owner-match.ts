/** Whether an owner field means a given person: yes, no or perhaps. */

import { memoize, unique } from '../collections.js';
import type { Person } from '../facts.js';
import { oneLine, plainText } from '../markdown.js';
import { isNearMiss, nearMissForms } from '../near-miss.js';
import { addressesOf, describePerson, emailsIn, firstNameFirst, matchPerson, personKeys, wordsOf } from '../person.js';
import { amongTeams, hasIdentifier, hasInitial, type Owner, withTeams } from './owner.js';
import {
  handlesIn,
  hasNameShape,
  isFullName,
  possibleHandlesIn,
  soundsLikeTeam,
  withoutIdentifiers,
} from './owner-words.js';

export type OwnerMatch = 'yes' | 'perhaps' | 'no';

/** Whether a notice could name this owner for sure. */
export function isMatchable(person: Person): boolean {
  return hasIdentifier(person) || (hasNameShape(person.name) && !soundsLikeTeam(person.name ?? ''));
}

export function matchOwner(owner: Owner, person: Person): OwnerMatch {
  if (owner.people.some((named) => isMatchable(named) && matchPerson(named, person))) return 'yes';
  const isNear = possiblePeople(owner).some((named) => isNearMiss(named, person));
  return isNear || hintsAt(owner, person) ? 'perhaps' : 'no';
}

/** Mara Berg's `mara.holm@` spells the name that she had before. */
const hintKeys = memoize((person: Person): string[] => {
  const others = [...addressesOf(person), ...(person.mayAlsoBe ?? [])];
  return unique([person, ...others.map((it) => (it.includes('@') ? { email: it } : { name: it }))].flatMap(personKeys));
});

/** Whether the field holds the person's name, or a short form of it. */
function hintsAt(owner: Owner, person: Person): boolean {
  const mentioned = hintKeys(person).some((key) => mentionsIn(owner).has(key));
  return mentioned || possiblePeople(owner).some((named) => mayBe(named, person));
}

/** Index keys. An owner and a person who match, or may, have one in common. */
export function ownerKeys(owner: Owner): string[] {
  return [...mentionsIn(owner), ...possiblePeople(owner).flatMap((named) => likenessKeys(named, 'short', 'long'))];
}

export function leaverKeys(person: Person): string[] {
  return [...hintKeys(person), ...likenessKeys(person, 'long', 'short')];
}

/**
 * An owner and a leaver pass the two tags in opposite order. So one's whole name meets the other's short forms, and
 * two short forms never meet.
 */
function likenessKeys(person: Person, wholeTag: string, withinTag: string): string[] {
  const spellings = spellingsOf(person);
  const { blurred = [], whole, within } = nearMissForms(person);
  return [
    ...blurred,
    ...tagged(wholeTag, unique([...spellings.flatMap(asTyped), ...whole])),
    ...tagged(withinTag, unique([...spellings.flatMap(shortForms), ...within])),
  ];
}

const tagged = (tag: string, forms: string[]) => forms.map((form) => `${tag}:${form}`);

const LONGEST_NAME_IN_WORDS = 6;

/** The `personKeys` of every name, email and handle that stands whole in the field. */
const mentionsIn = memoize((owner: Owner): Set<string> => {
  const text = owner.text.replace(/\\(?=\W)/g, '');
  const rest = owner.people.reduce((left, { name = '' }) => (isFullName(name) ? left.replace(name, '') : left), text);
  const words = wordsOf(withoutIdentifiers(rest)).map((word) => word.replace(/'s$/, ''));
  const names = words.flatMap((_, start) =>
    words.slice(start, start + LONGEST_NAME_IN_WORDS).map((_, more) => words.slice(start, start + more + 1).join(' ')),
  );
  const identified = [
    ...owner.people,
    ...emailsIn(text).map((email) => ({ email })),
    ...possibleHandlesIn(text).map((github) => ({ github })),
  ];
  return new Set([...identified.flatMap(personKeys), ...tagged('name', names)]);
});

/** Where the field names nobody for sure, any of its words may be a person. */
const possiblePeople = memoize((owner: Owner): Person[] => {
  if (owner.people.length > 0 && owner.people.every((person) => hasIdentifier(person) || isFullName(person.name)))
    return owner.people;
  const phrases = plainText(owner.text.replace(/`[^`]*`|#\S+/g, ''))
    .split(/[,;:—–()[\]|/&]| - | and /)
    .map(oneLine);
  const names = phrases.flatMap((name) => {
    const words = withoutIdentifiers(name).split(' ');
    const pairs = words.slice(1).map((word, index) => `${words[index]} ${word}`);
    return isFullName(name) || hasInitial({ name }) ? [name] : [...words, ...pairs];
  });
  return [...owner.people, ...handlesIn(owner.text).map((github) => ({ github })), ...names.map((name) => ({ name }))];
});

/** The words of the name, of the email's local part and of the handle. */
function spellingsOf({ name = '', email = '', github = '' }: Person): string[][] {
  return [firstNameFirst(name), email.replace(/[+@].*/, ''), github]
    .map((text) => wordsOf(text.replaceAll('-', ' ').replace(/['’]s\b|['’]/g, '')))
    .filter((words) => words.length > 0);
}

function asTyped(words: string[]): string[] {
  const [first = '', second = ''] = words;
  // The last two forms let Dana Holm meet Dr Dana Holm, and Dan Holm meet Daniel Holm.
  return words.length < 2
    ? words
    : [
        words.join(''),
        first + second,
        first + words.at(-1),
        words.slice(-2).join(''),
        `${first.slice(0, 3)}.${words.at(-1)}`,
      ];
}

function shortForms(words: string[]): string[] {
  const [first = '', last = ''] = [words[0], words.at(-1)];
  const cut = words.length < 2 ? [] : [first, last, first[0] + last, first + last[0], last + first, last + first[0]];
  return [...asTyped(words), ...cut].filter((form) => form.length > 1);
}

function mayBe(a: Person, b: Person): boolean {
  if ((a.email && b.email) || (a.github && b.github)) return false;
  // Two full names are compared as names: Dana Holm is not Dana Berg, whose email begins `dana@`.
  const byName = hasNameShape(a.name) && hasNameShape(firstNameFirst(b.name ?? ''));
  const [ours = [], theirs = []] = [a, b].map((person) => spellingsOf(byName ? { name: person.name } : person));
  const shortens = (short: string[][], long: string[][]) =>
    short.flatMap(asTyped).some((form) => long.flatMap(shortForms).includes(form));
  return shortens(ours, theirs) || shortens(theirs, ours);
}

/** Whether the words hold the person's whole name, as `formerly Dana Holm` does. */
export function holdsName(named: Person, person: Person): boolean {
  const spaced = (name = '') => ` ${wordsOf(firstNameFirst(name)).join(' ')} `;
  return hasNameShape(firstNameFirst(person.name ?? '')) && spaced(named.name).includes(spaced(person.name));
}

/** Such as `routing-oncall@example.com`, with no personal name beside it. */
function isSharedAddress({ name, ...identifiers }: Person, isTeam: (name: string) => boolean): boolean {
  const namesNoPerson = (words: string[]) => {
    const rest = words.filter((word) => !soundsLikeTeam(word));
    return rest.length === 0 || soundsLikeTeam(words.join('')) || isTeam(rest.join(' '));
  };
  return hasIdentifier(identifiers) && !isFullName(name) && spellingsOf(identifiers).every(namesNoPerson);
}

/** Those of the field's people who are no team. `DC Operations` is read as a name, but nobody can answer for it. */
export function individualsIn({ people, team = '' }: Owner): Person[] {
  const isTeam = (it: Person) =>
    hasIdentifier(it) ? isSharedAddress(it, amongTeams([team])) : soundsLikeTeam(it.name ?? '');
  return people.filter((person) => !isTeam(person));
}

/** The owner as a lapse should see it, knowing who has left and what the page has called its team. */
export function ownerInLapse(typed: Owner, known: { leavers: Person[]; teams: string[] }): Owner {
  const owner = withTeams(typed, amongTeams(known.teams));
  const namesakeOf = (named: Person) =>
    known.leavers.some((leaver) => matchPerson(named, leaver))
      ? undefined
      : known.leavers.find((leaver) => holdsName(named, leaver));
  // The leaver's name beside another email may be a successor or a typing mistake, so it is not taken for the leaver.
  // Nor is the name alone, if somebody who is still here has it too.
  const leaverMeantBy = (named: Person) => {
    const leaver = namesakeOf(named);
    return hasIdentifier(named) || leaver?.hasNamesake ? undefined : leaver;
  };
  const isTeam = amongTeams([...known.teams, owner.team ?? '']);
  const isUnsure = (named: Person) => {
    if (namesakeOf(named)) return !leaverMeantBy(named);
    if (owner.unsure?.includes(named)) return true;
    if (known.leavers.some((leaver) => matchPerson(named, leaver))) return false;
    // Tidying `@dholm` into `Dana Holm (dana@example.com)` brings no new owner.
    const mayBeLeaver = (leaver: Person) => mayBe(named, leaver) || isNearMiss(named, leaver);
    return known.leavers.some(mayBeLeaver) || isSharedAddress(named, isTeam);
  };
  const unsure = owner.people.filter(isUnsure);
  return {
    ...owner,
    unsure,
    people: owner.people.map((named) => leaverMeantBy(named) ?? named),
  };
}

/**
 * Which of the page's owners this person is. An owner without an email also counts if only they have a similar name.
 */
export function ownerWhoMayBe({ people }: Owner, person: Person): Person | undefined {
  const alike = people.filter(
    (named) => !named.email && hintsAt({ text: describePerson(named), who: 'people', people: [named] }, person),
  );
  return people.find((named) => matchPerson(named, person)) ?? (alike.length === 1 ? alike[0] : undefined);
}
