/** What a notice does to a page's state. */

import { isoDay, isoMinute } from '../config/dates.js';
import { MINUTE } from '../config/duration.js';
import { shellWord } from '../config/shell.js';
import { describePerson, matchPerson, mergePeople } from '../register/person.js';
import { isPlaceholderDay, leftAt } from './clock.js';
import type { Receipt } from './command-schema.js';
import type { Departure, Lapse, Notice } from './lapse.js';
import { record, tellThreads } from './outbox.js';
import { departureOf, hasLeft, syncWithOwners, whyWatching } from './owners.js';
import type { PageState } from './page-state.js';
import type { Context } from './ports.js';
import { beginLapse, isResting, openLapse, pageFacts, stateOf } from './state.js';
import { transition } from './transitions.js';

export type Answer = Omit<Receipt, 'id'>;

export function applyNotice(pageState: PageState, notice: Notice & { by: string }, context: Context): Answer {
  const { now } = context;
  const isOdd = notice.receivedAt > now + MINUTE || isPlaceholderDay(notice.lastDay, now);
  if (isOdd && context.isInForce('distrust-notice-dates')) {
    if (!isPlaceholderDay(notice.lastDay, now)) return applyNotice(pageState, { ...notice, receivedAt: now }, context);
    return { result: 'refused', message: `The last day ${notice.lastDay} is over two years ahead. Give the real one.` };
  }
  const lapse = addDeparture(pageState, notice, context);
  if ('result' in lapse) return lapse;
  syncWithOwners(pageState, context);
  return { result: 'accepted', message: standing(pageState.page, lapse, now) };
}

/** Rule R13: takes in the departures that the watcher remembers, and that the lapse has not heard of. */
export function addRememberedDepartures(pageState: PageState, context: Context): void {
  // The lapse that is about to be adopted knows them, and has the older clock.
  if (pageState.held.some(({ type }) => type === 'adopt')) return;
  for (const { keptFor, ...notice } of pageState.seen?.leavers ?? []) {
    const open = openLapse(pageState);
    const known = open && departureOf(open, notice.person);
    const isComing = pageState.held.some((it) => it.type === 'notice' && matchPerson(it.person, notice.person));
    if ((known && !known.presumed) || isComing) continue;
    const restarts = leftDuringClock(pageState, notice, context.now);
    // A page that names them only now has had no warning, so its thirty days are whole.
    const keepsDate = restarts || keptFor?.includes(pageState.page);
    const learnedAt = keepsDate ? (notice.learnedAt ?? notice.receivedAt) : undefined;
    if (open && restarts) transition(open, open.claim ? 'ownerLeftDuringClaim' : 'anOwnerRemains', context.now);
    addDeparture(pageState, { ...notice, by: 'lapse', receivedAt: context.now, learnedAt }, context);
  }
}

/** Rule R4: the thirty days run from the last owner's departure, also if that owner was edited in after it. */
function leftDuringClock(pageState: PageState, notice: Notice, now: number): boolean {
  const { lapse, seen } = pageState;
  if (!lapse?.clock || lapse.outcome || !seen || departureOf(lapse, notice.person)) return false;
  const isOwner = pageFacts(pageState)?.owner.people.some((person) => matchPerson(person, notice.person)) ?? false;
  return isOwner && leftAt(notice) <= now && leftAt(notice) + seen.terms.grace > lapse.clock.deadline;
}

/** Returns the lapse that now holds the departure, or why none does. */
function addDeparture(pageState: PageState, notice: Notice & { by: string }, context: Context): Lapse | Answer {
  const { now } = context;
  const facts = pageFacts(pageState);
  const open = openLapse(pageState);
  const named = [...(facts?.owner.people ?? []), ...(open?.claim?.claimant.people ?? [])];
  const owner = named.find((person) => matchPerson(person, notice.person));
  if (!facts || facts.exempt || !owner)
    return { result: 'unchanged', message: 'The page no longer names this person as an owner who can lapse.' };

  const { source, receivedAt, learnedAt, lastDay, manager, pages, by } = notice;
  // The page and the notice may each know an identifier that the other lacks.
  const merged = mergePeople(owner, notice.person);
  const keepsAliases = !merged.aliases || context.isInForce('keep-every-address');
  const departure: Departure = {
    person: keepsAliases ? merged : { ...merged, aliases: undefined },
    source,
    receivedAt,
    learnedAt,
    lastDay,
    manager,
    pages,
    leftAt: leftAt(notice),
    matchedBy: matchPerson(owner, notice.person),
  };
  const known = open && departureOf(open, owner);
  if (open && known && !isNews(open, known, departure, now)) {
    known.manager ??= manager;
    record(pageState, {
      at: now,
      type: 'repeat',
      by,
      text: `Heard again of ${describePerson(known.person)}, from ${source}.`,
    });
    return { result: 'unchanged', message: `Already known. ${standing(pageState.page, open, now)}` };
  }

  const lapse = open && (open.claim || !isResting(open.outcome)) ? open : beginLapse(pageState, facts, context.newId());
  if ((isResting(lapse.outcome) || lapse.claimOnly) && facts.owner.people.includes(owner)) {
    lapse.claimOnly = undefined;
    // A claim is open where no clock runs. If it is abandoned, this departure must start a clock.
    transition(lapse, 'ownerLeftDuringClaim', now);
  }
  // Someone presumed gone by a hand-started clock stays so, whatever their last day.
  if (known?.presumed && lapse.clock) departure.leftAt = known.leftAt;
  const others = (open?.departures ?? []).filter(
    (other) => other !== known && (isResting(lapse.outcome) || !other.dismissed),
  );
  lapse.departures = [...others, { ...departure, manager: manager ?? known?.manager }];
  record(pageState, { at: now, type: 'departure', by, text: describeDeparture(departure, now) });

  if (lapse.claim?.claimant.people.some((person) => hasLeft(lapse, person, now))) {
    transition(lapse, 'claimDropped', now);
    tellThreads(pageState, {
      at: now,
      type: 'abandoned',
      text: `The claim is dropped: ${describePerson(owner)} has left.`,
    });
  }
  return lapse;
}

/** A second notice never restarts a clock. It may move a last day that is still ahead, or wake a resting lapse. */
function isNews(lapse: Lapse, known: Departure, next: Departure, now: number): boolean {
  if (known.presumed) return true;
  // Their claim is about to end the lapse, which would end this notice with it.
  if (known.dismissed && lapse.claim) return true;
  if (isResting(lapse.outcome)) return (next.lastDay ?? '') > (known.lastDay ?? isoDay(known.receivedAt));
  return known.leftAt > now && next.leftAt !== known.leftAt;
}

export function describeDeparture(
  { person, source, lastDay, leftAt, matchedBy, pages }: Departure,
  now: number,
): string {
  const day = lastDay ? ` (last day ${lastDay})` : '';
  const doubt = matchedBy === 'name' ? ' This was matched by name alone: cancel it if that is someone else.' : '';
  const [ahead, past] = pages
    ? ['is still with us, but is giving up this page', 'is still with us, but has given up this page']
    : ['is leaving', 'has left'];
  return `${describePerson(person)} ${leftAt > now ? ahead : past}${day}. We learned from ${source}.${doubt}`;
}

/** Where a lapse stands, for someone whose command has just reached it. */
export function standing(page: string, lapse: Lapse, now: number): string {
  const state = stateOf(lapse, now);
  if (isResting(state))
    return `The lapse rests because it was ${state}. To run a new clock: lapse start ${shellWord(page)} --reason "…"`;
  if (state === 'watching') return whyWatching(lapse, lapse.waitingOn);
  if (state === 'claiming') return 'A claim is open for review.';
  if (state === 'counting' && lapse.clock) return `The clock runs until ${isoMinute(lapse.clock.deadline)}.`;
  return `The lapse is ${state}.`;
}

/** A clock that no notice started. */
export function describeStart({ by, reason }: NonNullable<Lapse['byHand']>): string {
  return by === 'lapse' ? reason : `${by} started the clock by hand: ${reason}`;
}
