import { note } from '../check/finding.js';
import { deploymentsOf } from '../deployments.js';
import type { Finding } from '../facts.js';
import { operationsOf } from '../plans/api-impact.js';
import { isRosterReadable, type Register, rosterOf } from '../register.js';
import { isAnonymous } from '../roster/roster.js';
import { FileError } from '../source.js';
import { type Change, isSameFile } from './change.js';

function hardToRead(register: Register): string[] {
  const { deployments, unreadable } = deploymentsOf(register);
  const nameless = deployments.flatMap(({ clients }) => clients.filter((it) => isAnonymous(it) && it.lists.length > 0));
  return [...unreadable, ...rosterOf(register).encrypted.keys(), ...nameless.map(({ file }) => file)];
}

/** Files that have changed, and in which a change of access would go unseen. */
export function notCompared({ base, after, editedFiles }: Change): Finding[] {
  const found = (why: string) => (file: string) =>
    note(
      'not-compared',
      { file, line: 1 },
      `${why}, so a change of access may be missing here.`,
      'Compare the file by hand.',
    );
  const edited = isRosterReadable(after) ? editedFiles : [];
  const doubtful = new Set(edited.length > 0 && isRosterReadable(base) ? [base, after].flatMap(hardToRead) : []);
  const inRoster = isRosterReadable(base)
    ? edited
        .filter((path) => doubtful.has(path))
        .map(found('Some of this file cannot be read, as when it is templated or encrypted'))
    : edited.slice(0, 1).map(found('The roster could not be read before this change'));

  const [was, now] = [base.files.openapi, after.files.openapi];
  const isApiUnknown = was && now && !isSameFile(was, now) && operationsOf(base) instanceof FileError;
  return [
    ...inRoster,
    ...(isApiUnknown ? [found('The OpenAPI document could not be read before this change')(now.path)] : []),
  ];
}
