import type { Person } from '../facts.js';
import { oneLine, plainText } from '../markdown.js';
import { describePerson, emailsIn, wordsOf } from '../person.js';
import type { Span } from '../splice.js';
import { type Part, splitOwner } from './owner-parts.js';
import {
  handlesIn,
  handlesLinkedElsewhere,
  isFullName,
  isOnlyIdentifiers,
  isPlaceholder,
  saysNobody,
  saysTeam,
  soundsLikeProse,
  soundsLikeTeam,
  withoutIdentifiers,
} from './owner-words.js';

export interface Owner {
  text: string;
  who: 'unassigned' | 'team' | 'people' | 'unreadable';
  people: Person[];
  /** Those of `people` who may be no person at all. It is missing if the field cannot be read, and in some owners that upgrade/ reads. */
  unsure?: Person[];
  team?: string;
  /** A `#name` that stands in the field. */
  channel?: string;
}

const CHANNEL = /(?<![\w&/#])#(?!\d+\b)[\p{L}\d][\p{L}\d_-]*/u;

export const channelIn = (markdown: string): string | undefined => CHANNEL.exec(plainText(markdown))?.[0];

export interface Member extends Part {
  person?: Person;
  is: 'person' | 'team' | 'nobody' | 'unreadable';
}

export const hasIdentifier = (person?: Person): boolean => Boolean(person?.email ?? person?.github);

/** Reads `WHO, TEAM (notes)`. */
export function parseOwner(source: string): Owner {
  const text = oneLine(source);
  const { members: first, team, later } = dissectOwner(text);
  const members = [...first, ...later];
  const channel = channelIn(text);
  const rest = { ...(team && { team: plainText(text.slice(team.start, team.end)) }), ...(channel && { channel }) };
  const has = (what: Member['is']) => members.some(({ is }) => is === what);
  const people = members.flatMap(({ person }) => person ?? []);
  if (has('unreadable') || (members.length === 0 && !team)) return { text, who: 'unreadable', people: [], ...rest };
  const unsure = people.filter(
    (person) => !hasIdentifier(person) && !((team || has('team')) && isFullName(person.name)),
  );
  return { text, who: has('person') ? 'people' : has('nobody') ? 'unassigned' : 'team', people, unsure, ...rest };
}

/** Where WHO, TEAM and any `later` people stand. WHO is the first segment, and each that follows it while they name people. */
export function dissectOwner(text: string): { members: Member[]; team?: Span; later: Member[] } {
  const read = (loosely: boolean) => splitOwner(text, loosely).map((parts) => parts.map(readMember));
  // Behind a dash, only an email or a handle shows which side is the person.
  const loose = read(true);
  const segments = loose.flat().some(({ is, person }) => is === 'nobody' || hasIdentifier(person))
    ? loose
    : read(false);

  const namesPeople = (parts: Member[], index: number) => {
    const isCertain = ({ person }: Member) => hasIdentifier(person) && !isNotAName(person?.name ?? '');
    // One name in the last place is the team, as in `Dana Holm, Blue Harbour`.
    const isAList = parts.length > 1 || teamIn(text, segments[index + 1]) !== undefined;
    const followsPerson = segments[index - 1]?.some(({ is }) => is === 'person');
    const isName = ({ is, person }: Member) => is === 'team' || isFullName(person?.name) || hasInitial(person);
    return parts.some(isCertain) || (followsPerson && isAList && parts[0]?.is === 'person' && parts.every(isName));
  };
  const firstOther = segments.findIndex((parts, index) => index > 0 && !namesPeople(parts, index));
  const members = segments.slice(0, firstOther < 0 ? undefined : firstOther).flat();
  const hasSurePerson = members.some(({ person }) => hasIdentifier(person));
  const asTeam = (member: Member): Member =>
    hasSurePerson && !hasIdentifier(member.person) && soundsLikeTeam(member.bare)
      ? { ...member, is: 'team', person: undefined }
      : member;
  const later = laterPeople(text, loose, segments[firstOther]?.[0]?.start ?? text.length);
  const teamParts = segments[firstOther]?.filter(({ start }) => start < (later[0]?.start ?? text.length));
  const replaced = (member: Member): Member =>
    members.length > 1 && /^~~.*~~$/.test(member.source) ? { ...member, is: 'nobody', person: undefined } : member;
  return { members: members.map(asTeam).map(replaced), team: teamIn(text, teamParts), later };
}

/** Co-owners who follow the team, as in `Dana Holm, Blue; Sam Berg, Green`. A name within a note is none. */
function laterPeople(text: string, segments: Member[][], teamStart: number): Member[] {
  return segments.flatMap((parts, index) =>
    parts.filter(({ start, end, person }) => {
      const [before, after] = [text.slice(0, start).trimEnd(), text.slice(end).trimStart()];
      const isInNote = before.endsWith(':') || /^(?!(?:and|with)\s)\p{L}/u.test(after);
      const hasOwnTeam = /(?:[;&>]|\sand)$/.test(before) && after.startsWith(',') && teamIn(text, segments[index + 1]);
      return start > teamStart && !isInNote && isFullName(person?.name) && (hasIdentifier(person) || hasOwnTeam);
    }),
  );
}

const isNotAName = (name: string) => soundsLikeTeam(name) || soundsLikeProse(name);
export const hasInitial = (person?: Person): boolean => /^\p{L}\.? \p{L}+$|^\p{L}+ \p{L}\.?$/u.test(person?.name ?? '');

/** The segment up to its notes or its channel. */
function teamIn(text: string, parts: Part[] = []): Span | undefined {
  const start = parts[0]?.start ?? 0;
  const typed = text.slice(start, parts.at(-1)?.end ?? 0);
  const name = typed.slice(0, typed.search(/(?<!\])\(|;|(?<!\S)[`*_\\]*#|$/)).trimEnd();
  return name ? { start, end: start + name.length } : undefined;
}

function readMember({ start, end, source, bare, bracketed }: Part): Member {
  const as = (is: Member['is'], person?: Person): Member => ({ start, end, source, bare, bracketed, is, person });
  const shown = plainText(bare);
  // In `(backup: sam@example.com)` the address is somebody else's, so only bare identifiers count.
  const identifiers = bracketed.flatMap(itemsOf).filter(isOnlyIdentifiers);
  const [email] = emailsIn([shown, ...identifiers].join(' '));
  const elsewhere = handlesLinkedElsewhere(source);
  const github = handlesIn([shown, ...identifiers].join(' ')).find((handle) => !elsewhere.includes(handle));
  const name = oneLine(withoutIdentifiers(shown).replace(/^[\s"]+|[\s"–—:.-]+$/g, ''));
  const unquoted = shown.replace(/\.$/, '');
  if (saysNobody(unquoted)) return as('nobody');
  if (saysTeam(unquoted)) return as('team');

  const severalPeople =
    emailsIn(shown).length > 1 || handlesIn(shown).length > 1 || /\s(?:[/+;]|or)\s/.test(` ${name} `);
  const named = /\p{L}/u.test(name);
  const doubtful = !named || isPlaceholder(name) || /[;?]|(?<!<)\//.test(name);
  // As templates and this tool's own advice write it.
  const isExample = /^name$/i.test(name) && github === 'handle';
  if (severalPeople || isExample || (doubtful && !email && !github)) return as('unreadable');
  return as('person', { ...(named && { name }), ...(email && { email }), ...(github && { github }) });
}

function itemsOf(note: string): string[] {
  return plainText(note)
    .split(/[,;|]| \/ /)
    .map(oneLine);
}

/** The owner, once the given names are known to be teams. */
export function withTeams(owner: Owner, isTeam: (name: string) => boolean): Owner {
  const teams = owner.people.filter((person) => !hasIdentifier(person) && isTeam(person.name ?? ''));
  if (teams.length === 0) return owner;
  const others = (people: Person[] = []) => people.filter((person) => !teams.includes(person));
  const people = others(owner.people);
  const who = people.length > 0 ? 'people' : 'team';
  return { ...owner, who, people, unsure: others(owner.unsure), team: owner.team ?? teams[0]?.name };
}

export function amongTeams(teams: string[]): (name: string) => boolean {
  const key = (name: string) =>
    wordsOf(name)
      .filter((word) => !/^(?:the|team|squad)$/.test(word))
      .join(' ');
  const known = new Set(teams.map(key));
  return (name) => known.has(key(name));
}

/** Plain text that `parseOwner` reads as this one person, whatever a display name holds. */
export function ownerText(person: Person): string {
  const name = oneLine(
    oneLine(withoutIdentifiers(person.name ?? '').replace(/[,;:|—?()[\]<>@&#/+"\\*`_~]/g, ' ')).replace(
      /(?<=^| )(?:and|or|with|[-–])(?= |$)/gi,
      '',
    ),
  );
  const text = describePerson({ ...person, name });
  // Quotes keep `Red team` from being read as a team.
  return parseOwner(text).who === 'people' || !name ? text : describePerson({ ...person, name: `"${name}"` });
}

/** The people whom the field names beyond doubt. */
export function surePeopleOf({ people, unsure = [] }: Owner): Person[] {
  return people.filter((person) => !unsure.includes(person));
}

/** Whether the field says beyond doubt that no person owns the page. */
export function namesNobody({ who }: Owner): boolean {
  return who === 'unassigned' || who === 'team';
}
