/** Who hears of an event, and how loudly. An opening message is always a new post, and is not decided here. */

import { without } from '../register/collections.js';
import { type Audience, type Reader, readerOf, WORK_REQUESTS } from './audience.js';
import { changesStanding, type Hearing, isClaimProposal, isOvertaken, isStale, speaksFor } from './backlog.js';
import { type EventType, type PageEvent, touchesOwnAccess } from './events.js';
import type { Fact } from './facts.js';
import { lastClock, situationOf } from './situation.js';
import { hasLostOwner, stateOf } from './state.js';
import { isActive, isRunning } from './states.js';

/**
 * A `loud` reply is also sent to the channel. A `quiet` one stays in the thread, where it notifies nobody. An `edit`
 * posts nothing, and only rewrites the opening message.
 */
export type Volume = 'loud' | 'quiet' | 'edit';

type Listener = (event: PageEvent, lapse: Hearing) => Volume | undefined;

/** These events get no message of their own, but the opening message is rewritten to match them. */
const OUTDATES_OPENING: readonly EventType[] = ['departure', 'withdrawn'];

const squad: Listener = (event, lapse) => {
  const { type, fact, tell } = event;
  if (!tell || tell === WORK_REQUESTS) return OUTDATES_OPENING.includes(type) ? 'edit' : undefined;
  if (isClaimWithoutLoss(event, lapse)) return 'edit';
  const needsPerson =
    ['proposed', 'nudge', 'warning', 'blocked', 'undeliverable', 'refused'].includes(type) ||
    threatensAccess(event) ||
    ((fact.type === 'frozen' || fact.type === 'owned') && Boolean(fact.missed?.length)) ||
    (fact.type === 'frozen' && tookMoreThanProposed(fact)) ||
    (fact.type === 'seen' && Boolean(fact.heirs)) ||
    (fact.type === 'settled' && touchesOwnAccess(fact));
  return needsPerson || isLastReminder(event) || setsClockGoing(event, lapse) ? 'loud' : 'quiet';
};

const workRequests: Listener = ({ type, fact, tell }) =>
  (type === 'proposed' && fact.type === 'opened') || tell === WORK_REQUESTS ? 'loud' : undefined;

const counterpart: Listener = (event, lapse) => {
  const { type, tell, fact } = event;
  if (tell !== 'everyone') return OUTDATES_OPENING.includes(type) ? 'edit' : undefined;
  if (isOvertaken(event, lapse)) return undefined;
  const isLoud = (it: PageEvent) =>
    ['reminder', 'frozen', 'lapsed', 'warning'].includes(it.type) || threatensAccess(it) || setsClockGoing(it, lapse);
  if (speaksFor(event, lapse).some(isLoud)) return 'loud';
  const isSaidByCorrection = lapse.events.some(
    (it) => it.type === 'cancelled' && it.fact.at === fact.at && it.fact.n < fact.n,
  );
  return isClaimProposal(event) || isClaimWithoutLoss(event, lapse) || isSaidByCorrection ? 'edit' : 'quiet';
};

/**
 * A manager or a mover is only asked to name a successor. They are notified when the lapse ends, and again if it starts
 * up anew or more access is at stake. Other changes only rewrite their message.
 */
const bystander: Listener = (event, lapse) => {
  if (!changesStanding(event)) return event.type === 'withdrawn' ? 'edit' : undefined;
  if (isOvertaken(event, lapse)) return undefined;
  const news = speaksFor(event, lapse);
  const hasHeardOutcome = hasHeardHowItEnded(lapse);
  const isLoud = (it: PageEvent) => {
    if (!lapse.isConcerned) return !hasHeardOutcome && it.type === 'cancelled';
    if (!isActive(stateOf(lapse.page))) return !hasHeardOutcome || it.type === 'frozen';
    if (threatensAccess(it)) return hasHeardOutcome || it.type === 'refreshed';
    return it.type !== 'restored' && setsClockGoing(it, lapse);
  };
  return news.some(isLoud) ? 'loud' : 'edit';
};

/** Whether the last message that notified them told of a cancel, or was sent when the lapse was no longer active. */
function hasHeardHowItEnded({ ledger, page, events, sent }: Hearing): boolean {
  const last = sent.findLast(({ loud = true }) => loud);
  if (last?.kind !== 'news') return false;
  const then = situationOf(
    ledger,
    page.key,
    last.at,
    page.facts.filter(({ n }) => n <= last.n),
  );
  return !isActive(stateOf(then)) || events.some(({ type, fact }) => type === 'cancelled' && fact.id === last.about);
}

const LISTENERS: Record<Reader, Listener> = {
  squad,
  'work-requests': workRequests,
  channel: counterpart,
  colleague: counterpart,
  person: (event, lapse) => (isLastReminder(event) && lapse.isConcerned ? 'loud' : bystander(event, lapse)),
  mover: bystander,
};

export function volumeFor(to: Audience, event: PageEvent, lapse: Hearing): Volume | undefined {
  // A claim's signal may name any audience.
  return isStale(event, lapse) ? undefined : (LISTENERS[readerOf(to)] ?? counterpart)(event, lapse);
}

export function isLastReminder({ type, fact, before }: PageEvent): boolean {
  const clock = type === 'reminder' ? lastClock(before) : undefined;
  return Boolean(clock?.reminders.every((at) => at <= fact.at));
}

/**
 * Whether the event starts or resumes a clock. That matters as much as an opening message, so it is loud even in an old
 * thread.
 */
function setsClockGoing({ type, fact }: PageEvent, { page }: Hearing): boolean {
  const hasNewTerms = fact.type === 'resumed' && (fact.after !== 'recovery' || fact.deadline !== undefined);
  return (
    type === 'restored' || ((type === 'counting' || type === 'abandoned' || hasNewTerms) && isRunning(stateOf(page)))
  );
}

/** A freeze has opened, or an open one has grown. */
const threatensAccess = (event: PageEvent) =>
  (event.type === 'proposed' || event.type === 'refreshed') && changesStanding(event);

function tookMoreThanProposed({ changes, scopes }: Fact<'frozen'>): boolean {
  const { lost = [], incomplete = false } = changes ?? {};
  return incomplete || without(lost, scopes).length > 0;
}

/**
 * Whether this is a claim where nobody has left and no access is at stake, such as a corrected name or a first owner.
 */
function isClaimWithoutLoss({ fact, before }: PageEvent, { ledger }: Hearing): boolean {
  if (fact.type !== 'claim' && !(fact.type === 'owned' && fact.byClaim && fact.scopes.length === 0)) return false;
  const page = situationOf(ledger, fact.page, fact.at, before);
  return !hasLostOwner(page) && !page.freeze;
}
