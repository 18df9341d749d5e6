/**
 * Change-log entries. They are the only lasting record of a freeze, so every wording that was ever written here
 * must stay readable.
 */
import { byPrincipal, indexBy } from '../collections.js';
import { type Person, type PrincipalScopes, UNKNOWN_CLIENTS } from '../facts.js';
import { codeSpan, escapeMarkdown } from '../markdown.js';

/** Scopes that left one list. */
export interface Loss extends PrincipalScopes {
  /** Which list, when the principal had several. */
  place?: { file: string; at: string };
  /** What stood between the scopes of a string that became too short to show it. */
  separator?: string;
}

/** The freeze entry of another page. */
export interface EntryReference {
  page: string;
  version: number;
}

export interface LogEntry {
  /** Empty, and 0, where the author left them out. */
  date: string;
  version: number;
  /** A restore gives the scopes back for a while, and names no owner. */
  type: 'freeze' | 'claim' | 'restore' | 'other';
  /** For a restore: the instant at which its reprieve ends. */
  until?: number;
  /** For a restore: why it was made, and who asked for it. */
  reason?: string;
  by?: string;
  text: string;
  /** What a freeze removed, or a claim restored. */
  scopes: PrincipalScopes[];
  /** For a freeze: `scopes`, list by list. */
  losses: Loss[];
  /** For a freeze: the possible writes that it left. No scopes means that they could not be read. */
  surviving: PrincipalScopes[];
  /** For a claim: what it left to a person, or found in the roster already. */
  settled: PrincipalScopes[];
  /** For a claim: what it restored out of other pages' freezes. */
  borrowed: (EntryReference & { principal: string })[];
}

export const isFreeze = ({ type }: LogEntry): boolean => type === 'freeze';

export const SEPARATORS = { commas: ',', 'commas and spaces': ', ', spaces: ' ' };

function listScopes(rows: PrincipalScopes[]): string {
  return byPrincipal(rows)
    .map(
      ({ principal, scopes }) => codeSpan(principal) + (scopes.length ? ` (${scopes.map(codeSpan).join(', ')})` : ''),
    )
    .join(', ');
}

/** The files, with the folder that they have in common written once. */
function listFiles(files: string[]): string {
  const [first = ''] = files;
  if (files.length === 1) return codeSpan(first);
  let folder = first.slice(0, first.lastIndexOf('/') + 1);
  while (!files.every((file) => file.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, '');
  return `${codeSpan(folder || './')} (${files.map((file) => codeSpan(file.slice(folder.length))).join(', ')})`;
}

/** Lists that lost the same share a sentence. It names their files, so that one added later is never granted anything. */
function describeLists(losses: Loss[]): string[] {
  const notable = losses.filter(({ place, separator }) => place || separator);
  const alike = indexBy(notable, ({ principal, scopes, place, separator }) => [
    JSON.stringify([principal, scopes, place?.at, separator]),
  ]);
  const subjectOf = (same: Loss[]) => {
    const { place, separator } = same[0] ?? {};
    const style = Object.entries(SEPARATORS).find(([, each]) => each === separator)?.[0];
    const where = place ? ` at ${codeSpan(place.at)} in ${listFiles(same.flatMap((it) => it.place?.file ?? []))}` : '';
    return `The list${place && same.length > 1 ? 's' : ''}${where}${style ? `, separated by ${style},` : ''}`;
  };
  const bySubject = indexBy(alike.values(), (same) => [subjectOf(same)]);
  return [...bySubject].map(([subject, rows]) => `${subject} gave up ${listScopes(rows.flat())}.`);
}

export const NO_CLIENTS_NAMED = 'The freeze is partial: the page does not say which clients are its own.';

/** All wording that is read back holds a code span or a colon, so a name with both escaped cannot pass for it. */
export function nameOf({ name, github, email }: Person): string {
  return escapeMarkdown(name ?? (github ? `@${github}` : (email ?? ''))).replaceAll(':', '\\:');
}

export function freezeWords(since: string, losses: Loss[], surviving: PrincipalScopes[], owners: Person[]): string {
  const outcome = losses.length
    ? `write scopes removed from ${listScopes(losses)}`
    : 'nothing to remove from the roster';
  const known = surviving.filter(({ principal }) => principal !== UNKNOWN_CLIENTS);
  return [
    `counterpart ownership lapsed, unclaimed since ${since}; ${outcome}.`,
    ...(owners.length ? [`Last owned by ${owners.map(nameOf).join(' and ')}.`] : []),
    ...(known.length ? [`The freeze is partial: possible writes remain with ${listScopes(known)}.`] : []),
    ...(known.length < surviving.length ? [NO_CLIENTS_NAMED] : []),
    ...describeLists(losses),
  ].join(' ');
}

/** `claimant` is Markdown, already escaped. */
export const claimOpening = (claimant: string): string => `counterpart ownership claimed by ${claimant}`;

export function restoreOpening(until: number, reason: string): string {
  return `freeze lifted until ${new Date(until).toISOString().slice(0, 19)}Z (${nameOf({ name: reason })})`;
}

export const restoreClosing = (by: string): string => `Asked for by: ${nameOf({ name: by })}.`;

/** The entry of a claim or a restore. */
export function restoringWords(
  opening: string,
  restored: (PrincipalScopes & { from?: EntryReference })[],
  unrestored: PrincipalScopes[],
  alreadyBack: PrincipalScopes[] = [],
): string {
  const outcome = restored.length ? `; write scopes restored to ${listScopes(restored)}` : '';
  const borrowed = restored.flatMap(({ principal, from }) =>
    from ? [`For ${codeSpan(principal)} this undoes ${codeSpan(from.page)} v${from.version}.`] : [],
  );
  return [
    `${opening}${outcome}.`,
    ...new Set(borrowed),
    ...(alreadyBack.length ? [`Already back in the roster: ${listScopes(alreadyBack)}.`] : []),
    ...(unrestored.length ? [`Left to put back by hand: ${listScopes(unrestored)}.`] : []),
  ].join(' ');
}
