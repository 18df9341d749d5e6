import { unique } from './collections.js';
import type { Person } from './facts.js';

// Not exported: the workflow sandbox freezes exports, and a global pattern writes to itself.
const EMAIL = /(?<![\p{L}\d.+_%=-])[\p{L}\d_][\p{L}\d.+_%='-]{0,63}@[\p{L}\d-]+(?:\.[\p{L}\d-]+)*/gu;

/** Letters that Unicode does not split into a base and an accent. */
const PLAIN_LETTERS: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', ð: 'd', ı: 'i', ß: 'ss', æ: 'ae', œ: 'oe' };

function fold(text = ''): string {
  const lower = text.trim().toLowerCase();
  if (!/[^ -~]/.test(lower)) return lower;
  return lower
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u200b-\u200f\ufeff]/g, '')
    .replace(/[øłđðıßæœ]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[‐‑]/g, '-');
}

/** Words without case or accents. A hyphen or an apostrophe joins, so `Holm-Berg` is never `Holm`. */
export function wordsOf(text: string): string[] {
  return fold(text).match(/[\p{L}\p{M}\p{N}]+(?:['-][\p{L}\p{M}\p{N}]+)*/gu) ?? [];
}

export function withoutEmails(text: string): string {
  return text.replace(EMAIL, ' ');
}

export function emailsIn(text: string): string[] {
  return unique(text.match(EMAIL) ?? []);
}

/** `Holm, Mara` is Mara Holm, and `Mara Holm, PhD` stays in its order. */
export function firstNameFirst(text: string): string {
  if (!text.includes(',')) return text;
  // `Md` is a first name, and `MD` a title.
  const isSuffix = (part: string) => /^(?:jr|sr|ii|iii|iv|phd)\.?$/i.test(part) || /^MD\.?$/.test(part);
  const parts = text.split(',').map((part) => part.trim());
  const names = parts.filter((part) => part !== '' && !isSuffix(part));
  return names.length > 2 ? text : [...names.reverse(), ...parts.filter(isSuffix)].join(' ');
}

function nameOf({ name = '' }: Person): string {
  return wordsOf(firstNameFirst(name)).join(' ');
}

function handleOf({ github }: Person): string {
  return fold(github).replace(/^@/, '');
}

export function addressesOf({ email, aliases = [] }: Person): string[] {
  return [email, ...aliases].map(fold).filter(Boolean);
}

/** For two accounts that match. A leaver's address is often handed on to a colleague, so only a name shows one person. */
export function mayBeTwoPeople(a: Person, b: Person): boolean {
  if (nameOf(a) && nameOf(b)) return nameOf(a) !== nameOf(b);
  return Boolean(a.email && b.email) && fold(a.email) !== fold(b.email);
}

const MOST_ALIASES = 100;

/** Everything that two sources know of one person. Where they differ, the first is the one shown. */
export function mergePeople(first: Person, second: Person): Person {
  const email = first.email ?? second.email;
  const aliases = unique([...addressesOf(first), ...addressesOf(second)]).filter((address) => address !== fold(email));
  const mayAlsoBe = unique([...(first.mayAlsoBe ?? []), ...(second.mayAlsoBe ?? [])]);
  return {
    name: first.name ?? second.name,
    email,
    github: first.github ?? second.github,
    ...(aliases.length > 0 && { aliases: aliases.slice(0, MOST_ALIASES) }),
    ...(mayAlsoBe.length > 0 && { mayAlsoBe: mayAlsoBe.slice(0, MOST_ALIASES) }),
    ...((first.hasNamesake || second.hasNamesake) && { hasNamesake: true }),
  };
}

/** A marriage changes one word of a name, and not all. */
export function haveNoNameInCommon(a: Person, b: Person): boolean {
  const [ours = [], theirs = []] = [a, b].map(({ name = '' }) => wordsOf(name.replaceAll('-', ' ')));
  return ours.length > 0 && theirs.length > 0 && !ours.some((word) => theirs.includes(word));
}

/** What shows two people to be the same. Names count only when neither emails nor handles can be compared. */
export function matchPerson(a: Person, b: Person): 'email' | 'github' | 'name' | undefined {
  const bothEmails = fold(a.email) && fold(b.email);
  const bothHandles = handleOf(a) && handleOf(b);
  if (bothEmails && fold(a.email) === fold(b.email)) return 'email';
  // A row's further address may be a contact's, as on a robot's account.
  const sharesAlias = (a.aliases ?? b.aliases) && addressesOf(a).some((address) => addressesOf(b).includes(address));
  if (sharesAlias && !haveNoNameInCommon(a, b)) return 'email';
  if (bothHandles && handleOf(a) === handleOf(b)) return 'github';
  if (bothEmails || bothHandles || a.hasNamesake || b.hasNamesake) return undefined;
  return nameOf(a) && nameOf(a) === nameOf(b) ? 'name' : undefined;
}

/** Index keys. People who match share one; people who share one need not match. */
export function personKeys(person: Person): string[] {
  const identifiers = { email: fold(person.email), github: handleOf(person), name: nameOf(person) };
  const keys = Object.entries(identifiers).flatMap(([kind, value]) => (value ? [`${kind}:${value}`] : []));
  keys.push(...(person.aliases ?? []).map((alias) => `email:${fold(alias)}`));
  // A notice with only `mara.holm@` must still surface a page that says only `Mara Holm`.
  const spelled = identifiers.name ? [] : wordsOf(identifiers.email.split('@')[0] ?? '');
  return spelled.length > 1 ? [...keys, `name:${spelled.join(' ')}`] : keys;
}

/** Plain text, such as `Mara Holm (@mholm, mara@example.com)`. */
export function describePerson({ name, email, github }: Person): string {
  const identifiers = [github && `@${github.replace(/^@/, '')}`, email].filter(Boolean);
  const [first = 'an unnamed person', ...others] = name ? [name, ...identifiers] : identifiers;
  return others.length > 0 ? `${first} (${others.join(', ')})` : first;
}
