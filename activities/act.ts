/** The steps that write to the repository, or to another page's workflow. Each is safe to repeat. */

import { isoDay } from '../config/dates.js';
import type { Receipt } from '../lifecycle/command-schema.js';
import { isOwnClaim } from '../lifecycle/commands.js';
import { newest } from '../lifecycle/facts.js';
import { Journal } from '../lifecycle/journal.js';
import { outsidersOf } from '../lifecycle/messages.js';
import { readingOf } from '../lifecycle/reading.js';
import type { Evidence } from '../lifecycle/rules/rule.js';
import { makingWay, type Situation, situationOf } from '../lifecycle/situation.js';
import { somebodyHasLeft, viewOf } from '../lifecycle/view.js';
import { parseOwner } from '../register/page/owner.js';
import { planClaim } from '../register/plans/claim.js';
import { planFreeze } from '../register/plans/freeze.js';
import { type Register, requirePage } from '../register/register.js';
import { ensurePullRequest, ensureWithdrawn } from '../services/pull-requests.js';
import { describeFreeze } from '../wording/freeze-request.js';
import { describeClaim } from '../wording/pull-request.js';
import { NOTES } from '../wording/sentences.js';
import type { Scratch } from '../workflows/messages.js';
import { type Decision, decide, type Step } from './decide.js';
import type { DecideInput } from './read-page.js';
import type { WriteServices } from './services.js';
import { worldOf } from './world.js';

export interface ActInput {
  page: string;
  now: number;
  step: Step;
  /** The input of the decision that follows the step. */
  next?: DecideInput;
}

export interface Done {
  scratch: Scratch;
  receipts: Receipt[];
}

/**
 * Takes a step and then decides again, which saves the workflow an activity. If that decision fails, the step has
 * still been taken, so it is left out and the workflow asks for it separately.
 */
export async function act(services: WriteServices, input: ActInput): Promise<Done & { decision?: Decision }> {
  const done = await takeStep(services, input);
  const { next } = input;
  if (!next) return done;
  const commands = next.commands.filter(({ id }) => !done.receipts.some((receipt) => receipt.id === id));
  const scratch = { ...next.scratch, ...done.scratch };
  return { ...done, decision: await decide(services, { ...next, commands, scratch }).catch(() => undefined) };
}

async function takeStep(services: WriteServices, { page, now, step }: ActInput): Promise<Done> {
  switch (step.do) {
    case 'propose':
      return { scratch: await propose(services, page, now, step), receipts: [] };
    case 'withdraw':
      for (const branch of step.branches) await ensureWithdrawn(services.proposals, { branch, why: step.why });
      return { scratch: { closed: step.branches }, receipts: [] };
    case 'forward':
      for (const command of [{ type: 'wake', by: 'lapse' } as const, ...step.commands])
        await services.lapses.send(step.to, command);
      return {
        scratch: { handedOver: step.sighting },
        receipts: step.commands.map(({ id }) => ({ id, result: 'accepted', message: NOTES.renamed(step.to) })),
      };
  }
}

/** Plans on the commit that was decided on, since a newer one may hold a claim that the rules have not seen. */
async function propose(
  services: WriteServices,
  slug: string,
  now: number,
  { key, commit, plannedFor, decidedAt = Infinity }: Step & { do: 'propose' },
): Promise<Scratch> {
  const world = worldOf(services, await services.ledger.held(), await services.snapshots.at(commit), now);
  const page = situationOf(world.ledger, key, world.now);
  const { register } = world;
  // An earlier attempt may have got as far as the next decision, and ended the claim or the clock that this step serves.
  // So a step is never taken on newer facts. The next decision asks for it again if it is still wanted.
  if (page.facts.some(({ n }) => n > decidedAt)) return {};
  if (!page.proposal || !register) return { plannedFor };
  const { branch, opened } = page.proposal;
  const evidence = { ...world, register, slug, reading: readingOf(register, requirePage(register, slug)) };
  const { scopes, partial, ...change } = await plan(services, page, evidence);
  const made = await ensurePullRequest(services, { ...change, branch, commit, pages: [slug] }, opened);

  const journal = new Journal(world, key);
  const { number, url, warning } = made;
  if (!opened || (made.holdsDraft && made.plan !== opened.plan) || made.pushed) {
    journal.record({ type: 'opened', branch, commit, number, url, plan: made.plan, scopes, partial });
  }
  if (warning && newest(page.facts, 'note')?.text !== warning)
    journal.record({ type: 'note', event: 'warning', text: warning, url, tell: 'squad' });
  await services.ledger.record(journal.facts);
  return { plannedFor };
}

async function plan({ usage }: WriteServices, page: Situation, evidence: Evidence & { register: Register }) {
  const { register, slug, ledger, now } = evidence;
  const { claim, clock, key, facts } = page;
  const date = isoDay(now);
  const view = viewOf(page, evidence);
  if (claim) {
    const recordedBy = isOwnClaim(claim) ? undefined : claim.by;
    const planned = planClaim(register, slug, {
      date,
      claimant: parseOwner(claim.owner),
      departed: makingWay(page),
      recordedBy,
    });
    return {
      ...planned,
      ...describeClaim(planned, claim, somebodyHasLeft(view, now)),
      scopes: planned.restored,
      partial: planned.flags.length > 0,
    };
  }
  const planned = planFreeze(register, slug, { date, since: isoDay(clock?.startedAt ?? now) });
  // Older facts have no `loud` field. In those, only an opening message notified anybody.
  const delivered = ledger
    .sentFor(key)
    .filter(
      ({ kind, lapse, loud = kind === 'opening' }) => kind !== 'news' && loud && lapse === newest(facts, 'begun')?.id,
    );
  // Usage goes into the text alone, which is no part of the plan's fingerprint, so new numbers push nothing.
  const description = describeFreeze(
    planned,
    requirePage(register, slug),
    { view, now, delivered, outsiders: outsidersOf(evidence, page) },
    await usage(register, planned.removed),
  );
  return { ...planned, ...description, scopes: planned.removed, partial: planned.surviving.length > 0 };
}
