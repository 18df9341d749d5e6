/** Compares the proposal that should be open with the one that is, and opens or closes to match. */

import { branchName } from '../branches.js';
import { blackoutAt } from '../clock.js';
import { after, type Draft, newest, only } from '../facts.js';
import { canPlanFreeze, entryId } from '../reading.js';
import type { Situation } from '../situation.js';
import { isInDoubt, stateOf } from '../state.js';
import { isRunning } from '../states.js';
import { type Rule, withReading } from './rule.js';

/** What should be open for review now. A claim outranks the deadline. */
function wantedProposal(page: Situation): { kind: 'freeze' | 'claim'; serves: string } | undefined {
  if (page.claim) return { kind: 'claim', serves: page.claim.id };
  const isDue = isRunning(stateOf(page)) && page.clock && page.clock.deadline <= page.now && !isInDoubt(page);
  return isDue && page.clock ? { kind: 'freeze', serves: page.clock.id } : undefined;
}

export function isWanted(page: Situation): boolean {
  const { proposal, seen } = page;
  return Boolean(
    proposal &&
      !proposal.isWithdrawing &&
      proposal.slug === seen?.slug &&
      proposal.serves === wantedProposal(page)?.serves,
  );
}

/** The branches that are to be closed, and are not known to be. */
export function toClose({ facts }: Situation): string[] {
  return only(facts, 'withdrawing')
    .filter((fact) => !only(after(facts, fact), 'settled').some(({ branch }) => branch === fact.branch))
    .map(({ branch }) => branch);
}

export const proposalIsSettled: Rule = (page, { review, changes, reading, isGone, closed = [] }) => {
  const { proposal, facts } = page;
  if (!reading && !isGone) return undefined;
  const done = toClose(page).find((branch) => closed.includes(branch));
  if (done)
    return { type: 'settled', branch: done, outcome: 'withdrawn', ...(done === proposal?.branch && { changes }) };
  if (!proposal || proposal.isWithdrawing || review?.branch !== proposal.branch || review.status === 'open')
    return undefined;
  const stands = proposal.serves === (page.claim ?? page.clock)?.id;
  const settled = { type: 'settled', branch: proposal.branch, by: review.settledBy } as const;
  if (newest(after(facts, proposal), 'frozen', 'lifted', 'owned') && !stands) return { ...settled, outcome: 'landed' };
  // If the clock or the claim behind the proposal has ended, it counts as withdrawn. Otherwise closing it is a person's
  // no, whatever else has changed.
  if (!stands) return { ...settled, outcome: 'withdrawn', changes };
  // It is merged, but the base branch does not show it. That may be a delay or a revert, so wait for a second read.
  if (review.status === 'merged' && !review.isConfirmed) return undefined;
  const dropped: Draft[] = proposal.kind === 'claim' ? [{ type: 'dropped', why: 'unmerged' }] : [];
  if (review.status === 'closed') return [...dropped, { ...settled, outcome: 'closed', changes }];
  return [...dropped, { ...settled, outcome: 'undone', changes }, { type: 'reverted', undoes: proposal.id }];
};

export const proposalIsObsolete: Rule = (page) => {
  const { proposal } = page;
  return proposal && !proposal.isWithdrawing && !isWanted(page) && { type: 'withdrawing', branch: proposal.branch };
};

export const proposalIsDue = withReading((page, reading, { slug, settings, now }) => {
  const wanted = wantedProposal(page);
  if (!wanted || page.proposal || toClose(page).length > 0) return undefined;
  const blackout = wanted.kind === 'freeze' && blackoutAt(now, settings.clock);
  if (blackout)
    return (
      newest(after(page.facts, page.clock), 'blackout')?.until !== blackout.until && { type: 'blackout', ...blackout }
    );
  if (wanted.kind === 'freeze' && !canPlanFreeze(reading)) return undefined;
  const { lastClaim } = reading.page;
  // A closed pull request is never reopened, so the branch needs a new name. The time keeps it new even if the ledger
  // was lost and the serial starts again.
  const id = Math.floor(newest(page.facts, 'begun')?.at ?? now).toString(36);
  const serial = only(page.facts, 'proposal').length + 1;
  return {
    type: 'proposal',
    ...wanted,
    slug,
    lastClaim: lastClaim && entryId(lastClaim),
    branch: branchName(slug, wanted.kind, `${id}-${serial}`, settings.proposals.branchPrefix),
  };
});
