import { setTimeout } from 'node:timers/promises';
import { DAY, SECOND } from '../../config/duration.js';

const SPEED = DAY / SECOND;

/** The workflows run on a clock of seconds. The rules are told that each second is a day. */
export function timeLapse() {
  let origin = Date.now();
  const stretched = (instant: number) => origin + (instant - origin) * SPEED;
  return {
    /** Makes this moment day 0. */
    begin(): void {
      origin = Date.now();
    },
    day: () => Math.floor((Date.now() - origin) / SECOND),
    until: (day: number) => setTimeout(origin + day * SECOND - Date.now(), undefined, { ref: false }),
    now: () => stretched(Date.now()),
    shorten: (duration: number) => Math.ceil(duration / SPEED),
    /** Turns each real time in an activity's input into story time. Any number from `origin` up is taken for a time. */
    stretch: <Data>(data: Data): Data =>
      JSON.parse(JSON.stringify(data), (_, value) =>
        typeof value === 'number' && value >= origin ? stretched(value) : value,
      ),
  };
}

export type TimeLapse = ReturnType<typeof timeLapse>;
