/** Reads a file that may be a damaged page together with its history. */

import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Rules } from '../config/schema.js';
import { isPlaceOfPage, parseMarkdown } from '../register/files.js';
import { beginsWith, mayBeCutShort, pageWithHistory, strayWithHistory } from '../register/page/cut-short.js';
import { isPageFile, type Page, parsePage } from '../register/page/page.js';
import { saysItsClients } from '../register/page/principals.js';
import { emptyStray, hasNoBody, looseTextOf, parseStray, type Stray } from '../register/page/stray.js';
import { PAGE_LIMIT, type SourceFile } from '../register/source.js';
import type { Files } from './repository.js';

const MOST_VERSIONS = 20;
const MOST_REMOVED = 200;

/** Undefined if that commit has no such file, or one that is too big for a page. */
export async function pageFileAt(files: Files, commit: string, path: string): Promise<SourceFile | undefined> {
  const entries = await files.list(commit, posix.dirname(path).replace(/^\.$/, ''));
  const entry = entries.find((it) => it.path === path && it.size <= PAGE_LIMIT);
  const bytes = entry && (await files.read([entry])).get(entry.sha);
  return bytes && { path, bytes };
}

export function parserWithHistory(
  files: Files,
  rules: Rules,
): (commit: string, source: SourceFile) => Promise<Page | Stray | undefined> {
  // By the commit that last changed the file, so that other commits cost one request.
  const read = new LRUCache<string, Page[]>({ max: 100 });

  /** The versions that were pages, newest first, and then those under a former name. */
  async function pagesAt(changes: string[], path: string, followsRenames: boolean, most: number): Promise<Page[]> {
    const versions: { commit: string; file: SourceFile }[] = [];
    for (const commit of changes) {
      const file = await pageFileAt(files, commit, path);
      if (file) versions.push({ commit, file });
    }
    const [first, left] = [versions.at(-1), most - changes.length];
    const renamed = first && followsRenames && left > 0 && (await formerName(first.commit, first.file));
    const earlier = renamed
      ? await pagesAt(await files.changesTo(renamed.commit, renamed.path, left), renamed.path, true, left)
      : [];
    return [...versions.flatMap(({ file }) => parsePage(file) ?? []), ...earlier];
  }

  /** The commit that added a file may have removed one that was the same or, if the file has a body, that began with it. */
  async function formerName(added: string, file: SourceFile): Promise<{ commit: string; path: string } | undefined> {
    const commit = await files.parentOf(added);
    if (!commit) return undefined;
    const list = (at: string) => files.list(at, rules.register.directory, { deep: true });
    const kept = new Set((await list(added)).map(({ path }) => path));
    const removed = (await list(commit))
      .filter(({ path, size }) => isPageFile(path) && !kept.has(path) && size <= PAGE_LIMIT)
      .slice(0, MOST_REMOVED);
    const [blobs, text] = [await files.read(removed), looseTextOf(file)];
    const former = removed.find(({ path, sha }) => {
      const was = looseTextOf({ path, bytes: blobs.get(sha) ?? new Uint8Array() });
      return hasNoBody(text) ? was === text : beginsWith(was, text);
    });
    return former && { commit, path: former.path };
  }

  return async (commit, source) => {
    const { path } = source;
    const parsed = parseMarkdown(source, rules);
    const hasLostKind = isPlaceOfPage(path, rules) && !(parsed && 'slug' in parsed);
    const file = parsed ?? (hasLostKind ? emptyStray(path) : parseStray(source, true));
    if (!file || source.bytes.length > PAGE_LIMIT || !(hasLostKind || mayBeCutShort(file))) return parsed;

    const changes = await files.changesTo(commit, path, MOST_VERSIONS);
    const key = `${changes[0]} ${path}`;
    // A register may have thousands of pages that simply end with their clients, so those get the cheaper look.
    const isSure = 'slug' in file && saysItsClients(file);
    const versions = read.get(key) ?? (await pagesAt(changes.slice(isSure ? 1 : 0), path, !isSure, MOST_VERSIONS));
    read.set(key, versions);
    if ('slug' in file) return changes.length > 0 ? pageWithHistory(file, versions) : { ...file, formerPaths: [] };
    return parsed || versions.length > 0 ? strayWithHistory(file, versions) : undefined;
  };
}
