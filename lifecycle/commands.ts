/** What each command does to a page's state. */

import { isoMinute } from '../config/dates.js';
import { formatDuration } from '../config/duration.js';
import { shellWord } from '../config/shell.js';
import type { Person } from '../register/facts.js';
import { hasIdentifier } from '../register/page/owner.js';
import { describePerson, matchPerson } from '../register/person.js';
import { extendClock } from './clock.js';
import type { Command } from './command-schema.js';
import { appliesTo } from './departures.js';
import { type Answer, standing } from './notices.js';
import { counterparts, record, tellThreads } from './outbox.js';
import { departureOf, describePeople, isOwnClaim, startClock } from './owners.js';
import type { PageState } from './page-state.js';
import type { Context, VettedClaim } from './ports.js';
import { beginLapse, isFrozen, isResting, openLapse, pageFacts } from './state.js';
import { transition } from './transitions.js';

export const refused = (message: string): Answer => ({ result: 'refused', message });

function whyNotEligible({ seen }: PageState): Answer {
  return refused(seen && !seen.page.eligible ? seen.page.why : 'The page has not been read.');
}

export function start(pageState: PageState, { by, reason }: Command<'start'>, { now, newId }: Context): Answer {
  const facts = pageFacts(pageState);
  if (!facts) return whyNotEligible(pageState);
  if (facts.exempt) return refused(facts.exempt);
  const open = openLapse(pageState);
  if (open && (open.claim || (open.clock && !open.outcome))) {
    return { result: 'unchanged', message: standing(pageState.page, open, now) };
  }
  const lapse = open && !isResting(open.outcome) ? open : beginLapse(pageState, facts, newId());
  lapse.byHand = { by, reason };
  lapse.waitingOn = [];
  lapse.departures = facts.owner.people.map((person) => {
    const known = open && departureOf(open, person);
    if (known && !known.dismissed) return { ...known, leftAt: Math.min(known.leftAt, now) };
    return { person, source: by, receivedAt: now, leftAt: now, presumed: true };
  });
  record(pageState, { at: now, type: 'departure', by, text: `${by} started the clock by hand: ${reason}` });
  startClock(pageState, lapse, now, true);
  return { result: 'accepted', message: standing(pageState.page, lapse, now) };
}

export function claim(
  pageState: PageState,
  { by, reason, madeIn, replace }: Command<'claim'>,
  { claimant, leavers = [] }: Exclude<VettedClaim, { refusal: string }>,
  { now, newId, isInForce }: Context,
): Answer {
  const facts = pageFacts(pageState);
  if (!facts) return whyNotEligible(pageState);
  const open = openLapse(pageState);
  const who = describePeople(claimant.people);
  if (open?.claim) {
    const first = describePeople(open.claim.claimant.people);
    return { result: first === who ? 'unchanged' : 'refused', message: `${first} has already claimed this page.` };
  }
  const replaces = facts.owner.people.filter(
    (owner) =>
      (replace === true || (replace && matchPerson(owner, replace))) &&
      !claimant.people.some((it) => hasIdentifier(owner) && matchPerson(it, owner)),
  );
  const isIdle = !open && !facts.freeze;
  if (isIdle && !isInForce('claim-any-page'))
    return refused('This page has no clock and no freeze, so there is nothing to claim.');
  const isOwner = (person: Person) =>
    facts.owner.people.some((owner) => hasIdentifier(owner) && matchPerson(owner, person));
  if (isIdle && !facts.restores && replaces.length === 0 && claimant.people.every(isOwner)) {
    return { result: 'unchanged', message: `It is owned by ${describePeople(facts.owner.people)} already.` };
  }

  const earlier = open ?? (!isIdle && isFrozen(pageState.lapse?.outcome) ? pageState.lapse : undefined);
  const leaver = claimant.people.find((person) => {
    const departure = earlier && departureOf(earlier, person);
    if (departure && !departure.presumed) return !departure.dismissed;
    return leavers.some((notice) => appliesTo(notice, pageState.page) && matchPerson(notice.person, person));
  });
  if (leaver) {
    const remedy = `If that is wrong, the squad can run: lapse cancel ${shellWord(pageState.page)} --person EMAIL --reason "…"`;
    return refused(`${describePerson(leaver)} has left or is leaving, and cannot claim. ${remedy}`);
  }

  const lapse = earlier ?? beginLapse(pageState, facts, newId());
  if (isIdle) {
    lapse.claimOnly = true;
    transition(lapse, 'nothingToLapse', now);
    lapse.entries = { claim: facts.claimStamp };
  } else if (!open) {
    // Git alone knows of this freeze: the history that made it may be long gone.
    if (!earlier) transition(lapse, facts.freeze?.scopes.length ? 'freezeMerged' : 'emptyFreezeMerged', now);
    lapse.entries = { freeze: facts.freeze?.stamp, claim: facts.claimStamp };
  }
  if (madeIn && !Object.values(lapse.threads).some((thread) => thread?.channel === madeIn.channel)) {
    lapse.threads[madeIn.audience] = { channel: madeIn.channel, ts: madeIn.ts };
  }
  transition(lapse, 'claimMade', now, { claim: { serial: ++lapse.serial, claimant, by, reason, replaces } });
  const effect = open
    ? 'The clock is stopped while the change is reviewed.'
    : facts.freeze || facts.restores
      ? 'The change restores what the freeze took, and names any scope that a person must put back instead.'
      : 'The page names them once the change is merged.';
  const instead = replaces.length > 0 ? ` in place of ${describePeople(replaces)}` : '';
  const text = `${isOwnClaim({ by, claimant }) ? `${who} claimed the page` : `${by} claimed the page for ${who}`}${instead}${reason ? ` (${reason})` : ''}. ${effect}`;
  tellThreads(pageState, { at: now, type: 'claim', by, text });
  return { result: 'accepted', message: text };
}

export function extend(pageState: PageState, { by, reason, duration }: Command<'extend'>, { now }: Context): Answer {
  const lapse = openLapse(pageState);
  if (!lapse?.clock || lapse.outcome || !pageState.seen) return refused('This page has no running clock to extend.');
  const { clock } = lapse;
  const allowed = pageState.seen.terms.maxExtension;
  if (allowed === 0) return refused('Extensions are off. A squad that wants them sets clock.maxExtension.');
  if (clock.extendedBy + duration > allowed) {
    const left = formatDuration(Math.max(allowed - clock.extendedBy, 0));
    return refused(`clock.maxExtension allows ${formatDuration(allowed)} in all, of which ${left} is left.`);
  }
  if (clock.deadline + duration <= now) {
    return refused(`The deadline was ${isoMinute(clock.deadline)}, so that would leave it in the past.`);
  }
  extendClock(clock, duration, now);
  const text = `${by} extended the clock by ${formatDuration(duration)} (${reason}). The deadline is now ${isoMinute(clock.deadline)}.`;
  tellThreads(pageState, { at: now, type: 'extended', by, text }, counterparts(lapse, pageFacts(pageState)));
  return { result: 'accepted', message: text };
}
