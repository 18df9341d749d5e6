import type { SignalDefinition } from '@temporalio/common';
import { LapseError } from '../config/errors.js';
import type { Deployment } from '../lifecycle/facts.js';
import type { WatcherStatus } from '../lifecycle/status.js';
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
import { promptly, type Temporal, unlessMissing } from './connection.js';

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
    started: (takenOver) => send(startedSignal, takenOver),
    deployed: (report) => send(deploymentSignal, report),
    async status() {
      const run = await promptly(temporal, () => client.workflow.getHandle(workflowId).describe().catch(unlessMissing));
      if (run?.status.name !== 'RUNNING') return undefined;
      return (
        (run.memo?.[WATCHER_MEMO] as WatcherStatus | undefined) ?? { drift: [], driftCount: 0, lost: [], lostCount: 0 }
      );
    },
  };
}

/** A worker ignores what it cannot decrypt, so a command under another key must fail before it is sent. */
export async function requireWorkersKey(temporal: Temporal): Promise<void> {
  const { keys } = (await watcherOf(temporal).status()) ?? {};
  const [ours] = temporal.keyIds;
  if (!ours || !keys || keys.includes(ours)) return;
  throw new LapseError(
    'The worker does not have the first key in LAPSE_PAYLOAD_KEY, so it could not read this command. Use its key.',
  );
}
