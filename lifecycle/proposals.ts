/** The steps that write to the repository. Each is safe to repeat. */

import { describeScopes } from '../register/collections.js';
import { branchName } from './branches.js';
import type { Command } from './command-schema.js';
import type { Lapse, Proposal } from './lapse.js';
import { post, record, tellSquad, tellThreads, WORK_REQUESTS } from './outbox.js';
import type { PageState } from './page-state.js';
import type { Ports } from './ports.js';
import { openLapse, pageFacts, stateOf, wantedProposal } from './state.js';
import { transition } from './transitions.js';

/** Opens the proposal that the lapse wants, or plans an open one again if its files have changed. */
export async function propose(pageState: PageState, ports: Ports): Promise<void> {
  const { lapse, seen, page } = pageState;
  const wanted = lapse && wantedProposal(lapse, ports.now);
  if (!lapse || !seen || !wanted || !pageFacts(pageState)) return;

  if (wanted.type === 'freeze' && lapse.blackout && !lapse.proposal) return;
  lapse.proposal ??= { ...wanted, branch: branchName(page, wanted.type, lapse, seen.branchPrefix) };
  const { proposal } = lapse;
  const plannedFor = `${seen.digest}${proposal.conflicts ? ' conflicts' : ''}`;
  if (proposal.plannedFor === plannedFor || proposal.unconfirmed) return;

  const made = await ports.propose({ page, commit: seen.commit, lapse, proposal });
  const { now } = ports;
  const link = { branch: proposal.branch, url: made.url };
  const isNew = !proposal.opened;
  proposal.plannedFor = plannedFor;
  proposal.opened = { nudgedAt: now, ...proposal.opened, number: made.number, plan: made.plan, scopes: made.scopes };
  lapse.link = link;

  if (isNew) {
    const event = { at: now, type: 'proposed', text: announcement(proposal, made.partial), link } as const;
    tellThreads(pageState, event);
    post(pageState, WORK_REQUESTS, event);
  } else if (made.pushed) {
    const text = 'The base branch changed, so the proposal has a fresh commit. It needs reviewing again.';
    tellSquad(pageState, { at: now, type: 'refreshed', text, link });
  }
  const { warning } = made;
  if (warning && pageState.timeline.findLast(({ type }) => type === 'warning')?.text !== warning) {
    tellSquad(pageState, { at: now, type: 'warning', text: warning, link });
  }
}

function announcement({ type, opened }: Proposal, partial: boolean): string {
  const scopes = describeScopes(opened?.scopes ?? []);
  if (type === 'claim') {
    const caveat = partial ? ' It cannot restore every scope, and names those that a person must put back.' : '';
    return `The change that records the new owner${scopes && ` and restores ${scopes}`} is open for review.${caveat}`;
  }
  const effect = scopes ? `removes ${scopes}` : 'records the lapse, with no scope to remove,';
  const caveat = partial ? ' It is partial: it names possible writes that stay.' : '';
  return `Nobody claimed the page in time. A change that ${effect} is open for review.${caveat} A claim still stops it.`;
}

/** Closes first and reads after, so that a merge in between is seen. */
export async function withdraw(
  pageState: PageState,
  lapse: Lapse,
  ports: Ports,
  read: () => Promise<unknown>,
): Promise<void> {
  const { proposal } = lapse;
  if (!proposal) return;
  proposal.withdrawing = true;
  const why = pageFacts(pageState)
    ? `the lapse is now ${stateOf(lapse, ports.now)}`
    : 'the page is gone, renamed or exempt';
  const closed = await ports.withdraw({ branch: proposal.branch, why });
  if (closed && !proposal.landed) {
    record(pageState, {
      at: ports.now,
      type: 'withdrawn',
      text: `Closed the ${proposal.type}: ${why}.`,
      link: lapse.link,
    });
    lapse.link = undefined;
  }
  await read();
  lapse.proposal = undefined;
  if (pageState.lapse) pageState.lapse.proposal = undefined;
}

/** Passes the lapse, and every command that waits, to the workflow of the page's new name. */
export async function handOver(pageState: PageState, to: string, ports: Ports): Promise<void> {
  const lapse = openLapse(pageState);
  const commands: Command[] = [...pageState.held];
  if (lapse) {
    // Opening messages that are still queued here would give the new workflow no thread to reply in.
    const threads = Object.fromEntries(Object.entries(lapse.threads).filter(([, thread]) => thread));
    const renames = (lapse.renames ?? 0) + 1;
    const id = `${lapse.id}-rename-${renames}`;
    commands.unshift({ type: 'adopt', id, by: 'lapse', from: pageState.page, lapse: { ...lapse, threads, renames } });
  }
  if (commands.length > 0) await ports.forward({ page: to, acts: commands });

  const message = `The page is now called ${to}, and its lapse goes on under that name.`;
  for (const { id } of pageState.held.splice(0)) if (id) pageState.receipts.push({ id, result: 'accepted', message });
  if (!lapse) return;
  transition(lapse, 'pageGone', ports.now);
  lapse.renamedTo = to;
  pageState.outbox = [];
  record(pageState, { at: ports.now, type: 'renamed', text: message });
}

/** A freeze that a person reopened, or that a lost lapse left, must not outlive a cancel or a claim. */
export async function closeStrayProposals(pageState: PageState, branches: string[], ports: Ports): Promise<void> {
  const { lapse } = pageState;
  const isStopped = lapse?.claim ?? (!lapse?.clock || lapse.outcome);
  for (const branch of isStopped ? branches : []) {
    if (branch === lapse?.proposal?.branch) continue;
    const why = 'the page has been claimed, or its lapse cancelled';
    if (await ports.withdraw({ branch, why }))
      record(pageState, { at: ports.now, type: 'withdrawn', text: `Closed ${branch}: ${why}.` });
  }
}
