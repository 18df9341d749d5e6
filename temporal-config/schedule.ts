import { createHash } from 'node:crypto';
import { type Client, isGrpcServiceError, ScheduleAlreadyRunning, type ScheduleOptions } from '@temporalio/client';
import { UsageError } from '../config/errors.js';
import type { Settings } from '../config/schema.js';
import { INVALID_ARGUMENT } from './namespace.js';

function reviewSchedule(taskQueue: string, { cron, timezone }: Settings['review']) {
  return {
    spec: { cronExpressions: [cron], timezone },
    action: {
      type: 'startWorkflow',
      workflowType: 'scheduledReview',
      // The hash shows later whether the settings have changed. Temporal does not give a cron back as it was written.
      workflowId: `${taskQueue}/scheduled-review-${createHash('sha256').update(`${cron} ${timezone}`).digest('hex').slice(0, 8)}`,
      taskQueue,
    },
    // A review that an outage made late is still wanted, but never two at once.
    policies: { overlap: 'BUFFER_ONE', catchupWindow: '365 days' },
  } satisfies Omit<ScheduleOptions, 'scheduleId'>;
}

/** Creates the review's Schedule, or brings it in step with the settings. One that a person has paused stays paused, with their note. */
export async function ensureSchedule(
  client: Client,
  { scheduleId, taskQueue }: { scheduleId: string; taskQueue: string },
  review: Settings['review'],
): Promise<void> {
  const wanted = reviewSchedule(taskQueue, review);
  const note = `Review at "${review.cron}" ${review.timezone}`;
  try {
    await client.schedule.create({ scheduleId, ...wanted, state: { note } }).catch(async (error: unknown) => {
      if (!(error instanceof ScheduleAlreadyRunning)) throw error;
      const handle = client.schedule.getHandle(scheduleId);
      // An update drops runs that an outage has left to catch up, so it is made only when the settings have changed.
      const { state, action } = await handle.describe();
      if (action.workflowId === wanted.action.workflowId || state.note === note) return;
      await handle.update(({ state }) => ({ ...wanted, state: state.paused ? state : { ...state, note } }));
    });
  } catch (error) {
    const cause = error instanceof Error && isGrpcServiceError(error.cause) ? error.cause : undefined;
    if (error instanceof TypeError || cause?.code === INVALID_ARGUMENT) {
      throw new UsageError(
        `Temporal refused review.cron "${review.cron}". Give five fields, as in "0 9 1 1,4,7,10 *".`,
      );
    }
    throw error;
  }
}
