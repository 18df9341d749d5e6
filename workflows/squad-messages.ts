import { ApplicationFailure, ParentClosePolicy, startChild, uuid4, workflowInfo } from '@temporalio/workflow';
import { DAY, HOUR } from '../config/duration.js';
import { SQUAD, WORK_REQUESTS } from '../lifecycle/audience.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import { squadMessageId, taskQueueIn } from './ids.js';
import { keepTrying } from './keep-trying.js';
import { activity } from './proxies.js';

/** Leaves a message for the squad with a workflow of its own, so that Slack cannot hold up the caller. */
export async function announce(message: SquadMessage): Promise<void> {
  const workflowId = squadMessageId(taskQueueIn(workflowInfo().workflowId), uuid4());
  await startChild(bulletin, { workflowId, args: [message], parentClosePolicy: ParentClosePolicy.ABANDON });
}

/** Posts one message to the squad. Histories hold the name of this workflow type. */
export async function bulletin(message: SquadMessage): Promise<void> {
  const { workflowId: key, startTime } = workflowInfo();
  const since = startTime.getTime();
  let to = message.to ?? SQUAD;
  const post = (isRepeat: boolean) => activity('Post to the squad').postBulletin({ key, since, to, message, isRepeat });
  await keepTrying(HOUR, post, async ({ reason, needsPerson }) => {
    if (Date.now() > since + 30 * DAY) throw ApplicationFailure.nonRetryable(reason);
    // A refusal proves that nothing was posted there, so the squad's other channel is worth a try.
    if (needsPerson) to = to === SQUAD ? WORK_REQUESTS : SQUAD;
  });
}
