import type { Docket } from './docket.js';
import { counterparts, dropUnsent, postInThreads, SQUAD, tellSquad } from './journal.js';
import { isOvertaken, openLapse, pageFacts, stateOf } from './state.js';
import { isoDay } from './timetable.js';

/** Queues one reminder however many have fallen due, in place of any that Slack has not taken yet. */
export function remind(docket: Docket, now: number): void {
  const lapse = openLapse(docket);
  if (!lapse?.clock) return;
  const { clock } = lapse;
  if (stateOf(lapse, now) !== 'counting') dropUnsent(docket, 'reminder');
  else if (clock.reminders.some((at) => at <= now)) {
    clock.reminders = clock.reminders.filter((at) => at > now);
    dropUnsent(docket, 'reminder');
    postInThreads(docket, [SQUAD, ...counterparts(lapse, pageFacts(docket))], {
      at: now,
      type: 'reminder',
      text: 'Reminder',
    });
  }
}

export function nudge(docket: Docket, now: number): void {
  const lapse = openLapse(docket);
  const opened = lapse?.proposal?.opened;
  if (!lapse || !opened || !docket.seen || now < opened.nudgedAt + docket.seen.terms.nudge) return;
  const since = opened.nudgedAt;
  opened.nudgedAt = now;
  // While reads fail, it may have been merged long ago.
  if (docket.blocked || isOvertaken(lapse, now)) return;
  dropUnsent(docket, 'nudge');
  const text = `The ${lapse.proposal?.type} is still waiting for a person to merge or close it (last raised ${isoDay(since)}).`;
  tellSquad(docket, { at: now, type: 'nudge', text, link: lapse.link });
}
