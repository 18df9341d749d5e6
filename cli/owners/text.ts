import { shellWord } from '../../config/shell.js';
import { describeScopes } from '../../register/collections.js';
import { oneLine } from '../../register/markdown.js';
import type { Ownership } from '../../register/owners/ownership.js';
import type { Suggestion } from '../../register/owners/suggest.js';
import { isMatchable } from '../../register/page/owner-match.js';
import type { Page } from '../../register/page/page.js';
import { describePerson } from '../../register/person.js';
import { colors, count, printable } from '../terminal.js';

type Row = Ownership & { suggestions: Suggestion[]; next: string | null };

export interface OwnersReport {
  rows: Row[];
  /** Why suggestions may be missing or wrong. */
  notes: string[];
}

const READINGS: Record<Ownership['owner'], string> = {
  person: 'owned by a person',
  loose: 'the owner is typed loosely',
  team: 'owned by a team, and no person',
  unassigned: 'unassigned',
  unreadable: 'the owner cannot be read',
};

function commandLine(verb: string, page: string, flags: Record<string, string | null | undefined> = {}): string {
  const given = Object.entries(flags).flatMap(([flag, value]) => (value ? [`--${flag}`, shellWord(value)] : []));
  return [
    'lapse',
    verb,
    ...(page.startsWith('-') ? [...given, '--', shellWord(page)] : [shellWord(page), ...given]),
  ].join(' ');
}

const hasUnreadPrincipals = ({ flags }: Ownership) => flags.some(({ reason }) => reason === 'unreadable-principals');

export function nextStep(
  { slug, path, lines, owner, problems: [problem] }: Page,
  row: Ownership,
  suggestions: Suggestion[],
): string | null {
  if (problem) return `Correct ${problem.file}:${problem.line}. ${problem.message} ${problem.remedy}`;
  if (row.owner === 'person' && hasUnreadPrincipals(row))
    return `Correct ${path}:${lines.principals}. List its clients in backticks in a Principal field, or write none.`;
  if (row.owner === 'loose') {
    const typed = owner.people.find((person) => !isMatchable(person)) ?? owner.unsure?.[0];
    return commandLine('claim', slug, { owner: 'FULL NAME (EMAIL)', 'instead-of': typed?.name });
  }
  if (row.owner !== 'person')
    return commandLine('invite', slug, { person: suggestions.find(({ email }) => email)?.email });
  if (row.writes === null) return 'lapse check';
  return row.stale ? 'lapse review' : null;
}

function writesOf(row: Row): string {
  const { writes, eligible } = row;
  if (hasUnreadPrincipals(row)) return 'unknown, since the page does not say which clients are its own';
  if (!writes) return 'unknown: `lapse check` says why';
  return eligible ? describeScopes(writes) || 'none that a freeze would remove' : 'none: this kind never lapses';
}

function blockOf(row: Row): string {
  const plain = (text: string) => printable(oneLine(text));
  const line = (label: string, text: string) => `  ${label.padEnd(10)}${plain(text)}`;
  const reading = row.owner === 'person' ? READINGS.person : colors.yellow(READINGS[row.owner]);
  const noMatch = row.owner === 'loose' ? 'might not match' : 'would match nobody';
  return [
    `${colors.bold(plain(row.page))}${row.kind && ` (${plain(row.kind)})`}: ${reading}`,
    line('Owner', row.ownerText || 'none'),
    line('A notice', row.matchable ? `would match${row.owner === 'loose' ? ' by name alone' : ''}` : noMatch),
    line('Writes', writesOf(row)),
    line('Reviewed', `${row.lastReviewed ?? 'no date'}${row.stale ? ', more than two reviews ago' : ''}`),
    ...row.suggestions.map(({ why, email, ...person }, index) =>
      line(index === 0 ? 'Perhaps' : '', `${describePerson({ ...person, email: email ?? undefined })}: ${why}`),
    ),
    ...(row.next ? [line('Next', row.next)] : []),
  ].join('\n');
}

export function formatOwners(rows: Row[]): string {
  const unsure = rows.filter(({ owner }) => owner !== 'person');
  const eligible = unsure.filter((row) => row.eligible).length;
  const summary = `${count(rows.length, 'page')}: ${unsure.length} with no sure owner, ${eligible} of them of a kind that lapses.`;
  return [...rows.map(blockOf), summary].join('\n\n');
}
