/** Rule R13: a departure belongs to the person, so the watcher remembers it for every page. */

import { DAY } from '../config/duration.js';
import { matchPerson, mergePeople } from '../register/person.js';
import { lookupIn } from '../register/person-lookup.js';
import { leftAt } from './clock.js';
import type { Notice, RememberedDeparture } from './lapse.js';
import type { Forget } from './ports.js';
import { firstThatFit } from './size.js';

const KEPT_FOR = 365 * DAY;

/** The list passes through one payload. Past this many bytes, which is about 4,000 people, the oldest are dropped. */
const SIZE_LIMIT = 800_000;

export function remember(
  known: RememberedDeparture[],
  notices: RememberedDeparture[],
  now: number,
): RememberedDeparture[] {
  const earlier = lookupIn(known);
  const kept = new Set(known);
  for (const notice of notices) {
    const same = [...earlier(notice.person)].find(({ item }) => `${item.pages}` === `${notice.pages}`)?.item;
    // As on a page, a second notice changes only a last day that is still ahead.
    const isNews = !same || leftAt(same) > now || leftAt(notice) > now;
    if (same) kept.delete(same);
    const keptFor = notice.keptFor ?? same?.keptFor;
    const person = same ? mergePeople(notice.person, same.person) : notice.person;
    kept.add({ ...(isNews ? notice : same), person, keptFor });
  }
  const newestFirst = [...kept].filter((departure) => isRemembered(departure, now)).reverse();
  return firstThatFit(newestFirst, SIZE_LIMIT).reverse();
}

export function isRemembered(departure: Notice, now: number): boolean {
  return Math.max(departure.receivedAt, leftAt(departure)) + KEPT_FOR > now;
}

export function forget(
  known: RememberedDeparture[],
  { people = [], since = Infinity, page }: Forget,
): RememberedDeparture[] {
  return known.flatMap((departure) => {
    if (departure.receivedAt >= since) return [];
    if (!people.some((person) => matchPerson(person, departure.person))) return [departure];
    const pages = departure.pages?.filter((other) => other !== page);
    return pages?.length ? [{ ...departure, pages }] : [];
  });
}

export function appliesTo({ pages }: Notice, page: string): boolean {
  return pages?.includes(page) ?? true;
}
