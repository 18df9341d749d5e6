/** Starts the offboarding and review workflows, and waits for their reports. */

import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import {
  WorkflowExecutionAlreadyStartedError,
  WorkflowFailedError,
  type WorkflowStartOptions,
} from '@temporalio/client';
import { MINUTE, SECOND } from '../config/duration.js';
import { LapseError, messageOf, UsageError } from '../config/errors.js';
import { toInstant } from '../config/instant.js';
import { bytesOf } from '../config/size.js';
import { withholdMassLapse } from '../lifecycle/mass-lapse.js';
import type { BatchReport, Notice } from '../lifecycle/reports.js';
import { joinReports, type OffboardingReport, type ReviewReport } from '../lifecycle/reports.js';
import { offboardingId, reviewId, undoId } from '../workflows/ids.js';
import type { UndoInput } from '../workflows/messages.js';
import {
  FORMAT,
  type OffboardingInput,
  PROGRESS_MEMO,
  type Progress,
  type RunOptions,
  WAITING_MEMO,
} from '../workflows/messages.js';
import { promptly, type Temporal } from './connection.js';
import { hasLiveWorker, hasPoller, START_A_WORKER, whileWorkerMayAnswer } from './workers.js';

export interface JobOptions extends RunOptions {
  /** The leavers are the rows of a file, so the guard against mass lapses applies even to one. */
  fromFile?: boolean;
  onProgress?: (doing: string) => void;
}

/** Temporal holds the request and will act on it, but there is no result to show yet. */
export class NotYetDone extends LapseError {
  override readonly name = 'NotYetDone';
}

/** Keeps a workflow's input, and its activities' inputs, far below Temporal's 2 MB. */
const NOTICES_PER_WORKFLOW = 1000;

/** How long a command waits for a busy worker to begin its job. The job itself stays queued. */
const LONGEST_QUEUING = 5 * MINUTE;

/** Says whether it started, which it does not if a workflow has that id already. */
export async function startJob(
  temporal: Temporal,
  type: string,
  options: Omit<WorkflowStartOptions, 'taskQueue'>,
  timeout?: number,
): Promise<boolean> {
  const { client, taskQueue } = temporal;
  try {
    await promptly(temporal, () => client.workflow.start(type, { taskQueue, memo: FORMAT, ...options }), timeout);
    return true;
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
    throw error;
  }
}

/** Returns once Temporal holds the notices. A second call with the same key does nothing. */
export async function submit(
  temporal: Temporal,
  input: OffboardingInput,
  key: string,
  timeout?: number,
): Promise<string> {
  const workflowId = offboardingId(temporal.taskQueue, key);
  await startJob(temporal, 'offboarding', { workflowId, ...offboardingOptions(input) }, timeout);
  return workflowId;
}

export function offboardingOptions(input: OffboardingInput): Partial<WorkflowStartOptions> {
  const isOne = input.notices.length === 1 && input.feed !== 'file' && bytesOf(input) < 10_000;
  return {
    args: [input],
    memo: { ...FORMAT, [WAITING_MEMO]: input.dryRun ? null : isOne ? input : 'many' },
    // A lower priority than the lapses have, so that a flood of notices never holds up a claim.
    priority: { priorityKey: 4 },
    workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY',
  };
}

export async function offboard(temporal: Temporal, notices: Notice[], options: JobOptions): Promise<OffboardingReport> {
  const { onProgress, fromFile, ...others } = options;
  const run = { ...others, feed: fromFile ? 'file' : 'notice' } as const;
  const parts = Array.from({ length: Math.max(1, Math.ceil(notices.length / NOTICES_PER_WORKFLOW)) }, (_, part) =>
    notices.slice(part * NOTICES_PER_WORKFLOW, (part + 1) * NOTICES_PER_WORKFLOW),
  );
  async function runAll(overrides: Partial<OffboardingInput>): Promise<OffboardingReport> {
    const settings = { ...run, ...overrides };
    const ids: string[] = [];
    for (const part of parts) ids.push(await submit(temporal, { ...settings, notices: part }, randomUUID()));
    const reports: OffboardingReport[] = [];
    for (const id of ids)
      reports.push(await resultOf(temporal, id, settings.dryRun ? undefined : 'The notice', onProgress));
    return joinReports(reports);
  }

  if (parts.length === 1 || run.confirm) return runAll({});
  // No one workflow sees the whole list, so the guard against mass lapses is applied here.
  const forecast = await runAll({ dryRun: true, confirm: true });
  const withheld = withholdMassLapse(forecast);
  if (withheld && !run.dryRun) await runAll({ dryRun: true, isWithheld: true });
  if (withheld) return { ...withheld, dryRun: run.dryRun ?? false };
  return run.dryRun ? forecast : runAll({ confirm: true });
}

export async function runReview(temporal: Temporal, { onProgress, ...options }: JobOptions): Promise<ReviewReport> {
  const { taskQueue } = temporal;
  const workflowId = options.dryRun ? `${reviewId(taskQueue)}-dry-run/${randomUUID()}` : reviewId(taskQueue);
  if (!(await startJob(temporal, 'review', { workflowId, args: [options] }))) {
    if (options.confirm) throw new LapseError('A review is already running. Run this again when it has reported.');
    onProgress?.('A review is already running: waiting for its report');
  }
  return resultOf(temporal, workflowId, options.dryRun ? undefined : 'The review', onProgress);
}

export async function cancelSince(
  temporal: Temporal,
  time: string,
  { by, reason, dryRun }: RunOptions & { reason: string },
): Promise<BatchReport> {
  const since = toInstant(time);
  if (since > Date.now() + MINUTE) throw new UsageError(`${time} is in the future.`);
  if (!reason?.trim()) throw new UsageError('The reason is missing or empty.');
  const workflowId = undoId(temporal.taskQueue, randomUUID());
  const input: UndoInput = { since, by, reason: reason.trim().slice(0, 1000), dryRun };
  // The highest priority, so that it does not queue behind the flood of notices that it is there to undo.
  await startJob(temporal, 'undo', { workflowId, args: [input], priority: { priorityKey: 1 } });
  return resultOf(temporal, workflowId, dryRun ? undefined : 'The cancel');
}

/**
 * Waits for a job's report, and gives up if the job is blocked or has no worker. `kept` is how the message then names
 * the request that is still stored, such as "The notice".
 */
export async function resultOf<Report>(
  temporal: Temporal,
  workflowId: string,
  kept: string | undefined,
  onProgress?: JobOptions['onProgress'],
): Promise<Report> {
  const handle = temporal.client.workflow.getHandle(workflowId);
  const since = Date.now();
  let mayBePickedUp = whileWorkerMayAnswer(temporal, 20 * SECOND);
  const giveUp = (why: string, when: string) =>
    kept ? new NotYetDone(`${why} ${kept} is stored, and goes ahead ${when}.`) : new LapseError(why);
  let shown: string | undefined;
  for (let pause = 50; ; pause = Math.min(pause * 2, 500)) {
    const { status, memo } = await promptly(temporal, () => handle.describe());
    if (status.name !== 'RUNNING') break;
    const progress = memo?.[PROGRESS_MEMO] as Progress | undefined;
    if (progress?.blocked) throw giveUp(progress.blocked, 'once that is mended');
    if (!(await (progress ? hasPoller(temporal) : mayBePickedUp()))) {
      if (!(await hasLiveWorker(temporal, workflowId)))
        throw giveUp(`No worker is running for this register. ${START_A_WORKER}`, 'then');
      if (Date.now() - since > LONGEST_QUEUING) throw giveUp('The worker is busy.', 'in its turn');
      mayBePickedUp = whileWorkerMayAnswer(temporal, 20 * SECOND);
    }
    if (progress && progress.doing !== shown) onProgress?.(progress.doing);
    shown = progress?.doing;
    await setTimeout(pause);
  }
  return promptly(temporal, () => handle.result()).catch((error: unknown) => {
    throw error instanceof WorkflowFailedError ? new LapseError(messageOf(error.cause ?? error)) : error;
  });
}
