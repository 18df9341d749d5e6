/** Invitations, and owners' answers. Each is a workflow, so it is kept while no worker runs. */

import { randomUUID } from 'node:crypto';
import { UsageError } from '../config/errors.js';
import type { AnswerResult, Invitation, OwnerAnswer } from '../lifecycle/asking.js';
import type { Person } from '../register/facts.js';
import { parseOwner } from '../register/page/owner.js';
import { describeRunningClock, sentences } from '../wording/sentences.js';
import { answerId, askingId, invitationId } from '../workflows/ids.js';
import { answerSignal } from '../workflows/messages.js';
import { promptly, type Temporal, unlessMissing } from './connection.js';
import { resultOf, startJob } from './jobs.js';
import { lapsesOf } from './lapses.js';

/** Sending one again with the same id gives the first result. */
const ONCE = { workflowIdReusePolicy: 'REJECT_DUPLICATE' } as const;

export async function invite(temporal: Temporal, given: Invitation, id: string = randomUUID()): Promise<AnswerResult> {
  const workflowId = invitationId(temporal.taskQueue, id);
  await startJob(temporal, 'invitation', { ...ONCE, workflowId, args: [given] });
  return withClock(temporal, given.page, await resultOf(temporal, workflowId, 'The invitation'));
}

export async function answer(temporal: Temporal, given: OwnerAnswer, id: string = randomUUID()): Promise<AnswerResult> {
  const workflowId = answerId(temporal.taskQueue, id);
  await startJob(temporal, 'ownerAnswer', { ...ONCE, workflowId, args: [given] });
  return withClock(temporal, given.page, await resultOf(temporal, workflowId, 'The answer'));
}

/** Tells the review that a handover was declined. Returns whether one is asking, and so will list that in its outcome. */
export async function reportDeclined(temporal: Temporal, handover: OwnerAnswer): Promise<boolean> {
  const asking = temporal.client.workflow.getHandle(askingId(temporal.taskQueue));
  const signal = () => asking.signal(answerSignal, { ...handover, isDeclined: true }).then(() => true, unlessMissing);
  return (await promptly(temporal, signal)) ?? false;
}

/**
 * Adds to the reply that the page's clock is still running. People may assume that an invitation or an answer stops it.
 */
async function withClock(temporal: Temporal, page: string, outcome: AnswerResult): Promise<AnswerResult> {
  const run = await lapsesOf(temporal).describe(page);
  return { ...outcome, message: sentences(outcome.message, run && describeRunningClock(run.view)) };
}

/** An email, perhaps with a name as in `Mara Lindqvist (mara@example.com)`. Slack finds people by their email. */
export function reachablePerson(text: string): Person {
  const [person, another] = parseOwner(text).people;
  if (person?.email && !another) return person;
  throw new UsageError(`"${text}" is not one person with an email. Give one such as mara@example.com.`);
}
