/** Invitations, and owners' answers. Each is a workflow, so it is kept while no worker runs. */

import { randomUUID } from 'node:crypto';
import { WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import { UsageError } from '../config/errors.js';
import type { AnswerResult, Invitation, OwnerAnswer } from '../lifecycle/asking.js';
import type { Person } from '../register/facts.js';
import { parseOwner } from '../register/page/owner.js';
import { answerId, invitationId } from '../workflows/ids.js';
import { FORMAT } from '../workflows/messages.js';
import { promptly, type Temporal } from './connection.js';
import { resultOf } from './jobs.js';

export function invite(temporal: Temporal, invitation: Invitation, id: string = randomUUID()): Promise<AnswerResult> {
  return run(temporal, 'invitation', invitationId(temporal.taskQueue, id), invitation, 'The invitation');
}

export function answer(temporal: Temporal, given: OwnerAnswer, id: string = randomUUID()): Promise<AnswerResult> {
  return run(temporal, 'ownerAnswer', answerId(temporal.taskQueue, id), given, 'The answer');
}

async function run(
  temporal: Temporal,
  type: string,
  workflowId: string,
  input: Invitation | OwnerAnswer,
  what: string,
): Promise<AnswerResult> {
  const options = {
    workflowId,
    taskQueue: temporal.taskQueue,
    args: [input],
    memo: FORMAT,
    workflowIdReusePolicy: 'REJECT_DUPLICATE' as const,
  };
  await promptly(temporal, () => temporal.client.workflow.start(type, options)).catch((error: unknown) => {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  });
  return resultOf(temporal, workflowId, what);
}

/** An email, perhaps with a name as in `Mara Lindqvist (mara@example.com)`. Slack finds people by their email. */
export function reachablePerson(text: string): Person {
  const [person, another] = parseOwner(text).people;
  if (person?.email && !another) return person;
  throw new UsageError(`"${text}" is not one person with an email. Give one such as mara@example.com.`);
}
