/** Several events may wait to be told at once, as after an outage. This says which of them are still worth a message. */

import { type EventType, type PageEvent, proposalOf } from './events.js';
import type { Fact } from './facts.js';
import type { Ledger } from './ledger.js';
import type { Situation } from './situation.js';
import { stateOf } from './state.js';

/** One lapse, as one audience has heard of it. */
export interface Hearing {
  ledger: Ledger;
  page: Situation;
  events: PageEvent[];
  /** What this audience has been sent. */
  sent: Fact<'sent'>[];
  /** The lapse still has a reason to write to this audience, which a cancel can take away. */
  isConcerned: boolean;
}

/** After an outage only the newest reminder is sent, and nothing that has become untrue meanwhile. */
export function isStale({ type, fact }: PageEvent, { page, events }: Hearing): boolean {
  if (fact.type === 'opened') return fact.branch !== page.proposal?.branch;
  if (fact.type === 'sharedFreeze') return events.some((later) => later.fact.n > fact.n && changesStanding(later));
  if (type !== 'reminder' && type !== 'nudge') return false;
  if (type === 'reminder' && stateOf(page) !== 'counting') return true;
  return events.some((later) => later.fact.n > fact.n && (changesStanding(later) || later.type === type));
}

export const isClaimProposal = ({ fact, before }: PageEvent) =>
  fact.type === 'opened' && proposalOf(before, fact.branch)?.kind === 'claim';

const ASIDES: readonly EventType[] = ['reminder', 'renamed', 'deployed', 'warning'];

/**
 * Whether the event changes where the page stands. People outside the squad get a message for each such change, which
 * describes the page as it is now.
 */
export function changesStanding(event: PageEvent): boolean {
  return event.tell === 'everyone' && !ASIDES.includes(event.type) && !isClaimProposal(event);
}

/** Whether a later change makes this event's message needless. The message about a cancel is always sent. */
export function isOvertaken(event: PageEvent, { events }: Hearing): boolean {
  const isFollowed = events.some((later) => later.fact.n > event.fact.n && changesStanding(later));
  return isFollowed && changesStanding(event) && event.type !== 'cancelled';
}

/**
 * The events that this one's message stands for: itself, and earlier changes that were never sent. The message is as
 * loud as the loudest of them.
 */
export function speaksFor(event: PageEvent, { events, sent }: Hearing): PageEvent[] {
  if (!changesStanding(event)) return [event];
  const earlier = events.filter((it) => it.fact.n < event.fact.n && changesStanding(it));
  const isHeard = ({ fact }: PageEvent) =>
    sent.some(({ about, kind, n }) => about === fact.id || (kind === 'opening' && fact.n <= n));
  return [...earlier.slice(earlier.findLastIndex(isHeard) + 1), event];
}
