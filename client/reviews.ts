import { MINUTE } from '../config/duration.js';
import { reviewForAudit } from '../wording/review-summary.js';
import { reviewId, scheduleId } from '../workflows/ids.js';
import { type AskingRecord, RECORD_MEMO, type ReviewWorkflow } from '../workflows/messages.js';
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

/** A review belongs to no page. */
export type ReviewEvent = {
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
    if (record) return [{ at, event: type === 'invitation' ? type : 'answer', ...record }];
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
