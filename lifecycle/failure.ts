import { SECOND } from '../config/duration.js';
import type { Audience } from './audience.js';

export interface StepFailure {
  reason: string;
  needsPerson: boolean;
  /** How long the service asked to be left alone, in milliseconds. */
  retryAfter?: number;
}

/** Five seconds, doubling with each failure up to `most`. A service's own `retry-after` outranks both. */
export function backoff(failures: number, most: number, retryAfter = 0): number {
  return Math.max(retryAfter, Math.min(5 * SECOND * 2 ** (failures - 1), most));
}

/** One transient failure is not worth a message. */
export function isWorthTelling(failure: StepFailure, failures: number): boolean {
  return failure.needsPerson || failures > 1;
}

/** An audience that messages are not reaching. */
export interface Failing {
  to: Audience;
  failure: StepFailure;
  failures: number;
  retryAt: number;
}
