import { lapsesOf } from '../client/lapses.js';
import { type Leaver, toNotice } from '../client/notice.js';
import { messageOf } from '../config/errors.js';
import { pagesThatMayName } from '../lifecycle/possible-matches.js';
import { indexBy } from '../register/collections.js';
import { personKeys } from '../register/person.js';
import { readPeopleFile } from '../services/hr-files/file.js';
import { leaversIn, refuseIfDirectory } from '../services/hr-files/leavers.js';
import type { Problem } from '../services/hr-files/types.js';
import { baseRegister, type Session } from './session.js';

export interface FileReading {
  path: string;
  leavers: number;
  /** Rows of people who have not left. */
  skipped: number;
  problems: Problem[];
}

/** Leavers whom no page names are still sent to Temporal, to be remembered. Only this many go, the most recent. */
const MOST_STRANGERS = 10_000;

/** `defaults` fill in what a row leaves out. */
export async function leaversFromFile(
  { config, temporal }: Session,
  path: string,
  { confirm, ...defaults }: Leaver & { confirm?: boolean },
): Promise<{ leavers: Leaver[]; reading: FileReading }> {
  const file = await readPeopleFile(path, config.peopleFiles);
  if (!confirm) refuseIfDirectory(path, file);
  const { leavers: rows, skipped, problems } = leaversIn(file);
  const now = Date.now();
  // Check the flags once, so that a bad --last-day fails the command instead of being reported on every row.
  toNotice({ ...defaults, name: 'anyone' }, path, now);

  const leavers = rows.flatMap(
    ({ line, person, learned = defaults.learned, lastDay = defaults.lastDay, manager = defaults.manager }) => {
      const leaver = { ...person, learned, lastDay, manager };
      try {
        toNotice(leaver, path, now);
        return [leaver];
      } catch (error) {
        problems.push({ line, message: `Not taken: ${messageOf(error)}` });
        return [];
      }
    },
  );
  const reading = { path, leavers: leavers.length, skipped, problems: problems.sort((a, b) => a.line - b.line) };

  // If the repository cannot be read from here, send every leaver and let the worker match them to pages.
  const register = leavers.length > MOST_STRANGERS ? await baseRegister(config).catch(() => undefined) : undefined;
  if (!register?.pages.size) return { leavers, reading };
  const views = (await lapsesOf(temporal).list()).map(({ view }) => view);
  const involved = new Set(
    views
      .flatMap(({ claim, leavers }) => [...(claim?.people ?? []), ...leavers.map(({ person }) => person)])
      .flatMap(personKeys),
  );
  const isConcerned = (leaver: Leaver) =>
    pagesThatMayName(register, leaver).length > 0 || personKeys(leaver).some((key) => involved.has(key));
  const groups = indexBy(leavers, (leaver) => [isConcerned(leaver)]);
  const strangers = (groups.get(false) ?? [])
    .toSorted((a, b) => (a.lastDay ?? '').localeCompare(b.lastDay ?? ''))
    .slice(-MOST_STRANGERS);
  return { leavers: [...(groups.get(true) ?? []), ...strangers], reading };
}
