/** What each act of a person does to a page's docket. */
import { formatDuration } from '../../config/duration.js';
import type { Owner } from '../../register/owner.js';
import { describePerson } from '../../register/people.js';
import type { Act } from '../messages.js';
import type { Docket } from './docket.js';
import { counterparts, record, tellThreads } from './journal.js';
import { type Answer, standing } from './notices.js';
import { departureOf, describePeople, type Moment, startClock, weighOwners } from './owners.js';
import { beginLapse, isFrozen, isResting, openLapse, pageFacts } from './state.js';
import { extendClock, isoMinute } from './timetable.js';

const refused = (message: string): Answer => ({ result: 'refused', message });

function whyNotEligible({ seen }: Docket): Answer {
  return refused(seen && !seen.page.eligible ? seen.page.why : 'The page has not been read.');
}

export function start(docket: Docket, { by, reason }: Act<'start'>, { now, newId }: Moment): Answer {
  const facts = pageFacts(docket);
  if (!facts) return whyNotEligible(docket);
  const open = openLapse(docket);
  if (open && (open.claim || (open.clock && !open.outcome))) {
    return { result: 'unchanged', message: standing(docket.page, open, now) };
  }
  const lapse = open && !isResting(open.outcome) ? open : beginLapse(docket, facts, newId());
  lapse.byHand = { by, reason };
  lapse.waitingOn = [];
  lapse.departures = facts.owner.people.map((person) => {
    const known = open && departureOf(open, person);
    if (known && !known.dismissed) return { ...known, leftAt: Math.min(known.leftAt, now) };
    return { person, source: by, receivedAt: now, leftAt: now, presumed: true };
  });
  record(docket, { at: now, type: 'departure', by, text: `${by} started the clock by hand: ${reason}` });
  startClock(docket, lapse, now, true);
  return { result: 'accepted', message: standing(docket.page, lapse, now) };
}

export function claim(
  docket: Docket,
  { by, reason, madeIn }: Act<'claim'>,
  claimant: Owner,
  { now, newId }: Moment,
): Answer {
  const facts = pageFacts(docket);
  if (!facts) return whyNotEligible(docket);
  const open = openLapse(docket);
  const who = describePeople(claimant.people);
  if (open?.claim) {
    const first = describePeople(open.claim.claimant.people);
    return { result: first === who ? 'unchanged' : 'refused', message: `${first} has already claimed this page.` };
  }
  if (!open && !facts.freeze) {
    const { people } = facts.owner;
    const owned = people.length > 0 ? `It is owned by ${describePeople(people)}. ` : '';
    return refused(
      `This page has no clock and no freeze, so there is nothing to claim. ${owned}To change its owner, edit it.`,
    );
  }

  const earlier = open ?? (isFrozen(docket.lapse?.outcome) ? docket.lapse : undefined);
  const leaver = claimant.people
    .map((person) => earlier && departureOf(earlier, person))
    .find((departure) => departure && !departure.dismissed && !departure.presumed);
  if (leaver) {
    const remedy = `If that is wrong, the squad can run: lapse cancel ${docket.page} --reason "…"`;
    return refused(`${describePerson(leaver.person)} has left or is leaving, and cannot claim. ${remedy}`);
  }

  const lapse = earlier ?? beginLapse(docket, facts, newId());
  if (!open) {
    // Git alone knows of this freeze: the history that made it may be long gone.
    lapse.outcome ??= facts.freeze?.scopes.length ? 'frozen' : 'lapsed';
    lapse.entries = { freeze: facts.freeze?.stamp, claim: facts.claimStamp };
  }
  if (madeIn && !Object.values(lapse.threads).some((thread) => thread?.channel === madeIn.channel)) {
    lapse.threads[madeIn.audience] = { channel: madeIn.channel, ts: madeIn.ts };
  }
  lapse.claim = { serial: ++lapse.serial, claimant, by, reason };
  const effect = open
    ? 'The clock is stopped while the change is reviewed.'
    : 'What the freeze took comes back once the change is merged.';
  const text = `${who} claimed the page${reason ? ` (${reason})` : ''}. ${effect}`;
  tellThreads(docket, { at: now, type: 'claim', by, text });
  return { result: 'accepted', message: text };
}

export function cancel(docket: Docket, { by, reason }: Act<'cancel'>, { now }: Moment): Answer {
  const { lapse } = docket;
  const frozen = isFrozen(lapse?.outcome);
  if (!lapse || !(frozen || openLapse(docket))) return refused('This page has no open lapse to cancel.');
  if (lapse.outcome === 'cancelled' && !lapse.claim)
    return { result: 'unchanged', message: 'It is already cancelled.' };

  for (const departure of lapse.departures) departure.dismissed = true;
  lapse.claim = undefined;
  if (!frozen) lapse.outcome = 'cancelled';
  const effect = frozen
    ? 'The freeze is already merged: a claim restores it, and the earlier owner may make one.'
    : 'Disregard the reminders.';
  const text = `Correction: ${by} cancelled this lapse (${reason}). ${effect}`;
  tellThreads(docket, { at: now, type: 'cancelled', by, text });
  return { result: 'accepted', message: text };
}

export function extend(docket: Docket, { by, reason, duration }: Act<'extend'>, { now }: Moment): Answer {
  const lapse = openLapse(docket);
  if (!lapse?.clock || lapse.outcome || !docket.seen) return refused('This page has no running clock to extend.');
  const { clock } = lapse;
  const allowed = docket.seen.terms.maxExtension;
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
  tellThreads(docket, { at: now, type: 'extended', by, text }, counterparts(lapse, pageFacts(docket)));
  return { result: 'accepted', message: text };
}

/** Takes over the lapse of a page that was renamed to this one. */
export function adopt(docket: Docket, { from, lapse }: Act<'adopt'>, moment: Moment): Answer {
  // A notice may have reached the new name first. What it added is kept, under the older clock.
  const own = openLapse(docket);
  for (const delivery of docket.outbox) delivery.about ??= docket.lapse;
  const unknown = own?.departures.filter(({ person }) => !departureOf(lapse, person)) ?? [];
  if (unknown.length === 0) {
    const serial = Math.max(lapse.serial, own?.serial ?? 0) + 1;
    const proposal = docket.lapse?.proposal && { ...docket.lapse.proposal, withdrawing: true };
    docket.lapse = {
      ...lapse,
      serial: serial + 1,
      proposal,
      claim: own?.claim ? { ...own.claim, serial } : lapse.claim,
    };
  } else {
    // The page has had another owner since, whose own thirty days stand.
    own?.departures.push(...lapse.departures.filter(({ person }) => !departureOf(own, person)));
  }
  const text = `The page ${from} is now called ${docket.page}. Its lapse goes on under that name.`;
  tellThreads(docket, { at: moment.now, type: 'renamed', text });
  weighOwners(docket, moment);
  return { result: 'accepted', message: text };
}
