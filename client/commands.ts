import { randomUUID } from 'node:crypto';
import { SECOND } from '../config/duration.js';
import { UsageError } from '../config/errors.js';
import { type Command, parseCommand, type Receipt } from '../lifecycle/command-schema.js';
import { type LapseStatus, toStatus, withDrift } from '../wording/status-row.js';
import type { Temporal } from './connection.js';
import { NotYetDone } from './jobs.js';
import { lapsesOf } from './lapses.js';
import { requireWorkersKey, watcherOf } from './watcher.js';
import { hasLiveWorker, START_A_WORKER, whileWorkerMayAnswer } from './workers.js';

export interface ActResult extends Omit<Receipt, 'id'> {
  /** The page's lapse after the command, if it has one. */
  status: LapseStatus | null;
}

/**
 * Sends a command as a signal, so that it counts from now even if no worker is running, and waits for its receipt.
 * Throws `NotYetDone` if none comes.
 */
export async function perform(temporal: Temporal, page: string, command: Command): Promise<ActResult> {
  const parsed = parseCommand(command.type, command);
  if ('malformed' in parsed) throw new UsageError(`The ${parsed.malformed.join(' and the ')} is missing or empty.`);
  const lapses = lapsesOf(temporal);
  const id = command.id ?? randomUUID();
  await requireWorkersKey(temporal);
  await lapses.send(page, { ...command, id, sentAt: Date.now() });
  const { run: status, receipt } = await lapses.receipt(page, id, whileWorkerMayAnswer(temporal, 20 * SECOND));
  if (receipt) {
    const row = status?.state ? withDrift(toStatus(status), await watcherOf(temporal).status()) : null;
    const { id: _id, ...answer } = receipt;
    return { ...answer, status: row };
  }
  if (status?.held?.includes(id)) {
    throw new NotYetDone(
      `${status.blocked?.reason} The ${command.type} is stored, and goes ahead once that is mended.`,
    );
  }
  const why = (await hasLiveWorker(temporal, status?.workflowId))
    ? 'The worker has not answered yet: see `lapse status`.'
    : `No worker is running for this register. ${START_A_WORKER}`;
  throw new NotYetDone(`${why} The ${command.type} is stored, and is acted on before anything else.`);
}
