import { DAY } from '../config/duration.js';
import { unique } from '../register/collections.js';
import type { Page } from '../register/page/page.js';
import type { Register } from '../register/register.js';
import { massLapse } from './mass-lapse.js';
import { isTakenBack } from './taken-back.js';
import type { ReadWorld } from './world.js';

/** The Actuation and Projection pages that can be read. `check` reports those that cannot. */
export function eligiblePages(register: Register): Page[] {
  return [...register.pages.values()].filter(({ eligible, problems }) => eligible && problems.length === 0);
}

/** Separate notices within the last 24 hours that, sent together, would have been a mass lapse. */
export interface Burst {
  clocks: number;
  eligible: number;
  since: number;
}

export function burstIn({ ledger, register, now }: ReadWorld): Burst | undefined {
  const recent = ledger.unconfirmed().filter((notice) => notice.at > now - DAY && !isTakenBack(ledger, notice));
  const clocks = unique(recent.flatMap(({ unconfirmed = [] }) => unconfirmed)).length;
  const eligible = eligiblePages(register).length;
  return recent[0] && massLapse(clocks, eligible) && { clocks, eligible, since: recent[0].at };
}
