/**
 * Names and addresses that are not the same, and may still be one person's. A near miss starts nothing:
 * the squad is asked.
 */
import { memoize } from './collections.js';
import type { Person } from './facts.js';
import { addressesOf, firstNameFirst, wordsOf } from './person.js';

/** Two people are near when they share a `blurred` form, or a `whole` form of one is `within` the other. All serve as index keys. */
interface Forms {
  blurred?: string[];
  whole: string[];
  within: string[];
}

const MOST_WORDS = 8;

const overlap = (a: Forms, b: Forms) =>
  a.blurred?.some((form) => b.blurred?.includes(form)) ||
  a.whole.some((form) => b.within.includes(form)) ||
  b.whole.some((form) => a.within.includes(form));
const joined = (all: Forms[]): Forms => ({
  whole: all.flatMap(({ whole }) => whole),
  within: all.flatMap(({ within }) => within),
  blurred: all.flatMap(({ blurred = [] }) => blurred),
});

/** English keyboards type `Þóra` as `Thora`, and `Đorđe` as `Djordje`. */
const respelt = (text: string) => text.replace(/þ/gi, 'th').replace(/dj/gi, 'd');
const plainWords = (text: string) =>
  wordsOf(respelt(text).replace(/['’]/g, '').replaceAll('-', ' ')).slice(0, MOST_WORDS);
const nameWords = ({ name = '' }: Person) =>
  plainWords(firstNameFirst(name)).filter((word) => word.length > 1 && !/^[js]r$/.test(word));

/** Entra puts 32 hex digits before the address of a deleted account. */
const mailboxWords = (address: string) =>
  plainWords(address.replace(/^[\da-f]{32}|[+@].*/g, '').replace(/\d+/g, ' $& '));

/** `Eva García` is within `Eva María García López`, and `Müller` has a form in common with `Mueller`. */
function formsOfName(words: string[]): Forms {
  if (words.length < 2) return { whole: [], within: [] };
  const name = `${words[0]} ${words.at(-1)}`;
  const pairs = words.flatMap((first, at) => words.slice(at + 1).map((last) => `${first} ${last}`));
  const lessOneLetter = /\d/.test(name) ? [] : [...name].map((_, at) => name.slice(0, at) + name.slice(at + 1));
  return {
    blurred: [name, ...lessOneLetter.slice(0, 40), name.replace(/(?<=[aou])e/g, '')],
    whole: [name, withoutVowels(name)],
    within: [
      ...pairs,
      `${words.slice(0, -1).join('')} ${words.at(-1)}`,
      `${words.at(-1)} ${words[0]}`,
      ...pairs.map(withoutVowels),
    ],
  };
}

/** A short name keeps its vowels, since too little would be left to tell it from other names. */
function withoutVowels(name: string): string {
  const consonants = name.replace(/\B[aeiouy]/g, '').replace(/(\p{L})\1/gu, '$1');
  return consonants.length > 6 ? consonants : name;
}

/** `dana@` is within `archive.dana@`, `dana+ops@` and `dana@` of another domain. */
function formsOfMailbox(words: string[]): Forms {
  const runs = words.flatMap((_, from) => words.slice(from).map((_, more) => words.slice(from, from + more + 1)));
  const form = (run: string[]) => `${run.join('')}@`;
  return { whole: words.length > 0 ? [form(words)] : [], within: runs.map(form) };
}

/** `mholm@` may be Mara Holm's former address. */
function mailboxByInitial([first = '', ...rest]: string[]): Forms {
  return { whole: [], within: /^\p{L}+$/u.test(rest.at(-1) ?? '') ? [`${first[0]}${rest.at(-1)}@`] : [] };
}

const formsOf = memoize((person: Person) => {
  const name = nameWords(person);
  const mailboxes = addressesOf(person).map(mailboxWords);
  // `cai.mueller@` stands in for a name that is not given.
  const names = name.length > 1 ? [name] : mailboxes;
  const isInName = (word: string) => name.some((part) => part.startsWith(word) || word.endsWith(part));
  return {
    name: joined(names.map(formsOfName)),
    mailbox: joined([...mailboxes.map(formsOfMailbox), ...names.map(mailboxByInitial)]),
    isMailboxOwnName: name.length > 1 && mailboxes.every((words) => words.every(isInName)),
  };
});

export function nearMissForms(person: Person): Forms {
  const { name, mailbox } = formsOf(person);
  return joined([name, mailbox]);
}

export function isNearMiss(a: Person, b: Person): boolean {
  const [ours, theirs] = [formsOf(a), formsOf(b)];
  const withoutTag = (address: string) => address.replace(/\+[^@]*/, '');
  const isTagged = addressesOf(a).some((it) => addressesOf(b).map(withoutTag).includes(withoutTag(it)));
  // Dana Holm's `dana@` and Dana Berg's `dana.berg@` are alike only because they share a first name.
  const isExplained = ours.isMailboxOwnName && theirs.isMailboxOwnName;
  return isTagged || overlap(ours.name, theirs.name) || (!isExplained && overlap(ours.mailbox, theirs.mailbox));
}
