import { setTimeout } from 'node:timers/promises';
import type { WorkflowExecutionInfo } from '@temporalio/client';
import { MINUTE } from '../config/duration.js';
import { LapseError } from '../config/errors.js';
import type { Command, Receipt } from '../lifecycle/command-schema.js';
import type { LapseRun, Status } from '../lifecycle/status.js';
import { lapseId, pageIn } from '../workflows/ids.js';
import { FORMAT, type LapseWorkflow, type OffboardingInput, STATUS_MEMO, WAITING_MEMO } from '../workflows/messages.js';
import { promptly, type Temporal, unlessMissing } from './connection.js';

/** A notice that Temporal holds, and the ledger does not yet. */
export interface WaitingNotice {
  runId: string;
  at: number;
  input: OffboardingInput | 'many';
}

/** The lapse workflows of one register. Nothing here needs a worker. */
export interface Lapses {
  /** A page's newest run. Unlike `list`, this is never out of date. */
  describe(page: string): Promise<LapseRun | undefined>;
  /** The newest run of each page, if it has a lapse to show. It may lag by a moment. */
  list(): Promise<LapseRun[]>;
  waitingNotices(): Promise<WaitingNotice[]>;
  /** Once this returns, Temporal holds the command. It starts the page's workflow if none is open. */
  send(page: string, command: Command): Promise<void>;
  /** Waits for a command's answer. It stops waiting if the lapse is blocked, or if `keepWaiting` returns false. */
  receipt(
    page: string,
    id: string,
    keepWaiting: () => Promise<boolean>,
  ): Promise<{ run?: LapseRun; receipt?: Receipt }>;
}

export async function listWorkflows(temporal: Temporal, filter: string): Promise<WorkflowExecutionInfo[]> {
  const query = `TaskQueue = '${temporal.taskQueue}' AND ${filter}`;
  const found: WorkflowExecutionInfo[] = [];
  const listing = async () => {
    for await (const each of temporal.client.workflow.list({ query, pageSize: 200 })) found.push(each);
  };
  await promptly(temporal, listing, 2 * MINUTE);
  // The dev server cannot sort.
  return found.sort((a, b) => b.startTime.getTime() - a.startTime.getTime());
}

export function lapsesOf(temporal: Temporal): Lapses {
  const { client, taskQueue } = temporal;
  const handleOf = (page: string) => client.workflow.getHandle(lapseId(taskQueue, page));

  async function describe(page: string): Promise<LapseRun | undefined> {
    const found = await promptly(temporal, () => handleOf(page).describe().catch(unlessMissing));
    const run = found && runOf(found);
    return run && { ...run, isBusy: Boolean(found.raw.pendingWorkflowTask ?? found.raw.pendingActivities?.length) };
  }

  const everyRun = async () =>
    (await listWorkflows(temporal, "WorkflowType = 'lapse' AND ExecutionStatus != 'ContinuedAsNew'")).flatMap(
      (it) => runOf(it) ?? [],
    );

  return {
    describe,
    list: async () =>
      [...new Map((await everyRun()).reverse().map((run) => [run.page, run])).values()].filter(({ state }) => state),
    async waitingNotices() {
      const running = await listWorkflows(temporal, "WorkflowType = 'offboarding' AND ExecutionStatus = 'Running'");
      return running.reverse().flatMap(({ runId, startTime, memo }) => {
        const input = memo?.[WAITING_MEMO] as WaitingNotice['input'] | undefined;
        return input ? [{ runId, at: startTime.getTime(), input }] : [];
      });
    },
    async send(page, { type: signal, ...payload }) {
      if (
        await promptly(temporal, () =>
          handleOf(page)
            .signal(signal, payload)
            .then(() => true, unlessMissing),
        )
      )
        return;
      // The new run shows the last one's status until it has its own, so that the page never drops out of sight.
      const last = await promptly(temporal, () => handleOf(page).describe().catch(unlessMissing));
      const shown = last?.memo?.[STATUS_MEMO] as Status | undefined;
      const memo = { ...FORMAT, ...(shown && { [STATUS_MEMO]: { ...shown, blocked: undefined, held: undefined } }) };
      await promptly(temporal, () =>
        client.workflow.signalWithStart<LapseWorkflow, [unknown]>('lapse', {
          ...lapseOptions(taskQueue, page),
          memo,
          signal,
          signalArgs: [payload],
        }),
      );
    },
    async receipt(page, id, keepWaiting) {
      for (let pause = 50; ; pause = Math.min(pause * 2, 1000)) {
        const run = await describe(page);
        const receipt = run?.receipts?.find((it) => it.id === id);
        if (receipt || run?.held?.includes(id) || !(await keepWaiting())) return { run, receipt };
        await setTimeout(pause);
      }
    },
  };
}

export function lapseOptions(taskQueue: string, page: string) {
  return {
    workflowId: lapseId(taskQueue, page),
    taskQueue,
    staticSummary: `Ownership of \`${page.replaceAll('`', "'").slice(0, 150)}\``,
  };
}

/** A run of an earlier format shows nothing. A worker replaces it when it starts. */
function runOf({
  workflowId,
  status,
  memo = {},
}: Pick<WorkflowExecutionInfo, 'workflowId' | 'status' | 'memo'>): LapseRun | undefined {
  if (!('format' in memo)) return undefined;
  const page = pageIn(workflowId);
  if (Number(memo.format) > FORMAT.format)
    throw new LapseError(`The lapse of ${page} was written by a newer lapse. Upgrade this one.`);
  const shown = (memo[STATUS_MEMO] as Status | undefined) ?? blankStatus(page);
  const { name } = status;
  const stopped = ['RUNNING', 'COMPLETED', 'CONTINUED_AS_NEW'].includes(name)
    ? undefined
    : name.toLowerCase().replace('_', ' ');
  return { ...shown, page, state: shown.view.state, workflowId, stopped, isRunning: name === 'RUNNING' };
}

function blankStatus(page: string): Status {
  const lists = { leavers: [], surviving: [], frozenScopes: [], deployed: [], lateIn: [], drift: [] };
  return {
    view: { page, ...lists, waitingFor: { staying: [] }, rosterDiffers: false, reachesCounterpart: false },
    timeline: [],
    fingerprint: '',
    asOf: 0,
  };
}
