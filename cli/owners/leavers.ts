import { isoDay } from '../../config/dates.js';
import { SECOND } from '../../config/duration.js';
import type { Config } from '../../config/schema.js';
import { noticesOf, standingNotices } from '../../lifecycle/departures.js';
import { newest } from '../../lifecycle/facts.js';
import { Ledger } from '../../lifecycle/ledger.js';
import type { Person } from '../../register/facts.js';
import type { Leaver } from '../../register/owners/suggest.js';
import { openDirectories } from '../../services/directories/directory.js';
import { hrDirectory } from '../../services/hr-files/directory.js';

const PATIENCE = 2 * SECOND;

async function rememberedLeavers(config: Config, people: Person[]): Promise<Leaver[]> {
  const [{ connect }, { booksOf }] = await Promise.all([
    import('../../client/connection.js'),
    import('../../client/ledger.js'),
  ]);
  const deadline = AbortSignal.timeout(PATIENCE);
  const temporal = await connect(config, undefined, { timeout: PATIENCE });
  try {
    const books = Object.values(booksOf(temporal, deadline));
    const world = {
      ledger: new Ledger((await Promise.all(books.map((book) => book.readNew()))).flat()),
      now: Date.now(),
    };
    const pagesOf = (person: Person) => noticesOf(world, person).flatMap(({ pages = [] }) => pages);
    return people.flatMap((person): Leaver[] => {
      if (standingNotices(world, person).length > 0) return [{ person }];
      const keys = pagesOf(person).filter((key) => standingNotices(world, person, key).length > 0);
      return keys.length > 0
        ? [{ person, pages: keys.map((key) => newest(world.ledger.ofPage(key), 'seen')?.slug ?? key) }]
        : [];
    });
  } finally {
    await temporal.connection.close();
  }
}

/** Those whom the HR export or the ledger knows to have left. A source that fails becomes a note. */
export async function knownLeavers(config: Config, people: Person[], notes: string[]): Promise<Leaver[]> {
  const path = config.review.people;
  const hr = await openDirectories(path ? [hrDirectory(path, config.peopleFiles, () => isoDay(Date.now()))] : []);
  const departed: Leaver[] = [];
  for (const person of people) if ((await hr.ask(person)).standing === 'departed') departed.push({ person });
  notes.push(...hr.failures.map(({ reason }) => `The HR export was not read, so a leaver may be suggested. ${reason}`));

  const remembered = await rememberedLeavers(config, people).catch(() => {
    notes.push('No worker answered, so a leaver whom only a notice has named may be suggested.');
    return [];
  });
  return [...departed, ...remembered];
}
