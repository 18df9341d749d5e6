import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import { executeChild, ParentClosePolicy, sleep, startChild, uuid4, workflowInfo } from '@temporalio/workflow';
import { capped, type Notice, type ReviewReport } from '../lifecycle/reports.js';
import { reviewPost } from '../wording/review-summary.js';
import { askOwners } from './ask-owners.js';
import { dispatch } from './dispatch.js';
import { askingId, reviewId, taskQueueIn } from './ids.js';
import { FORMAT, type RunOptions } from './messages.js';
import { activity } from './proxies.js';
import { retrying } from './retry.js';
import { announce } from './squad-messages.js';

const SLICE = 500;

/** Asks the directories about every named owner, starts a clock where one has left, and reports the rest. */
export async function review(options: RunOptions): Promise<ReviewReport> {
  const step = retrying('The register review', options.dryRun);
  const { runId } = workflowInfo();
  const { commit, eligible, ask, surveyed, lapsing, staying, ...overview } = await step('Reading the register', () =>
    activity('Read and check the register', '1 hour').overview(),
  );

  // Somebody who owns several pages gets one notice.
  const notices = new Map<string, Notice>();
  const none = capped<never>([]);
  let found: Pick<ReviewReport, 'confirmed' | 'unverified' | 'exempt' | 'failures'> = {
    confirmed: none,
    unverified: none,
    exempt: none,
    failures: [],
  };
  for (let from = 0; from < surveyed; from += SLICE) {
    const slice = await step(`Asking the directories (${from} of ${surveyed} pages)`, () =>
      activity('Ask the directories', '1 hour').survey({
        runId,
        commit,
        from,
        size: SLICE,
        lapsing,
        staying,
      }),
    );
    for (const notice of slice.notices) notices.set(JSON.stringify(notice.person), notice);
    found = {
      confirmed: capped(slice.confirmed, found.confirmed),
      unverified: capped(slice.unverified, found.unverified),
      exempt: capped(slice.exempt, found.exempt),
      failures: slice.failures.length > 0 ? slice.failures : found.failures,
    };
  }

  const report: ReviewReport = {
    ...(await dispatch(step, { ...options, feed: 'review', notices: [...notices.values()] })),
    by: options.by,
    ...overview,
    ...found,
  };
  if (ask && !options.dryRun && !report.withheld) report.askingUntil = await startAsking(ask);
  if (!options.dryRun) await announce(reviewPost(report));
  return report;
}

/** The review does not wait for the answers. While an earlier one is still asking, nobody is asked again. */
async function startAsking(duration: number): Promise<string | undefined> {
  const asking = { id: uuid4().slice(0, 8), startedAt: Date.now(), until: Date.now() + duration, answers: [] };
  const workflowId = askingId(taskQueueIn(workflowInfo().workflowId));
  try {
    await startChild(askOwners, { workflowId, args: [asking], parentClosePolicy: ParentClosePolicy.ABANDON });
    return new Date(asking.until).toISOString();
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return undefined;
    throw error;
  }
}

/**
 * What the Schedule starts. All reviews but dry runs share one workflow id, so if a person's review is running, this
 * waits for it to end.
 */
export async function scheduledReview(): Promise<void> {
  for (;;) {
    try {
      await executeChild(review, {
        workflowId: reviewId(taskQueueIn(workflowInfo().workflowId)),
        args: [{ by: 'the schedule' }],
        memo: FORMAT,
      });
      return;
    } catch (error) {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
      await sleep('1 hour', { summary: 'Wait for the running review' });
    }
  }
}
