/** Who hears of an event, and how loudly. An opening message is always a new post, and is not decided here. */

import { without } from '../register/collections.js';
import { type Audience, type Reader, readerOf, WORK_REQUESTS } from './audience.js';
import { type EventType, type PageEvent, proposalOf, touchesOwnAccess } from './events.js';
import type { Fact } from './facts.js';
import type { Ledger } from './ledger.js';
import { lastClock, type Situation, situationOf } from './situation.js';
import { hasLostOwner, stateOf } from './state.js';
import { isActive, isRunning } from './states.js';

/**
 * A `loud` reply is also sent to the channel. A `quiet` one stays in the thread, where it notifies nobody. An `edit`
 * posts nothing, and only rewrites the opening message.
 */
export type Volume = 'loud' | 'quiet' | 'edit';

interface Lapse {
  ledger: Ledger;
  page: Situation;
  events: PageEvent[];
  /** What this audience has been sent. */
  sent: Fact<'sent'>[];
  /** The lapse still has a reason to write to this audience, which a cancel can take away. */
  isConcerned: boolean;
}

type Listener = (event: PageEvent, lapse: Lapse) => Volume | undefined;

const squad: Listener = (event, lapse) => {
  const { type, fact, tell } = event;
  if (!tell || tell === WORK_REQUESTS) return type === 'departure' ? 'edit' : undefined;
  if (isClaimWithoutLoss(event, lapse)) return 'edit';
  const needsPerson =
    ['proposed', 'nudge', 'warning', 'blocked', 'undeliverable', 'refused'].includes(type) ||
    ((fact.type === 'frozen' || fact.type === 'owned') && Boolean(fact.missed?.length)) ||
    (fact.type === 'frozen' && tookMoreThanProposed(fact)) ||
    (fact.type === 'settled' && touchesOwnAccess(fact));
  return needsPerson || isLastReminder(event) || setsClockGoing(event, lapse) ? 'loud' : 'quiet';
};

const workRequests: Listener = ({ type, fact, tell }, { page }) => {
  const isOpenProposal = type === 'proposed' && fact.type === 'opened' && fact.branch === page.proposal?.branch;
  return isOpenProposal || tell === WORK_REQUESTS ? 'loud' : undefined;
};

const counterpart: Listener = (event, lapse) => {
  const { type, tell } = event;
  if (tell !== 'everyone') return type === 'departure' ? 'edit' : undefined;
  if (isOvertaken(event, lapse)) return undefined;
  if (isClaimProposal(event) || isClaimWithoutLoss(event, lapse)) return 'edit';
  const isLoud = ['reminder', 'proposed', 'frozen', 'lapsed'].includes(type) || setsClockGoing(event, lapse);
  return isLoud ? 'loud' : 'quiet';
};

/** A manager or a mover is asked for one name, so they hear only how it ends. */
const bystander: Listener = (event, lapse) => {
  if (!changesStanding(event) || isOvertaken(event, lapse)) return undefined;
  const hasEnded = !isActive(stateOf(lapse.page)) || !lapse.isConcerned;
  const hasHeardOutcome = lapse.sent.findLast(({ loud }) => loud)?.kind === 'news';
  return hasEnded && !hasHeardOutcome ? 'loud' : 'edit';
};

const LISTENERS: Record<Reader, Listener> = {
  squad,
  'work-requests': workRequests,
  channel: counterpart,
  colleague: counterpart,
  person: (event, lapse) => (isLastReminder(event) && lapse.isConcerned ? 'loud' : bystander(event, lapse)),
  mover: bystander,
};

export function volumeFor(to: Audience, event: PageEvent, lapse: Lapse): Volume | undefined {
  // A claim's signal may name any audience.
  return isStale(event, lapse) ? undefined : (LISTENERS[readerOf(to)] ?? counterpart)(event, lapse);
}

/** After an outage only the newest reminder is sent, and none that later news has made untrue. */
function isStale({ type, fact }: PageEvent, { page, events }: Lapse): boolean {
  if (type !== 'reminder' && type !== 'nudge') return false;
  if (type === 'reminder' && stateOf(page) !== 'counting') return true;
  return events.some((later) => later.fact.n > fact.n && (later.tell === 'everyone' || later.type === type));
}

export function isLastReminder({ type, fact, before }: PageEvent): boolean {
  const clock = type === 'reminder' ? lastClock(before) : undefined;
  return Boolean(clock?.reminders.every((at) => at <= fact.at));
}

/** A clock that starts or goes on in an old thread is as much news as an opening message. */
function setsClockGoing({ type }: PageEvent, { page }: Lapse): boolean {
  return type === 'restored' || (['counting', 'abandoned'].includes(type) && isRunning(stateOf(page)));
}

function tookMoreThanProposed({ changes, scopes }: Fact<'frozen'>): boolean {
  const { lost = [], incomplete = false } = changes ?? {};
  return incomplete || without(lost, scopes).length > 0;
}

const isClaimProposal = ({ fact, before }: PageEvent) =>
  fact.type === 'opened' && proposalOf(before, fact.branch)?.kind === 'claim';

/** Such as a corrected name, or a first owner: nobody has left, and no access is at stake. */
function isClaimWithoutLoss({ fact, before }: PageEvent, { ledger }: Lapse): boolean {
  if (fact.type !== 'claim' && !(fact.type === 'owned' && fact.byClaim && fact.scopes.length === 0)) return false;
  const page = situationOf(ledger, fact.page, fact.at, before);
  return !hasLostOwner(page) && !page.freeze;
}

const ASIDES: readonly EventType[] = ['reminder', 'renamed', 'deployed', 'warning'];

/** Outsiders are told where the page stands now, and not what happened. These events are the reasons to tell them. */
export function changesStanding(event: PageEvent): boolean {
  return event.tell === 'everyone' && !ASIDES.includes(event.type) && !isClaimProposal(event);
}

/** Of several such events, the last one says it all. A correction is always sent. */
function isOvertaken(event: PageEvent, { events }: Lapse): boolean {
  const isFollowed = events.some((later) => later.fact.n > event.fact.n && changesStanding(later));
  return isFollowed && changesStanding(event) && event.type !== 'cancelled';
}
