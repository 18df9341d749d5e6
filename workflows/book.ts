/** Temporal's copy of the ledger. It runs no activity and reads no fact, so that nothing can hold it up. */
import {
  condition,
  continueAsNew,
  ParentClosePolicy,
  setHandler,
  startChild,
  workflowInfo,
} from '@temporalio/workflow';
import { appendSignal, type Book, readQuery, volumeQuery } from './messages.js';

/** In characters. Even at three bytes each, a volume fits in one payload. */
const VOLUME_SIZE = 400_000;
/** A worker that is asked for the book may have to replay it first. */
const LONGEST_HISTORY = 500;

export async function book(carried: Book): Promise<void> {
  // A worker with the wrong key sees no input. Throwing a plain Error fails only the task, so the workflow goes on once
  // a worker has the right key.
  if (!carried) throw new Error('The worker cannot decrypt the ledger. Add its key to LAPSE_PAYLOAD_KEY.');
  const { volumes, batches, keepFor } = carried;
  const { workflowId, firstExecutionRunId: edition } = workflowInfo();
  const sealed = () => volumes.at(-1)?.end ?? 0;

  setHandler(appendSignal, (batch) => {
    if (typeof batch === 'string') batches.push(batch);
  });
  setHandler(readQuery, (from) => {
    const end = sealed() + batches.length;
    const position = from?.edition === edition && from.position <= end ? from.position : 0;
    const start = Math.max(position, sealed());
    const page = firstVolumeOf(batches.slice(start - sealed()));
    return {
      volumes: volumes.filter((it) => it.end > position).map((it) => it.workflowId),
      batches: page,
      next: { edition, position: start + page.length },
      hasMore: start + page.length < end,
    };
  });

  const isFull = () => firstVolumeOf(batches).length < batches.length;
  await condition(() => isFull() || workflowInfo().historyLength > LONGEST_HISTORY);
  while (isFull()) {
    const full = firstVolumeOf(batches);
    const next = { workflowId: `${workflowId}/${edition}/${sealed()}`, end: sealed() + full.length };
    await startChild(volume, {
      workflowId: next.workflowId,
      args: [full, keepFor],
      parentClosePolicy: ParentClosePolicy.ABANDON,
    });
    volumes.push(next);
    batches.splice(0, full.length);
  }
  await continueAsNew<typeof book>({ volumes, batches, keepFor });
}

/** It stays open, since Temporal drops a closed workflow's history within days. */
export async function volume(batches: string[], keepFor?: number): Promise<void> {
  setHandler(volumeQuery, () => batches);
  await (keepFor ? condition(() => false, keepFor) : condition(() => false));
}

function firstVolumeOf(batches: string[]): string[] {
  let size = 0;
  return batches.filter((batch, index) => {
    size += batch.length;
    return index === 0 || size <= VOLUME_SIZE;
  });
}
