/** Reads a damaged page together with its history. */

import { posix } from 'node:path';
import type { Rules } from '../config/schema.js';
import { isInRegisterFolder, isPlaceOfPage, parseMarkdown } from '../register/files.js';
import {
  asDamagedPage,
  beginsWith,
  fullerVersions,
  mayBeCutShort,
  withFormerClients,
} from '../register/page/cut-short.js';
import { isPageFile, type Page, parsePage } from '../register/page/page.js';
import { saysItsClients } from '../register/page/principals.js';
import { emptyStray, looseTextOf, parseStray, type Stray } from '../register/page/stray.js';
import { PAGE_LIMIT, type SourceFile } from '../register/source.js';
import type { Files } from './repository.js';

const MOST_VERSIONS = 20;
const MOST_REMOVED = 100;

/** Undefined if that commit has no such file, or one that is too big for a page. */
export async function pageFileAt(files: Files, commit: string, path: string): Promise<SourceFile | undefined> {
  const entries = await files.list(commit, posix.dirname(path).replace(/^\.$/, ''));
  const entry = entries.find((it) => it.path === path && it.size <= PAGE_LIMIT);
  const bytes = entry && (await files.read([entry])).get(entry.sha);
  return bytes && { path, bytes };
}

export async function parseWithHistory(
  files: Files,
  commit: string,
  source: SourceFile,
  rules: Rules,
): Promise<Page | Stray | undefined> {
  const { path } = source;
  const parsed = parseMarkdown(source, rules);
  const file = parsed ?? (isPlaceOfPage(path, rules) ? emptyStray(path) : parseStray(source, true));
  if (!file || source.bytes.length > PAGE_LIMIT || !mayBeCutShort(file)) return parsed;

  const text = looseTextOf(source);
  const versions: (Page | undefined)[] = [];
  for await (const version of versionsOf(files, commit, path, rules.register.directory)) {
    // A page that still lists clients has lost some only if it is the beginning of what it was.
    if (saysItsClients(file) && !beginsWith(looseTextOf(version), text)) break;
    if (versions.push(parsePage(version)) === MOST_VERSIONS) break;
  }
  const fuller = fullerVersions(
    file,
    versions.flatMap((it) => it ?? []),
  );
  if (fuller.length === 0) return parsed;
  const damaged = withFormerClients(file, fuller);
  return (isInRegisterFolder(path, rules) && asDamagedPage(damaged, text, fuller)) || damaged;
}

/** Newest first, and then those under the file's former names. */
async function* versionsOf(files: Files, commit: string, path: string, folder: string): AsyncGenerator<SourceFile> {
  let oldest: { commit: string; file: SourceFile } | undefined;
  for (const change of await files.changesTo(commit, path, MOST_VERSIONS)) {
    const file = await pageFileAt(files, change, path);
    if (!file) continue;
    oldest = { commit: change, file };
    yield file;
  }
  const parent = oldest && (await files.parentOf(oldest.commit));
  if (!oldest || !parent) return;

  // The commit that added the file may have renamed another, which was the same or longer.
  const kept = new Set((await files.list(oldest.commit, folder, { deep: true })).map((it) => it.path));
  const removed = (await files.list(parent, folder, { deep: true }))
    .filter((it) => isPageFile(it.path) && !kept.has(it.path) && it.size <= PAGE_LIMIT)
    .slice(0, MOST_REMOVED);
  const blobs = await files.read(removed);
  for (const { path: former, sha } of removed) {
    const bytes = blobs.get(sha);
    if (bytes && beginsWith(looseTextOf({ path: former, bytes }), looseTextOf(oldest.file)))
      yield* versionsOf(files, parent, former, folder);
  }
}
