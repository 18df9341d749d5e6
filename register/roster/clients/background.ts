import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { inflateSync } from 'node:zlib';
import { UsageError } from '../../../config/errors.js';
import { packageFile } from '../../../config/package.js';
import { FileError, ROSTER_LIMIT, type SourceFile, textOf } from '../../source.js';
import type { Client, RosterSettings } from '../format.js';
import type { OutlinedFile } from '../yaml/excerpt.js';
import { type Entry, LocatedClient } from './read.js';
import type { Answer, Question } from './thread.js';

/** Parses on a thread of its own, so that this one goes on answering. */
export async function readOnThread(
  sources: SourceFile[],
  settings: RosterSettings,
): Promise<{ files: OutlinedFile[]; clients: Client[] }> {
  const workerData: Question = { sources, settings };
  // Given a limit, V8 collects garbage sooner.
  const resourceLimits = { maxOldGenerationSizeMb: 768, maxYoungGenerationSizeMb: 8 };
  const thread = new Worker(packageFile('dist/register/roster/clients/thread.js'), {
    workerData,
    execArgv: [],
    resourceLimits,
  });
  const [[answer]] = (await Promise.all([once(thread, 'message'), once(thread, 'exit')])) as [[Answer], unknown];
  if ('fileError' in answer) throw new FileError(...answer.fileError);
  if ('usageError' in answer) throw new UsageError(answer.usageError);

  const files = sources.flatMap((source, index) => {
    const outline = answer.outlines[index];
    return outline ? [{ path: source.path, text: textOf(source, ROSTER_LIMIT), outline }] : [];
  });
  const clients: Client[] = [];
  // Parsing makes a copy of each value, and most clients have the same few.
  const values = new Map<string, unknown>();
  const shared = <Value>(value: Value): Value => {
    const key = JSON.stringify(value);
    return (values.get(key) ?? values.set(key, value).get(key)) as Value;
  };
  for (const batch of answer.batches) {
    await setImmediate();
    for (const entry of JSON.parse(inflateSync(batch).toString()) as Entry[]) {
      entry.file = shared(entry.file);
      entry.holder = shared(entry.holder);
      if (entry.otherIds.length === 0) entry.otherIds = shared([]);
      for (const list of entry.lists) {
        list.file = entry.file;
        list.holder = entry.holder;
        list.inner = shared(list.inner);
        list.scopes &&= shared(list.scopes.map(shared));
      }
      clients.push(new LocatedClient(entry, files));
    }
  }
  await setImmediate();
  return { files, clients };
}
