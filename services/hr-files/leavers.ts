import { isoDay } from '../../config/dates.js';
import { LapseError } from '../../config/errors.js';
import { mayBeTwoPeople } from '../../register/person.js';
import { lookupIn } from '../../register/person-lookup.js';
import { latestLastDays, namesakeMarker } from './same-person.js';
import type { PeopleFile, PersonRow, Problem } from './types.js';
import { quoted } from './values.js';

export interface Leavers {
  leavers: PersonRow[];
  /** Rows that were read and are not among the leavers. */
  skipped: number;
  /** The file's own problems, and each row that a person should look at, by line. */
  problems: Problem[];
}

/** Who a file says has left. A doubtful row is reported and not acted on, because the file may list all staff. */
export function leaversIn(file: PeopleFile, today = isoDay(Date.now())): Leavers {
  const saysLeft = (row: PersonRow) =>
    row.status ? row.status === 'departed' : Boolean(row.lastDay) || !file.hasLastDayColumn;
  const activeRows = lookupIn(file.rows.filter((row) => row.status === 'present'));
  const unclearRows = lookupIn([
    ...file.rows.filter((row) => row.status !== 'present' && !saysLeft(row)),
    ...file.unreadable,
  ]);
  const markNamesake = namesakeMarker([...file.rows.filter((row) => !saysLeft(row)), ...file.unreadable]);
  const lastDayOf = latestLastDays(file.rows.filter(saysLeft));

  const leavers: PersonRow[] = [];
  const problems = [...file.problems];
  for (const row of file.rows) {
    const { line, person } = row;
    if (!saysLeft(row)) {
      const doubt = doubtAbout(row, today);
      if (doubt) problems.push({ line, message: `Not taken: ${doubt}. ${BY_HAND}` });
      continue;
    }
    const [active] = activeRows(person);
    const [unclear] = unclearRows(person);
    const other = active ?? unclear;
    if (!other) {
      leavers.push(markNamesake({ ...row, lastDay: lastDayOf(row) }));
    } else if (!active || active.by === 'name' || mayBeTwoPeople(person, active.item.person)) {
      // The active row may be a manager's who was given the leaver's address.
      const message = `Not taken: line ${other.item.line} may be the same person, still here. ${BY_HAND}`;
      problems.push({ line, message });
    }
  }
  return { leavers, skipped: file.rows.length - leavers.length, problems: problems.sort((a, b) => a.line - b.line) };
}

const BY_HAND = 'If they are leaving, run `lapse offboard` with their --email or --name.';

function doubtAbout({ status, doubt, lastDay }: PersonRow, today: string): string | undefined {
  if (status === 'present')
    return lastDay && lastDay >= today ? `still active, with a last day of ${lastDay}` : undefined;
  return status === 'unknown' ? doubt : 'with no last day and no status, this may be a current employee';
}

/** With no status and no last day, everyone reads as a leaver, and nothing tells such a file from a list of all staff. */
export function refuseIfDirectory(name: string, { directoryColumns: [column] }: PeopleFile): void {
  if (column === undefined) return;
  throw new LapseError(
    `${name} may be a staff directory: it has no status or last day, and has columns such as ${quoted(column)}. ` +
      'If everyone in it has left, run this again with --confirm. Add --dry-run to look first.',
  );
}
