/**
 * In earlier versions, each lapse and the watcher had their own copy of a notice, and acted only on that. Now there is
 * one ledger, in which every page sees every copy. So each page needs facts that say which copies it has already
 * handled or cancelled. Otherwise it would take them for new departures.
 */

import { createHash } from 'node:crypto';
import { leftAt } from '../lifecycle/departures.js';
import type { Draft, Fact } from '../lifecycle/facts.js';
import { isAmong } from '../lifecycle/people.js';
import { unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { personKeys } from '../register/person.js';
import type { OldLapse, OldNotice, OldStatus } from './old-formats.js';

export interface KnownElsewhere {
  /** Every lapse's copy of every notice. */
  notices?: Fact<'notice'>[];
  /** The notices that the watcher or an open lapse had not cancelled. Missing if there was no watcher. */
  remembered?: Fact<'notice'>[];
}

interface Given extends KnownElsewhere {
  key: string;
  lapse: OldLapse;
  /** Whom the page names. */
  people: Person[];
  timeline: OldStatus['timeline'];
  cancelledAt: number;
}

type Departure = OldLapse['departures'][number];

/** The id is a hash of the content, so identical copies of a notice become one fact. */
export function noticeFact(
  { receivedAt: at, keptFor, person, source, learnedAt, lastDay, manager, pages }: OldNotice,
  namedOn: string[],
): Fact<'notice'> {
  const id = createHash('sha256')
    .update(JSON.stringify([at, personKeys(person), lastDay, pages]))
    .digest('hex')
    .slice(0, 16);
  const feed = source.startsWith('the register review') ? 'review' : 'notice';
  // A review's `source` is dropped, because earlier versions could quote HR's reason for leaving in it.
  return {
    type: 'notice',
    id: `old-${id}`,
    at,
    feed,
    person,
    source: feed === 'review' ? undefined : source,
    learnedAt,
    lastDay,
    manager,
    pages,
    namedOn,
    keptFor,
  };
}

/** The page's own notices, each with its `left` facts, and the ids of all the notices that the page had cancelled. */
export function departuresOf(given: Given): {
  departures: { notice: Fact<'notice'>; lefts: Draft<'left'>[] }[];
  mistaken: string[];
} {
  const { key, lapse, notices = [], remembered, cancelledAt } = given;
  const hasEnded = ['frozen', 'lapsed', 'claimed'].includes(lapse.outcome ?? '');
  const mistaken = notices.filter((notice) => wasCancelledEarlier(given, notice));
  const departures = lapse.departures
    .filter(({ presumed }) => !presumed)
    .map((departure) => {
      const notice = noticeFact({ ...departure, learnedAt: firstLearnedAt(given, departure) }, [key]);
      if (departure.dismissed)
        mistaken.push(notice, ...about(departure, notices).filter(({ at }) => at <= cancelledAt));
      // A cancel after the lapse had ended left no record here. Its only sign is that the watcher forgot the person.
      else if (hasEnded && remembered && about(departure, remembered).length === 0) mistaken.push(notice);
      return { notice, lefts: leftsOf(given, departure, notice) };
    });
  return { departures, mistaken: mistaken.map(({ id }) => id) };
}

const about = ({ person }: Departure, notices: Fact<'notice'>[]) =>
  notices.filter((it) => isAmong(it.person, [person]));
/** As earlier versions wrote a person in a timeline. Unlike in today's messages, a login has no `@`. */
const nameInTimeline = ({ name, email, github }: Person) => name ?? email ?? github;

function eventsAbout({ timeline }: Given, type: string, person: Person): OldStatus['timeline'] {
  const name = nameInTimeline(person);
  return timeline.filter((event) => event.type === type && name && event.text.includes(name));
}

function leftsOf(given: Given, departure: Departure, notice: Fact<'notice'>): Draft<'left'>[] {
  const { key, lapse, people, notices = [], remembered = [] } = given;
  const owner = people.find((person) => isAmong(person, [departure.person]));
  const hasClaimed =
    isAmong(departure.person, lapse.claim?.claimant.people ?? []) ||
    eventsAbout(given, 'abandoned', departure.person).some(({ at }) => at >= departure.receivedAt);
  // Mark the other copies as heard too. Otherwise they would count as new, and restart a freeze that was declined.
  const others = lapse.outcome === 'declined' ? about(departure, [...notices, ...remembered]) : [];
  const heard = [notice, ...others.filter(({ pages }) => pages?.includes(key) ?? true)];
  return unique(heard.map(({ id }) => id)).map((id) => ({
    type: 'left',
    person: owner ?? { name: nameInTimeline(departure.person) },
    notice: id,
    asClaimant: (hasClaimed && !owner) || undefined,
  }));
}

/**
 * Suppose a known leaver was added to the page while its clock ran. Earlier versions dated their departure from that
 * edit, and today's rules would restart the clock for so late a date. So use the date of the original notice.
 */
function firstLearnedAt({ lapse: { clock }, remembered = [] }: Given, departure: Departure): number | undefined {
  if (!clock || departure.leftAt <= clock.startedAt) return departure.learnedAt;
  const originals = about(departure, remembered).filter(({ pages }) => !pages);
  return Math.min(departure.learnedAt ?? departure.receivedAt, ...originals.map(leftAt));
}

/** Whether the notice was cancelled in an earlier lapse of this page. Only the timeline still shows such a cancel. */
function wasCancelledEarlier(given: Given, { person, at }: Fact<'notice'>): boolean {
  const { lapse, people, timeline } = given;
  const cancel = timeline.findLast(({ type }) => type === 'cancelled');
  if (!cancel || at > cancel.at || !isAmong(person, [...people, ...(lapse.claim?.claimant.people ?? [])])) return false;
  const stillStands = lapse.departures.some(
    (it) => !it.presumed && it.receivedAt <= cancel.at && isAmong(it.person, [person]),
  );
  return !stillStands && eventsAbout(given, 'departure', person).some((event) => event.at <= cancel.at);
}
