/** When a clock starts, reminds and runs out. */

import { endOfDay } from '../config/dates.js';
import { MINUTE } from '../config/duration.js';
import { after, type Draft, newest, only } from './facts.js';
import { isAmong } from './people.js';
import { type Clock, lastDecline, type NamedOwner, type Situation } from './situation.js';
import type { World } from './world.js';

type Terms = World['settings']['clock'];

/** The reprieve, second freeze or `start --now` that sets the deadline, where no new grace is owed. */
function deadlineSetter({ recent, takenBack, secondFreeze }: Situation): { id: string; deadline: number } | undefined {
  const live = recent.filter(({ id }) => !takenBack.has(id));
  const last = newest(live, 'lifted', 'refreeze', 'start', 'answered', 'watching', 'reverted');
  if (last?.type === 'start' && last.atOnce) return { id: last.id, deadline: last.at };
  if (!secondFreeze || last !== secondFreeze) return undefined;
  return { id: secondFreeze.id, deadline: secondFreeze.type === 'lifted' ? secondFreeze.until : secondFreeze.at };
}

/** When the last of the owners whom the page names went. If it names nobody, when it first lost one. */
function lastOwnerWentAt({ owners, departures, handStart, secondFreeze }: Situation): number {
  const startedAt = handStart?.at ?? Infinity;
  const named = owners
    .filter(({ isGone }) => isGone)
    .map(({ person, departure }) =>
      Math.min(departure?.leftAt ?? Infinity, isAmong(person, handStart?.people ?? []) ? startedAt : Infinity),
    );
  if (named.length > 0) return Math.max(...named);
  return Math.min(startedAt, secondFreeze?.at ?? Infinity, ...departures.map(({ leftAt }) => leftAt));
}

/** A clock counts from the last owner's departure. One that began before that, or for another reason, no longer holds. */
export function isClockValid(page: Situation, clock: Clock): boolean {
  const setter = deadlineSetter(page);
  const isNews = ({ person, departure }: NamedOwner) =>
    departure?.notices.every(({ at }) => at > clock.at) && !isAmong(person, page.handStart?.people ?? []);
  const isForTheseOwners = lastOwnerWentAt(page) <= clock.startedAt && !page.owners.some(isNews);
  return clock.setBy === setter?.id && (Boolean(setter) || isForTheseOwners);
}

export function newClock(page: Situation, terms: Terms): Draft<'clock'> {
  const { now, departures, recent, facts } = page;
  const lastCall = terms.grace - Math.max(0, ...terms.reminders.filter((offset) => offset < terms.grace));
  const withLastCall = (clock: { startedAt: number; deadline: number; setBy?: string }, reminders: number[]) => {
    const last = lastCall < terms.grace ? [clock.deadline - lastCall] : [];
    const ahead = [...new Set([...reminders, ...last])].filter((at) => at > now).sort((a, b) => a - b);
    return { type: 'clock', ...clock, reminders: ahead, ...(last.length > 0 && { lastCall }) } as const;
  };
  const setter = deadlineSetter(page);
  if (setter) {
    const startedAt = Math.min(newest(facts, 'clock')?.startedAt ?? now, setter.deadline);
    // A reprieve that ran out while nothing was watching has warned nobody.
    const deadline = setter.deadline + terms.poll < now ? leastDeadline(now, terms) : setter.deadline;
    return withLastCall({ startedAt, deadline, setBy: setter.id }, []);
  }

  // The notice's dates count only if it was the notice that left the page without an owner. If an edit, a cancel or a
  // revert did that, the page has had no warning, and gets the whole grace from then.
  const lastTold = departures
    .map(({ lefts }) => lefts[0])
    .sort((a, b) => (a?.n ?? 0) - (b?.n ?? 0))
    .at(-1);
  const later = only(after(recent, lastTold), 'seen', 'cancel', 'reverted', 'start', 'dropped', 'answered');
  const sightings = only(recent, 'seen');
  const lostCoOwner = sightings.filter(({ people }, index) => {
    const before = sightings[index - 1]?.people ?? [];
    return people.length > 0 && people.length < before.length && people.every((person) => isAmong(person, before));
  });
  const namedLate = departures.flatMap(({ lefts }) => (lefts.every(({ late }) => late) ? lefts.slice(0, 1) : []));
  // After a declined freeze, it counts from the notice that has woken the page.
  const declined = lastDecline(recent);
  const woken = declined ? [declined.at, ...departures.map(({ leftAt }) => Math.min(leftAt, now))] : [];
  const startedAt = Math.max(
    lastOwnerWentAt(page),
    ...woken,
    ...[...later, ...lostCoOwner.slice(-1), ...namedLate].map(({ at }) => at),
  );
  // A notice that was backdated, or sat out an outage, has warned nobody yet.
  const enteredAt = Math.max(startedAt, now - MINUTE, ...departures.map(({ notice }) => notice.at));
  const deadline = Math.max(startedAt + terms.grace, leastDeadline(enteredAt, terms));
  const offsets = terms.reminders.filter((offset) => offset < terms.grace);
  return withLastCall(
    { startedAt, deadline },
    offsets.map((offset) => startedAt + offset),
  );
}

/** No freeze comes as a surprise. */
export function leastDeadline(from: number, { minNotice, grace }: Terms): number {
  return from + Math.min(minNotice, grace);
}

/** The blackout that covers an instant, and when it ends together with any that follow it at once. */
export function blackoutAt(instant: number, terms: Terms): { until: number; reason?: string } | undefined {
  const covering = terms.blackouts.find(({ from, to }) => Date.parse(from) <= instant && instant < endOfDay(to));
  const until = covering && (blackoutAt(endOfDay(covering.to), terms)?.until ?? endOfDay(covering.to));
  return until ? { until, reason: covering.reason } : undefined;
}

/** The reminders that have not gone out. Those that fell due before a clock came back are not owed. */
export function remindersOwed({ clock, recent }: Situation): number[] {
  const last = newest(after(recent, clock), 'reminder', 'resumed');
  return clock?.reminders.filter((at) => at > (last?.at ?? 0)) ?? [];
}

/** The newest time at which the open proposal was to be nudged, and the next. */
export function nudgeTimes({ proposal, now }: Situation, { nudge }: Terms): { last?: number; next?: number } {
  const openedAt = proposal?.firstOpened?.at;
  if (openedAt === undefined) return {};
  const periods = Math.floor((now - openedAt) / nudge);
  return { last: periods > 0 ? openedAt + periods * nudge : undefined, next: openedAt + (periods + 1) * nudge };
}
