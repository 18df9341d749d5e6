/** The part of a docket that stands in the workflow's memo, where it can be read with no worker running. */
import type { Docket, PageFacts, State } from './docket.js';
import { emptyDocket, pageFacts, stateOf } from './state.js';

export const STATUS_MEMO = 'status';

export interface Status extends Pick<Docket, 'page' | 'lapse' | 'receipts' | 'timeline' | 'failing'> {
  format: 1;
  /** Missing where an act reached a page that has never lapsed, and changed nothing. */
  state?: State;
  facts?: PageFacts;
  blocked?: { reason: string; since: number };
  /** The ids of acts that wait for the blockage to end. */
  held?: string[];
  undelivered: number;
}

export function statusOf(docket: Docket, now: number): Status {
  const { page, lapse, receipts, timeline, failing, blocked, held, outbox } = docket;
  const waiting = held.some(({ type }) => type === 'notice' || type === 'adopt') ? 'watching' : undefined;
  return {
    format: 1,
    page,
    lapse,
    receipts,
    timeline,
    failing,
    state: lapse ? stateOf(lapse, now) : waiting,
    facts: pageFacts(docket),
    blocked: blocked && { reason: blocked.reason, since: blocked.since },
    held: blocked && held.flatMap(({ id }) => id ?? []),
    undelivered: outbox.filter(({ failures }) => failures > 0).length,
  };
}

/** The docket that a run left behind, for the next run or a dry run to go on from. */
export function docketFrom(page: string, status: Status | undefined): Docket {
  if (!status) return emptyDocket(page);
  const { lapse, receipts, timeline } = status;
  return { ...emptyDocket(page), lapse, receipts, timeline };
}
