/** When a clock starts, reminds and runs out. */

import { endOfDay } from '../config/dates.js';
import { MINUTE } from '../config/duration.js';
import { after, type Draft, newest, only } from './facts.js';
import { isAmong } from './people.js';
import { type Clock, lastDecline, type NamedOwner, type Situation } from './situation.js';
import type { World } from './world.js';

type Terms = World['settings']['clock'];

/**
 * What sets the deadline when the page has had its grace already: a restore's end, a shared client that can now be
 * frozen, or `start --now`. Undefined for an ordinary clock.
 */
function deadlineSetter({ recent, takenBack, secondFreeze }: Situation): { id: string; deadline: number } | undefined {
  const live = recent.filter(({ id }) => !takenBack.has(id));
  const last = newest(live, 'lifted', 'refreeze', 'start', 'answered', 'watching', 'reverted');
  if (last?.type === 'start' && last.atOnce) return { id: last.id, deadline: last.at };
  if (!secondFreeze || last !== secondFreeze) return undefined;
  return { id: secondFreeze.id, deadline: secondFreeze.type === 'lifted' ? secondFreeze.until : secondFreeze.at };
}

/** When the last of the page's named owners left. If the page names nobody, when it first lost an owner. */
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

/**
 * Whether a clock should go on. It should not if the page has lost another owner since it began, or if something else
 * now sets the deadline. A new clock then takes its place.
 */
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
    // If that deadline passed while no worker was running, nobody was warned. Give them the least notice from now.
    const deadline = setter.deadline + terms.poll < now ? leastDeadline(now, terms) : setter.deadline;
    return withLastCall({ startedAt, deadline, setBy: setter.id }, []);
  }

  // The clock counts from the notice only if the notice left the page without an owner. If a later edit, cancel or
  // revert did that, the page has had no warning, and gets the whole grace from that change.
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
  // After a declined freeze, the new clock counts from the later notice that reopened the lapse.
  const declined = lastDecline(recent);
  const woken = declined ? [declined.at, ...departures.map(({ leftAt }) => Math.min(leftAt, now))] : [];
  const startedAt = Math.max(
    lastOwnerWentAt(page),
    ...woken,
    ...[...later, ...lostCoOwner.slice(-1), ...namedLate].map(({ at }) => at),
  );
  // A notice that was backdated, or that waited through an outage, has warned nobody yet. So the least notice counts
  // from now.
  const enteredAt = Math.max(startedAt, now - MINUTE, ...departures.map(({ notice }) => notice.at));
  const deadline = Math.max(startedAt + terms.grace, leastDeadline(enteredAt, terms));
  const offsets = terms.reminders.filter((offset) => offset < terms.grace);
  return withLastCall(
    { startedAt, deadline },
    offsets.map((offset) => startedAt + offset),
  );
}

/** The earliest deadline that still gives people time to act. See "There is always a warning" in docs/rules.md. */
export function leastDeadline(from: number, { minNotice, grace }: Terms): number {
  return from + Math.min(minNotice, grace);
}

/**
 * The blackout that covers an instant, if any. Where blackouts follow each other with no gap, `until` is the end of the
 * last.
 */
export function blackoutAt(instant: number, terms: Terms): { until: number; reason?: string } | undefined {
  const covering = terms.blackouts.find(({ from, to }) => Date.parse(from) <= instant && instant < endOfDay(to));
  const until = covering && (blackoutAt(endOfDay(covering.to), terms)?.until ?? endOfDay(covering.to));
  return until ? { until, reason: covering.reason } : undefined;
}

/**
 * The times of the reminders that are still to be sent. If the clock was lost and has resumed, those that it missed are
 * skipped.
 */
export function remindersOwed({ clock, recent }: Situation): number[] {
  const last = newest(after(recent, clock), 'reminder', 'resumed');
  return clock?.reminders.filter((at) => at > (last?.at ?? 0)) ?? [];
}

/** When the open proposal's latest nudge fell due, and when the next one does. */
export function nudgeTimes({ proposal, now }: Situation, { nudge }: Terms): { last?: number; next?: number } {
  const openedAt = proposal?.firstOpened?.at;
  if (openedAt === undefined) return {};
  const periods = Math.floor((now - openedAt) / nudge);
  return { last: periods > 0 ? openedAt + periods * nudge : undefined, next: openedAt + (periods + 1) * nudge };
}
