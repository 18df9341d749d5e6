/** A list of facts that a workflow keeps. Writing needs no worker, and reading does. */

import { bytesOf } from '../config/size.js';
import type { Fact } from '../lifecycle/facts.js';
import { indexBy } from '../register/collections.js';
import { parseFacts } from '../services/ledger-store.js';
import { bookId } from '../workflows/ids.js';
import { appendSignal, type Bookmark, type BookWorkflow, readQuery, volumeQuery } from '../workflows/messages.js';
import { promptly, type Temporal, unlessMissing } from './connection.js';
import { inParallel } from './parallel.js';

export interface FactBook {
  /** The facts that have been added since the last call. */
  readNew(): Promise<Fact[]>;
  append(facts: Fact[]): Promise<void>;
}

const BATCH_BYTES = 200_000;

/** `stopping` ends a query early, since a worker that is stopping can no longer answer its own. */
export function bookOf(
  temporal: Temporal,
  name: string,
  { keepFor, stopping }: { keepFor?: number; stopping?: AbortSignal },
): FactBook {
  const { client, taskQueue } = temporal;
  const workflowId = bookId(taskQueue, name);
  const handle = client.workflow.getHandle(workflowId);
  let bookmark: Bookmark | undefined;

  async function ask<Result>(query: () => Promise<Result>): Promise<Result | undefined> {
    // Each call gets its own abort signal, because the SDK never removes the listener that it adds.
    const signal = AbortSignal.any(stopping ? [stopping] : []);
    return promptly(temporal, () => client.connection.withAbortSignal(signal, query).catch(unlessMissing));
  }

  async function readFrom(from: Bookmark | undefined): Promise<{ batches: string[]; next?: Bookmark }> {
    const page = await ask(() => handle.query(readQuery, from));
    if (!page) return { batches: [] };
    const volumes = await inParallel(page.volumes, (id) => ask(() => client.workflow.getHandle(id).query(volumeQuery)));
    const rest = page.hasMore ? await readFrom(page.next) : { batches: [], next: page.next };
    return { batches: [...volumes.flatMap((it) => it ?? []), ...page.batches, ...rest.batches], next: rest.next };
  }

  async function send(batch: string): Promise<void> {
    if (await promptly(temporal, () => handle.signal(appendSignal, batch).then(() => true, unlessMissing))) return;
    // The book is not running. If somebody terminated it, it still answers queries, so its facts are copied to the new
    // one. If another worker has just started it, do not query it: during an upgrade no worker would answer.
    const run = await promptly(temporal, () => handle.describe().catch(unlessMissing));
    const held = run && run.status.name !== 'RUNNING' ? (await readFrom(undefined)).batches : [];
    for (const each of [...held, batch]) {
      const options = {
        workflowId,
        taskQueue,
        args: [{ volumes: [], batches: [], keepFor }],
        signal: appendSignal,
        signalArgs: [each],
      };
      await promptly(temporal, () => client.workflow.signalWithStart<BookWorkflow, [string]>('book', options as never));
    }
  }

  return {
    async readNew() {
      const { batches, next } = await readFrom(bookmark);
      bookmark = next;
      return batches.flatMap(parseFacts);
    },
    async append(facts) {
      for (const batch of inBatches(facts)) await send(JSON.stringify(batch));
    },
  };
}

function inBatches(facts: Fact[]): Fact[][] {
  let size = 0;
  const batchOf = (fact: Fact) => {
    size += bytesOf(fact);
    return [Math.floor(size / BATCH_BYTES)];
  };
  return [...indexBy(facts, batchOf).values()];
}
