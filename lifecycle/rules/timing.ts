/** The clock, and what falls due by it. */
import type { Person } from '../../register/facts.js';
import { blackoutAt, isClockValid, newClock, nudgeTimes, remindersOwed } from '../clock.js';
import { newest } from '../facts.js';
import type { Situation } from '../situation.js';
import { hasLostOwner, isOwnerless, stateOf } from '../state.js';
import { type Rule, withReading } from './rule.js';

export const clockStops: Rule = (page) => {
  const { clock } = page;
  return (
    Boolean(clock && !(hasLostOwner(page) && isOwnerless(page) && !page.declined && isClockValid(page, clock))) && {
      type: 'stopped',
    }
  );
};

export const clockStarts = withReading(
  (page, _reading, { settings }) => stateOf(page) === 'watching' && isOwnerless(page) && newClock(page, settings.clock),
);

export const pageIsWatched = withReading((page) => {
  if (
    stateOf(page) !== 'watching' ||
    newest(page.recent, 'watching', 'clock', 'begun', 'reverted')?.type === 'watching'
  )
    return undefined;
  return { type: 'watching', ...waitingFor(page) };
});

/** Why no clock runs yet: owners who stay, or else the last day that is still ahead. */
export function waitingFor({ owners, departures, now }: Situation): { staying: Person[]; until?: number } {
  const ahead = departures.map(({ leftAt }) => leftAt).filter((at) => at > now);
  const staying = owners.filter(({ isGone, departure }) => !isGone && !departure).map(({ person }) => person);
  return { staying, ...(ahead.length > 0 && { until: Math.max(...ahead) }) };
}

export const reminderIsDue: Rule = (page) =>
  stateOf(page) === 'counting' && remindersOwed(page).some((at) => at <= page.now) && { type: 'reminder' };

export const nudgeIsDue = withReading((page, _reading, { settings: { clock }, review }) => {
  const { last } = nudgeTimes(page, clock);
  if (!last || review?.status !== 'open' || last <= (newest(page.facts, 'nudge')?.at ?? 0)) return undefined;
  return (
    !(page.proposal?.kind === 'freeze' && (blackoutAt(last, clock) ?? blackoutAt(page.now, clock))) && { type: 'nudge' }
  );
});
