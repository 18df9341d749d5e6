/** Edits of the owner field. Each splice is within the field's value, and none drops the team's name. */

import type { Person } from '../facts.js';
import { escapeMarkdown, oneLine, plainText } from '../markdown.js';
import { matchPerson } from '../person.js';
import { insertAt, type Splice } from '../splice.js';
import { dissectOwner, hasIdentifier, hasInitial, type Member, type Owner, ownerText } from './owner.js';
import { holdsName } from './owner-match.js';
import { isFullName, isOnlyIdentifiers, soundsLikeTeam } from './owner-words.js';
import type { Page } from './page.js';

export function unassign({ owner }: Pick<Page, 'owner'>, value: string): Splice[] {
  return /^\W*unassigned\b/i.test(value) && owner.who === 'unassigned'
    ? []
    : replaceWho(owner, value, 'unassigned', () => true);
}

export function personMarkdown(person: Person): string {
  return escapeMarkdown(ownerText(person));
}

/** Puts the claimant beside those who stay. A team or notes in the claim take the place of the page's. */
export function assign(
  owner: Owner,
  value: string,
  { claimant, departed }: { claimant: Owner; departed: Person[] },
): Splice[] {
  const hasLeft = (person: Person) =>
    departed.some((leaver) => matchPerson(person, leaver) || (!hasIdentifier(person) && holdsName(person, leaver)));
  const claims = (person: Person) => claimant.people.some((other) => matchPerson(person, other));
  const staying = owner.people.filter((person) => !hasLeft(person));
  const who = claimant.people.map((person) =>
    personMarkdown({ ...staying.find((it) => matchPerson(it, person)), ...person }),
  );
  const splices = replaceWho(owner, value, who.join(' and '), (person) => hasLeft(person) || claims(person));

  const claimed = dissectOwner(claimant.text);
  const rest = claimant.text.slice(claimed.members.at(-1)?.end).replace(/^[\s,]+/, '');
  const teamAndNotes = escapeMarkdown(plainText(rest));
  if (!teamAndNotes) return splices;
  const { team, later } = dissectOwner(value);
  if (!team) return [...splices, insertAt(value.length, `, ${teamAndNotes}`)];
  const bringsNotes = later.length === 0 && (claimed.team?.end ?? 0) < claimant.text.length;
  return [...splices, { start: team.start, end: bringsNotes ? value.length : team.end, text: teamAndNotes }];
}

/** Writes WHO again: the people who do not go, then `newcomers`, then whatever in it may be the team. */
function replaceWho(owner: Owner, value: string, newcomers: string, goes: (person: Person) => boolean): Splice[] {
  const { members, team, later } = dissectOwner(value);
  const hasTeam = Boolean(team) || members.some(({ is }) => is === 'team');
  const [staying, teams]: [string[], string[]] = [[], []];
  for (const member of members) {
    const person = owner.people.find((named) => member.person && matchPerson(named, member.person));
    // In `Dana, Blue and Sam, Green`, what follows a comma may be a team though another comes later.
    const isTeamElsewhere = hasTeam && !value.slice(0, member.start).trimEnd().endsWith(',');
    if (person && !goes(person)) staying.push(oneLine(member.source));
    else if (member.is === 'nobody' || (person && isSurelyPerson(person, isTeamElsewhere)))
      teams.push(...(hasTeam ? [] : notesOf(member)));
    else teams.push(oneLine(member.source));
  }
  const who = [[...staying, newcomers].join(' and '), ...teams].join(', ');
  const end = members.at(-1)?.end ?? 0;
  const gone = later.filter(({ person }) => person && goes(person)).map((member) => withSeparator(value, member));
  // A dash before the team becomes a comma.
  if (team && !/^\s*,\s/.test(value.slice(end))) return [{ start: 0, end: team.start, text: `${who}, ` }, ...gone];
  return [{ start: 0, end, text: who }, ...gone];
}

function withSeparator(value: string, { start, end }: Member): Splice {
  return { start: value.slice(0, start).search(/\s*(?:[,;&|\\–—-]|\band|\bwith|<br ?\/?>)*\s*$/i), end };
}

function isSurelyPerson(person: Person, hasTeam: boolean): boolean {
  const { name = '' } = person;
  return (
    hasIdentifier(person) ||
    isFullName(name) ||
    hasInitial(person) ||
    /^@\S+$/.test(name) ||
    (hasTeam && !soundsLikeTeam(name))
  );
}

/** In `Dana R. (Automation)`, the brackets hold the team. */
function notesOf({ bracketed }: Member): string[] {
  const items = bracketed.flatMap((note) => note.split(',')).map(oneLine);
  return items.filter((item) => !isOnlyIdentifiers(plainText(item)) && !/^https?:/.test(item));
}
