/** One turn of a lapse: read, act, withdraw, propose, remind. It touches the world through `World` alone. */

import type { Activities } from '../../activities/index.js';
import { MINUTE } from '../../config/duration.js';
import type { Act } from '../messages.js';
import { Blocked, isWorthTelling, type Trouble, troubleOf } from '../trouble.js';
import { adopt, cancel, claim, extend, start } from './acts.js';
import type { Docket } from './docket.js';
import { record, tellSquad } from './journal.js';
import { absorb } from './landing.js';
import { type Answer, takeNotice } from './notices.js';
import { carryOver, type Moment, weighOwners } from './owners.js';
import { handOver, propose, withdraw } from './proposals.js';
import { nudge, remind } from './reminders.js';
import { isOvertaken, openLapse, pageFacts } from './state.js';
import { backoff } from './timetable.js';

export interface World extends Moment, Pick<Activities, 'observe' | 'vetClaim' | 'propose' | 'withdraw' | 'forward'> {}

const RECEIPT_LIMIT = 50;

export async function takeTurn(docket: Docket, world: World): Promise<void> {
  // Taken before the read, so that each act meets a page at least as new as its sender saw.
  docket.held.push(...docket.inbox.splice(0));
  try {
    await read(docket, world);
    await actOnHeld(docket, world, true);
    const page = docket.seen?.page;
    const renamedTo = page?.eligible ? undefined : page?.renamedTo;

    if (docket.lapse?.proposal && (renamedTo || isOvertaken(docket.lapse, world.now))) {
      await withdraw(docket, docket.lapse, world, () => read(docket, world));
    }
    if (renamedTo) await handOver(docket, renamedTo, world);
    // A claim that arrives together with the deadline wins: the next turn takes it first.
    else if (docket.inbox.length === 0) await propose(docket, world);

    // The clock runs without the roster, but the squad should mend it before the deadline.
    const rosterTrouble = pageFacts(docket)?.rosterTrouble;
    if (rosterTrouble && openLapse(docket)) throw new Blocked(rosterTrouble);
    unblock(docket, world.now);
  } catch (error) {
    block(docket, troubleOf(error), world.now);
    // Stopping a clock needs no repository. If even that fails, the act stays held, and holds the freeze back.
    await actOnHeld(docket, world, false).catch(troubleOf);
  }
  remind(docket, world.now);
  nudge(docket, world.now);
}

/** Reads the base branch and settles what it shows. */
async function read(docket: Docket, world: World): Promise<void> {
  const proposal = docket.lapse?.proposal;
  const { seen, review } = await world.observe({
    page: docket.page,
    lastPresentAt: docket.seen?.presentAt,
    proposal: proposal && { branch: proposal.branch, number: proposal.opened?.number },
  });
  docket.seen = seen;
  if (proposal) proposal.conflicts = review?.conflicts;
  const wasOpen = openLapse(docket);
  absorb(docket, review?.status, world.now);
  weighOwners(docket, world);
  if (wasOpen) carryOver(docket, world);
}

/** Rule R10: without a fresh read, only an open lapse's claim, cancel or extension goes ahead. */
async function actOnHeld(docket: Docket, world: World, fresh: boolean): Promise<void> {
  const page = docket.seen?.page;
  if (page && !page.eligible && page.renamedTo) return;
  for (const act of [...docket.held]) {
    if (!fresh && !(openLapse(docket) && ['claim', 'cancel', 'extend'].includes(act.type))) continue;
    if (!act.id || !docket.receipts.some(({ id }) => id === act.id)) {
      const wasOpen = openLapse(docket);
      const answer = await perform(docket, act, world);
      if (wasOpen && fresh) carryOver(docket, world);
      if (answer.result === 'refused' && docket.lapse) {
        record(docket, {
          at: world.now,
          type: 'refused',
          by: act.by,
          text: `Refused to ${act.type}: ${answer.message}`,
        });
      }
      if (act.id) docket.receipts = [...docket.receipts.slice(1 - RECEIPT_LIMIT), { id: act.id, ...answer }];
    }
    docket.held.splice(docket.held.indexOf(act), 1);
  }
}

async function perform(docket: Docket, act: Act, world: World): Promise<Answer> {
  switch (act.type) {
    case 'notice':
      return takeNotice(docket, act, world);
    case 'start':
      return start(docket, act, world);
    case 'cancel':
      return cancel(docket, act, world);
    case 'extend':
      return extend(docket, act, world);
    case 'adopt':
      return adopt(docket, act, world);
    case 'claim': {
      const vetted = await world.vetClaim(act.owner);
      return 'refusal' in vetted
        ? { result: 'refused', message: vetted.refusal }
        : claim(docket, act, vetted.claimant, world);
    }
  }
}

function block(docket: Docket, trouble: Trouble, now: number): void {
  const { since = now, told = false, failures: before = 0 } = docket.blocked ?? {};
  const failures = before + 1;
  const retryAt = now + backoff(failures, docket.seen?.terms.poll ?? 5 * MINUTE, trouble.retryAfter);
  docket.blocked = { reason: trouble.reason, since, failures, retryAt, told };
  if (told || !isWorthTelling(trouble, failures)) return;
  docket.blocked.told = true;
  const text = `Blocked: ${trouble.reason} Nothing is lost, and the work resumes by itself once that is mended.`;
  tellSquad(docket, { at: now, type: 'blocked', text });
}

function unblock(docket: Docket, now: number): void {
  if (docket.blocked?.told) tellSquad(docket, { at: now, type: 'unblocked', text: 'Working again.' });
  docket.blocked = undefined;
}
