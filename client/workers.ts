import { setTimeout } from 'node:timers/promises';
import { SECOND } from '../config/duration.js';
import { taskQueueOf } from '../workflows/ids.js';
import { promptly, type Temporal } from './connection.js';

export const START_A_WORKER = 'Start one with `lapse worker` or `lapse dev`.';

/** A poll lasts a minute. The server goes on listing a dead worker for several more. */
const POLL_IS_FRESH = 90 * SECOND;

const QUERY_TIMEOUT = 3 * SECOND;

/** A backlog this long means real load. A few commands that wait just after a crash stay below it. */
const LONG_BACKLOG = 10;

const QUEUES = { workflows: 1, activities: 2 } as const;

interface QueueSigns {
  lastPoll: number;
  /** Tasks are piling up, and some were taken within the last half minute. */
  isWorkedOff: boolean;
}

async function signsOf(temporal: Temporal, name: string, taskQueueType: 1 | 2): Promise<QueueSigns> {
  const { workflowService, options } = temporal.client;
  const { pollers, stats } = await promptly(temporal, () =>
    workflowService.describeTaskQueue({
      namespace: options.namespace,
      taskQueue: { name },
      taskQueueType,
      reportStats: true,
    }),
  );
  const polls = pollers.map(({ lastAccessTime: at }) => Number(at?.seconds ?? 0) * SECOND + (at?.nanos ?? 0) / 1e6);
  return {
    lastPoll: Math.max(0, ...polls),
    isWorkedOff: Number(stats?.approximateBacklogCount) >= LONG_BACKLOG && Number(stats?.tasksDispatchRate) > 0,
  };
}

/** A worker that is full of one kind of task stops asking for that kind, so both queues count. */
export async function hasPoller(temporal: Temporal, name = temporal.taskQueue): Promise<boolean> {
  for (const type of Object.values(QUEUES)) {
    const { lastPoll, isWorkedOff } = await signsOf(temporal, name, type);
    if (isWorkedOff || lastPoll > Date.now() - POLL_IS_FRESH) return true;
  }
  return false;
}

/**
 * Just after a crash, `hasPoller` still says yes. This also queries a workflow, which only a live worker can answer. A
 * worker that is too busy to answer counts as live if it is still taking tasks.
 */
export async function hasLiveWorker(temporal: Temporal, workflowId?: string): Promise<boolean> {
  if (!(await hasPoller(temporal))) return false;
  if (!workflowId) return true;
  const signs = () => Promise.all(Object.values(QUEUES).map((type) => signsOf(temporal, temporal.taskQueue, type)));
  const before = await signs();
  const until = Date.now() + QUERY_TIMEOUT;
  const ask = () => temporal.client.workflow.getHandle(workflowId).query('__temporal_workflow_metadata');
  if (
    await promptly(temporal, ask, QUERY_TIMEOUT).then(
      () => true,
      () => false,
    )
  )
    return true;
  // The query fails at once if the workflow has not yet run. Wait the full time anyway, to give a worker time to poll.
  await setTimeout(Math.max(until - Date.now(), 0));
  return (await signs()).some(
    ({ lastPoll, isWorkedOff }, index) => isWorkedOff || lastPoll > (before[index]?.lastPoll ?? 0),
  );
}

/**
 * Returns a check of whether to go on waiting for a worker. A worker that is still starting gets five seconds to
 * appear.
 */
export function whileWorkerMayAnswer(temporal: Temporal, patience: number): () => Promise<boolean> {
  const since = Date.now();
  return async () => {
    const waited = Date.now() - since;
    return waited < 5 * SECOND || (waited < patience && (await hasPoller(temporal)));
  };
}

/**
 * Other registers in the namespace that have open lapses and no worker. That is how this register's clocks would look
 * after its name changed.
 */
export async function unattendedRegisters(temporal: Temporal): Promise<string[]> {
  const { workflowService, options } = temporal.client;
  const seen = [temporal.taskQueue];
  const names: string[] = [];
  for (;;) {
    const query = `WorkflowType = 'lapse' AND ExecutionStatus = 'Running' AND TaskQueue NOT IN (${seen.map((it) => JSON.stringify(it))})`;
    const { executions } = await promptly(temporal, () =>
      workflowService.listWorkflowExecutions({ namespace: options.namespace, query, pageSize: 1 }),
    );
    const queue = executions[0]?.taskQueue;
    if (!queue) return names;
    seen.push(queue);
    if (!(await hasPoller(temporal, queue))) names.push(queue.slice(taskQueueOf('').length));
  }
}

export function describeUnattended(names: string[]): string {
  return `Open lapses with no worker are filed under ${names.join(', ')}. If that was this register before its repository, branch or directory changed, set name to it.`;
}
