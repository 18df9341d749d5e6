import type { History } from '../register/owners/history.js';
import { PLAN_TRAILER } from './repository.js';

interface HistoryQuery {
  commit: string;
  folder: string;
  /** Paths, with those that matter most first, since a reader may stop early. */
  pages: string[];
  rosters: string[];
}

export type HistoryReader = (query: HistoryQuery) => Promise<History>;

/** A squash merge may indent the trailer. */
export function isLapseMessage(message: string): boolean {
  return new RegExp(`^[ \\t]*${PLAN_TRAILER}: `, 'm').test(message);
}
