import { MINUTE } from '../config/duration.js';
import type { ReviewStatus } from '../lifecycle/asking.js';
import { reviewForAudit } from '../wording/review-summary.js';
import { askingId, reviewId, scheduleId } from '../workflows/ids.js';
import { type AskingRecord, RECORD_MEMO, REVIEW_MEMO, type ReviewWorkflow } from '../workflows/messages.js';
import { promptly, type Temporal, unlessMissing } from './connection.js';
import { listWorkflows } from './lapses.js';
import { inParallel } from './parallel.js';

export interface ReviewTimes {
  last?: Date;
  runningSince?: Date;
  /** Missing when the schedule is paused or does not exist. */
  next?: Date;
}

export async function reviewTimes(temporal: Temporal): Promise<ReviewTimes> {
  const { client, taskQueue } = temporal;
  const [run, schedule] = await promptly(temporal, () =>
    Promise.all([
      client.workflow.getHandle(reviewId(taskQueue)).describe().catch(unlessMissing),
      client.schedule.getHandle(scheduleId(taskQueue)).describe().catch(unlessMissing),
    ]),
  );
  const { recentActions = [], runningActions = [], nextActionTimes = [] } = schedule?.info ?? {};
  // The schedule remembers its runs long after the namespace has dropped their histories.
  const scheduled = recentActions.map(({ takenAt }) => takenAt);
  const scheduledSince = runningActions.length > 0 ? scheduled.pop() : undefined;
  return {
    last: run?.status.name === 'COMPLETED' ? run.closeTime : scheduled.at(-1),
    runningSince: run?.status.name === 'RUNNING' ? run.startTime : scheduledSince,
    next: schedule?.state.paused ? undefined : nextActionTimes[0],
  };
}

export type LastReview = ReviewStatus & { isOpen: boolean };

/** The owners' answers to the newest review that asked them, while Temporal holds it. Needs no worker. */
export async function lastReview(temporal: Temporal): Promise<LastReview | undefined> {
  const handle = temporal.client.workflow.getHandle(askingId(temporal.taskQueue));
  const run = await promptly(temporal, () => handle.describe().catch(unlessMissing));
  const status = run?.memo?.[REVIEW_MEMO] as ReviewStatus | undefined;
  return status && { ...status, isOpen: run?.status.name === 'RUNNING' };
}

/** A review belongs to no page. */
export type ReviewEvent = {
  /** The id of the fact that says the same, if there is one. */
  id?: string;
  at: Date;
  event: 'review' | 'answer' | 'invitation';
  page: string;
  by?: string;
  text: string;
};

/** The reviews, answers and invitations that Temporal still holds. */
export async function reviewEvents(temporal: Temporal): Promise<ReviewEvent[]> {
  const filter = "WorkflowType IN ('review', 'ownerAnswer', 'invitation') AND ExecutionStatus = 'Completed'";
  const events = await inParallel(await listWorkflows(temporal, filter), async (run): Promise<ReviewEvent[]> => {
    const { type, workflowId, runId, startTime: at, memo } = run;
    const record = memo?.[RECORD_MEMO] as AskingRecord | undefined;
    if (record && type === 'invitation') return [{ id: workflowId, at, event: type, ...record }];
    if (record) return [{ id: runId, at, event: 'answer', ...record }];
    if (workflowId !== reviewId(temporal.taskQueue)) return [];
    const handle = temporal.client.workflow.getHandle<ReviewWorkflow>(workflowId, runId);
    const report = await promptly(temporal, () => handle.result(), MINUTE);
    return reviewForAudit(report).map(({ page, message }) => ({
      at,
      event: 'review',
      page,
      by: report.by,
      text: message,
    }));
  });
  return events.flat();
}
