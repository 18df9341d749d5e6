import { NativeConnection, Worker, type WorkerOptions } from '@temporalio/worker';
import type { Activities } from '../activities/index.js';
import { supervised } from '../activities/supervise.js';
import { promptly, type Temporal } from '../client/connection.js';
import { MINUTE } from '../config/duration.js';
import { packageFile } from '../config/package.js';
import { ensureSearchAttributes } from '../temporal-config/namespace.js';

export const WORKFLOW_BUNDLE = { codePath: packageFile('dist/workflow-bundle.js') };

export const TUNING = {
  // A lapse sleeps nearly all the time, and its short history is cheap to replay.
  maxCachedWorkflows: 200,
  // A backlog should wait in Temporal, where a claim can overtake it. GitHub also limits concurrent requests.
  maxConcurrentActivityTaskExecutions: 40,
  maxConcurrentWorkflowTaskExecutions: 8,
  shutdownGraceTime: '20 seconds',
} satisfies Partial<WorkerOptions>;

export interface RunningWorker {
  isPolling(): boolean;
  /** Settles when the worker has stopped, and rejects if it failed. */
  finished: Promise<void>;
  /** Takes no new work, and lets running activities finish. */
  stop(): Promise<void>;
}

export async function startWorker(temporal: Temporal, activities: Activities): Promise<RunningWorker> {
  const { client, destination, taskQueue } = temporal;
  await promptly(temporal, () => ensureSearchAttributes(client, temporal.connection), 2 * MINUTE);
  const { metadata, ...options } = destination.options;
  const connection = await NativeConnection.connect({ ...options, metadata: metadata as Record<string, string> });
  const worker = await Worker.create({
    ...TUNING,
    connection,
    namespace: destination.namespace,
    taskQueue,
    dataConverter: temporal.dataConverter,
    workflowBundle: WORKFLOW_BUNDLE,
    activities: supervised(activities),
  });
  const finished = worker.run().finally(() => connection.close());
  const isPolling = () => worker.getState() === 'RUNNING';
  return {
    isPolling,
    finished,
    stop() {
      if (isPolling()) worker.shutdown();
      return finished;
    },
  };
}
