import { reviewId, scheduleId } from '../workflows/ids.js';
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
