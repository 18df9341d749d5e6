/**
 * Each lapse and the watcher kept its own copy of a notice, and acted on that alone. In the ledger every copy reaches
 * every page, so each page must be given what it had already made of the others.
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
  /** Those that the watcher or an open lapse still held to be true, if there was a watcher. */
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

/** Copies that say the same get one id. */
export function noticeFact(
  { receivedAt: at, keptFor, person, source, learnedAt, lastDay, manager, pages }: OldNotice,
  namedOn: string[],
): Fact<'notice'> {
  const id = createHash('sha256')
    .update(JSON.stringify([at, personKeys(person), lastDay, pages]))
    .digest('hex')
    .slice(0, 16);
  const feed = source.startsWith('the register review') ? 'review' : 'notice';
  // Their words for a review could quote HR's reason.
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

/** The page's own notices with what it made of them, and the ids of all the notices that it had cancelled. */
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
      // A cancel that came after the lapse had ended is known only from the watcher's having forgotten them.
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
  // Another copy would be news to this page, and would wake a freeze that a person has declined.
  const others = lapse.outcome === 'declined' ? about(departure, [...notices, ...remembered]) : [];
  const heard = [notice, ...others.filter(({ pages }) => pages?.includes(key) ?? true)];
  return unique(heard.map(({ id }) => id)).map((id) => ({
    type: 'left',
    person: owner ?? { name: nameInTimeline(departure.person) },
    notice: id,
    asClaimant: (hasClaimed && !owner) || undefined,
  }));
}

/** A known leaver who was put on the page while its clock ran was dated from that edit, which would restart the clock. */
function firstLearnedAt({ lapse: { clock }, remembered = [] }: Given, departure: Departure): number | undefined {
  if (!clock || departure.leftAt <= clock.startedAt) return departure.learnedAt;
  const originals = about(departure, remembered).filter(({ pages }) => !pages);
  return Math.min(departure.learnedAt ?? departure.receivedAt, ...originals.map(leftAt));
}

/** A new lapse dropped what a cancel had taken back in the one before. Only the timeline still shows that cancel. */
function wasCancelledEarlier(given: Given, { person, at }: Fact<'notice'>): boolean {
  const { lapse, people, timeline } = given;
  const cancel = timeline.findLast(({ type }) => type === 'cancelled');
  if (!cancel || at > cancel.at || !isAmong(person, [...people, ...(lapse.claim?.claimant.people ?? [])])) return false;
  const stillStands = lapse.departures.some(
    (it) => !it.presumed && it.receivedAt <= cancel.at && isAmong(it.person, [person]),
  );
  return !stillStands && eventsAbout(given, 'departure', person).some((event) => event.at <= cancel.at);
}
