/** Reads a book out of its history, for a command that must work while no worker can answer a query. */

import type { Payload } from '@temporalio/common';
import { decodeFromPayloadsAtIndex } from '@temporalio/common/lib/internal-non-workflow/index.js';
import { MINUTE } from '../config/duration.js';
import type { Fact } from '../lifecycle/facts.js';
import { parseFacts } from '../services/ledger-store.js';
import { bookId } from '../workflows/ids.js';
import { appendSignal, type Book } from '../workflows/messages.js';
import { promptly, type Temporal, unlessMissing } from './connection.js';
import { inParallel } from './parallel.js';

/** A book holds what its run began with, and every batch that has been appended since. */
export async function factsInBook(temporal: Temporal, name: string): Promise<Fact[]> {
  const { workflow, options } = temporal.client;
  const decode = <Data>(input?: { payloads?: Payload[] | null } | null) =>
    decodeFromPayloadsAtIndex<Data>(options.loadedDataConverter, 0, input?.payloads);

  async function read<Input>(workflowId: string): Promise<{ input?: Input; appended: unknown[] }> {
    const handle = workflow.getHandle(workflowId);
    const fetch = async () => (await handle.describe().catch(unlessMissing)) && handle.fetchHistory();
    const [first, ...later] = (await promptly(temporal, fetch, MINUTE))?.events ?? [];
    const signals = later.flatMap(({ workflowExecutionSignaledEventAttributes: it }) =>
      it?.signalName === appendSignal.name ? [it.input] : [],
    );
    return {
      input: await decode<Input>(first?.workflowExecutionStartedEventAttributes?.input),
      appended: await Promise.all(signals.map(decode)),
    };
  }

  const { input, appended } = await read<Book>(bookId(temporal.taskQueue, name));
  const volumes = await inParallel(input?.volumes ?? [], ({ workflowId }) => read<string[]>(workflowId));
  const batches = [...volumes.flatMap((it) => it.input ?? []), ...(input?.batches ?? []), ...appended];
  return batches.flatMap((batch) => (typeof batch === 'string' ? parseFacts(batch) : []));
}
