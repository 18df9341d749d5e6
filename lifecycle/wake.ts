import { blackoutAt, nudgeTimes, remindersOwed } from './clock.js';
import { leaversOf, type Situation } from './situation.js';
import { stateOf } from './state.js';
import { isActive } from './states.js';
import type { World } from './world.js';

export interface Alarm {
  at: number;
  for: 'last day' | 'next reminder' | 'deadline' | 'end of the blackout' | 'nudge';
}

/** When the page's workflow must next wake, if nothing else happens before then. */
export function nextAlarm(page: Situation, { settings, ledger }: World): Alarm | undefined {
  const { departures, clock, now, claim } = page;
  const state = stateOf(page);
  if (!isActive(state)) return undefined;
  const leaving = claim ? leaversOf(ledger, page, { claimantsToo: true }) : departures;
  const times: [Alarm['for'], (number | undefined)[]][] = [
    ['last day', leaving.map(({ leftAt }) => leftAt)],
    ['next reminder', state === 'counting' ? remindersOwed(page) : []],
    ['deadline', state === 'counting' ? [clock?.deadline] : []],
    ['end of the blackout', state === 'due' ? [blackoutAt(now, settings.clock)?.until] : []],
    ['nudge', [nudgeTimes(page, settings.clock).next]],
  ];
  return times
    .flatMap(([what, instants]) => instants.flatMap((at) => (at && at > now ? [{ at, for: what }] : [])))
    .sort((a, b) => a.at - b.at)[0];
}
