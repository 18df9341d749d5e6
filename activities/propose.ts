import { isoDay } from '../config/dates.js';
import { isOwnClaim } from '../lifecycle/owners.js';
import type { Proposed, ProposeInput } from '../lifecycle/ports.js';
import { planClaim } from '../register/plans/claim.js';
import { planFreeze } from '../register/plans/freeze.js';
import type { ReadUsage } from '../register/plans/usage.js';
import { type Register, requirePage } from '../register/register.js';
import { ensurePullRequest } from '../services/pull-requests.js';
import type { Proposals } from '../services/repository.js';
import { describeClaim, describeFreeze } from '../wording/pull-request.js';
import type { ReadServices } from './observe.js';

export interface WriteServices extends ReadServices {
  proposals: Proposals;
  now(): number;
}

type ProposeServices = WriteServices & { usage: ReadUsage };

/** Plans the lapse's freeze or claim, and ensures that it is open for review. */
export async function propose(services: ProposeServices, input: ProposeInput): Promise<Proposed> {
  const {
    page,
    commit,
    proposal: { branch, opened },
  } = input;
  const { register } = await services.snapshots.at(commit);
  const { scopes, partial, ...change } = await planChange(services, register, input);
  const { holdsDraft, ...ensured } = await ensurePullRequest(
    services,
    { ...change, branch, commit, pages: [page] },
    opened,
  );
  return { ...ensured, partial, scopes: holdsDraft ? scopes : (opened?.scopes ?? []) };
}

async function planChange({ usage, now }: ProposeServices, register: Register, { page, lapse }: ProposeInput) {
  const date = isoDay(now());
  const { claim, clock, departures } = lapse;
  if (claim) {
    const departed = departures.filter(({ dismissed }) => !dismissed).map(({ person }) => person);
    const plan = planClaim(register, page, {
      date,
      claimant: claim.claimant,
      departed: [...departed, ...(claim.replaces ?? [])],
      recordedBy: isOwnClaim(claim) ? undefined : claim.by,
    });
    return { ...plan, ...describeClaim(plan, claim), scopes: plan.restored, partial: plan.flags.length > 0 };
  }
  const plan = planFreeze(register, page, { date, since: clock ? isoDay(clock.startedAt) : date });
  // Usage goes into the text alone, which is no part of the plan's fingerprint, so new numbers push nothing.
  const description = describeFreeze(plan, requirePage(register, page), lapse, await usage(register, plan.removed));
  return { ...plan, ...description, scopes: plan.removed, partial: plan.surviving.length > 0 };
}
