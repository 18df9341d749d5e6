import { LapseError } from '../../config/errors.js';
import type { Directory } from '../directories/directory.js';
import { answersFrom, type Listed } from '../directories/listing.js';
import { readPeopleFile } from './file.js';
import { namesakeMarker } from './same-person.js';
import type { PeopleFile, PeopleOptions, PersonRow } from './types.js';

const NAME = 'HR export';

/** Only a row's status says that somebody has left. Being missing from the export, or having a last day, does not. */
export function hrDirectory(path: string, options: PeopleOptions, today: () => string): Directory {
  return {
    name: NAME,
    async open() {
      const file = await readPeopleFile(path, options);
      if (!file.rows.some(({ status }) => status === 'present' || status === 'departed')) {
        throw new LapseError(`${path} ${whyUseless(file)}`);
      }
      const problems = new Map(file.problems.map(({ line, message }) => [line, message]));
      const unreadable = file.unreadable.map(
        ({ line, person }): Listed => ({
          person,
          standing: 'unknown',
          evidence: `Line ${line} cannot be read. ${problems.get(line)}`,
        }),
      );
      const day = today();
      const markNamesake = namesakeMarker(file.rows.filter(({ status }) => status !== 'departed'));
      const rows = file.rows.map((row) => listed(row.status === 'departed' ? markNamesake(row) : row, day));
      const answer = answersFrom(NAME, [...rows, ...unreadable]);
      return async (person) => answer(person);
    },
  };
}

function listed({ line, person, status = 'unknown', doubt, lastDay, manager }: PersonRow, today: string): Listed {
  const unclear = `does not show whether they are here${doubt ? `: ${doubt}` : ''}`;
  const says = { present: 'shows them as still here', departed: 'shows them as a leaver', unknown: unclear }[status];
  const when = lastDay ? `, and the last day ${lastDay >= today ? 'is' : 'was'} ${lastDay}` : '';
  const evidence = `Line ${line} ${says}${when}.`;
  return { person, standing: status, evidence, manager, lastDay: status === 'departed' ? lastDay : undefined };
}

function whyUseless({ rows: [row], problems: [problem] }: PeopleFile): string {
  if (row) return 'gives nobody a known status. Check peopleFiles.columns.status and peopleFiles.statuses.';
  return problem ? `has no readable row. Line ${problem.line}: ${problem.message}` : 'lists nobody. Export it again.';
}
