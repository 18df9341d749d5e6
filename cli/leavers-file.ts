import { matchLeavers } from '../activities/match.js';
import { lapsesOf } from '../client/lapses.js';
import { type Leaver, toNotice } from '../client/notice.js';
import { messageOf } from '../config/errors.js';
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

/** Above this many, only the leavers who are on some page go to Temporal. */
const MANY = 1000;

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
  // A bad flag is the command's fault, and not every row's.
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

  // Without access to the repository they all go, in parts, and the worker does the matching.
  const register = leavers.length > MANY ? await baseRegister(config).catch(() => undefined) : undefined;
  const claimants =
    register &&
    (await lapsesOf(temporal)
      .claimants()
      .catch(() => undefined));
  if (!register?.pages.size || !claimants) return { leavers, reading };
  const { concerned } = matchLeavers(register, claimants, leavers);
  return { leavers: concerned.flatMap((index) => leavers[index] ?? []), reading };
}
