import { MINUTE } from '../config/duration.js';
import { reviewSummary } from '../wording/review-summary.js';
import { reviewId, scheduleId } from '../workflows/ids.js';
import { type AskingRecord, RECORD_MEMO, type ReviewWorkflow } from '../workflows/messages.js';
import { promptly, type Temporal, unlessMissing } from './connection.js';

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
  const { client, taskQueue } = temporal;
  const query = `WorkflowType IN ('review', 'ownerAnswer', 'invitation') AND TaskQueue = '${taskQueue}' AND ExecutionStatus = 'Completed'`;
  const events: ReviewEvent[] = [];
  const listing = async () => {
    for await (const { type, workflowId, runId, startTime: at, memo } of client.workflow.list({ query })) {
      const record = memo?.[RECORD_MEMO] as AskingRecord | undefined;
      if (record) events.push({ at, event: type === 'invitation' ? type : 'answer', ...record });
      if (workflowId !== reviewId(taskQueue)) continue;
      const report = await client.workflow.getHandle<ReviewWorkflow>(workflowId, runId).result();
      events.push({ at, event: 'review', page: '', by: report.by, text: reviewSummary(report, 0).headline });
      const notes = [
        ...report.confirmed.items.map((it) => ({ ...it, message: `Still here: ${it.message}` })),
        ...report.unverified.items.map((it) => ({ ...it, message: `Not verified: ${it.message}` })),
        ...report.unowned.items.map((it) => ({ ...it, message: `No named owner: ${it.message}` })),
      ];
      events.push(
        ...notes.map(({ page, message }) => ({ at, event: 'review' as const, page, by: report.by, text: message })),
      );
    }
  };
  await promptly(temporal, listing, 2 * MINUTE);
  return events;
}
