import { setTimeout } from 'node:timers/promises';
import type { SignalDefinition } from '@temporalio/common';
import { SECOND } from '../config/duration.js';
import { LapseError } from '../config/errors.js';
import type { Config } from '../config/schema.js';
import type { Deployment } from '../lifecycle/facts.js';
import { NOTHING_SEEN, type WatcherStatus } from '../lifecycle/status.js';
import { watcherId } from '../workflows/ids.js';
import {
  deploymentSignal,
  FORMAT,
  lookSignal,
  saveSignal,
  startedSignal,
  WATCHER_MEMO,
  type WatcherState,
  type WatcherWorkflow,
} from '../workflows/messages.js';
import { connect, promptly, type Temporal, unlessMissing } from './connection.js';
import { whileWorkerMayAnswer } from './workers.js';

/** The register's watcher. Each signal starts it if it is not running. */
export interface Watcher {
  /** Needs no worker. Undefined unless the watcher is running. */
  status(): Promise<WatcherStatus | undefined>;
  look(): Promise<void>;
  save(): Promise<void>;
  started(takenOver: Partial<WatcherState>): Promise<void>;
  deployed(report: Omit<Deployment, 'at'>): Promise<void>;
}

export function watcherOf(temporal: Temporal): Watcher {
  const { client, taskQueue } = temporal;
  const workflowId = watcherId(taskQueue);

  async function send<Args extends unknown[]>(
    { name: signal }: SignalDefinition<Args>,
    ...signalArgs: Args
  ): Promise<void> {
    const options = { workflowId, taskQueue, memo: FORMAT, signal, signalArgs, staticSummary: 'Watches the register' };
    await promptly(temporal, () => client.workflow.signalWithStart<WatcherWorkflow, unknown[]>('watcher', options));
  }

  return {
    look: () => send(lookSignal),
    save: () => send(saveSignal),
    started: (takenOver) => send(startedSignal, { ...takenOver, keys: temporal.keyIds }),
    deployed: (report) => send(deploymentSignal, report),
    status: async () => (await describeWatcher(temporal))?.status,
  };
}

/**
 * Wakes the watcher, so that the squad hears of a restore now and not at the next poll. A restore must work without
 * Temporal, so any failure here is ignored.
 */
export async function wakeIfReachable(config: Config): Promise<void> {
  const temporal = await connect(config, undefined, { timeout: 2 * SECOND }).catch(() => undefined);
  if (!temporal) return;
  // A plain signal, since this may be some other project's server, where no watcher must start.
  const watcher = temporal.client.workflow.getHandle(watcherId(temporal.taskQueue));
  await promptly(temporal, () => watcher.signal(lookSignal), 2 * SECOND).catch(() => {});
  await temporal.connection.close();
}

async function describeWatcher(temporal: Temporal): Promise<{ status: WatcherStatus; hasUnread: boolean } | undefined> {
  const handle = temporal.client.workflow.getHandle(watcherId(temporal.taskQueue));
  const run = await promptly(temporal, () => handle.describe().catch(unlessMissing));
  if (run?.status.name !== 'RUNNING') return undefined;
  const status = (run.memo?.[WATCHER_MEMO] ?? NOTHING_SEEN) as WatcherStatus;
  return { status, hasUnread: Boolean(run.raw.pendingWorkflowTask) };
}

/** A worker ignores what it cannot decrypt, so a command under another key must fail before it is sent. */
export async function requireWorkersKey(temporal: Temporal): Promise<void> {
  const [ours] = temporal.keyIds;
  const mayAnswer = whileWorkerMayAnswer(temporal, 15 * SECOND);
  for (;;) {
    const watcher = await describeWatcher(temporal);
    if (!ours || !watcher?.status.keys || watcher.status.keys.includes(ours)) return;
    // A worker that has just started may have sent a new list.
    if (!watcher.hasUnread || !(await mayAnswer())) break;
    await setTimeout(100);
  }
  throw new LapseError(
    'The worker does not have the first key in LAPSE_PAYLOAD_KEY, so it could not read this command. Use its key.',
  );
}
