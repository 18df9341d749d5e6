/** A page may have been emptied or cut short. Its earlier versions in git then say which clients and owner it had. */

import { LRUCache } from 'lru-cache';
import type { Rules } from '../config/schema.js';
import { except } from '../register/collections.js';
import { isPlaceOfPage, mayHoldPage, parseMarkdown } from '../register/files.js';
import {
  formerFiles,
  mayBeCutShort,
  notOnlyRenamed,
  pageWithHistory,
  strayWithHistory,
  type Version,
} from '../register/page/cut-short.js';
import { type Page, parsePage } from '../register/page/page.js';
import { saysItsClients } from '../register/page/principals.js';
import { emptyStray, parseStray, type Stray } from '../register/page/stray.js';
import { PAGE_LIMIT, type SourceFile } from '../register/source.js';
import { cached } from './cached.js';
import { type Entry, type Files, folderOf } from './repository.js';

const MOST_VERSIONS = 20;
const MOST_FILES = 300;
const MOST_FORMER_NAMES = 5;

/** Undefined if that commit has no such file, or one that is too big for a page. */
export async function pageFileAt(files: Files, commit: string, path: string): Promise<SourceFile | undefined> {
  const entries = await files.list(commit, folderOf(path));
  const entry = entries.find((it) => it.path === path && it.size <= PAGE_LIMIT);
  const bytes = entry && (await files.read([entry])).get(entry.sha);
  return bytes && { path, bytes };
}

export function parserWithHistory(
  files: Files,
  rules: Rules,
): (commit: string, source: SourceFile) => Promise<Page | Stray | undefined> {
  // Keyed by the commit that last changed the file. Later commits that leave it alone then cost only one request.
  const read = new LRUCache<string, Version[]>({ max: 100 });

  /** The Markdown files that a commit took out of the register, as they were in its parent. */
  const removedBy = cached(16, async (commit) => {
    const parent = await files.parentOf(commit);
    if (!parent) return { parent, removed: [], unexplained: [] };
    const list = (at: string) => files.list(at, rules.register.directory, { deep: true });
    const [before, after] = [await list(parent), await list(commit)];
    const removed = await readThoseMissing(before, after);
    const added = removed.length > 0 ? await readThoseMissing(after, before) : [];
    return { parent, removed, unexplained: notOnlyRenamed(removed, added) };
  });

  async function readThoseMissing(entries: Entry[], from: Entry[]): Promise<SourceFile[]> {
    const paths = new Set(from.map(({ path }) => path));
    const missing = entries
      .filter(({ path, size }) => mayHoldPage(path, rules) && !paths.has(path) && size <= PAGE_LIMIT)
      .slice(0, MOST_FILES);
    const blobs = await files.read(missing);
    return missing.map(({ path, sha }) => ({ path, bytes: blobs.get(sha) ?? new Uint8Array() }));
  }

  /**
   * The earlier versions of `file` that can be read as pages, newest first, followed by those from before a rename.
   * `changes` are the commits that changed the file, newest first.
   */
  async function pagesOf(file: SourceFile, changes: string[], most: number): Promise<Version[]> {
    const versions = [{ commit: changes[0], file }];
    for (const commit of changes.slice(1)) {
      const earlier = await pageFileAt(files, commit, file.path);
      if (earlier) versions.push({ commit, file: earlier });
    }
    const pages: Version[] = versions.flatMap((it) => parsePage(it.file) ?? []);
    const [first, left] = [versions.at(-1), most - changes.length];
    if (!first?.commit || left <= 0) return pages;
    const { parent, removed, unexplained } = await removedBy(first.commit);
    if (!parent) return pages;
    const formers = formerFiles(first.file, removed).slice(0, MOST_FORMER_NAMES);
    // A file that was never whole may be any page that its commit removed, since a rename and a bad save can land together.
    const wasWhole = pages.some((it) => saysItsClients(it) && it.hasLaterSection);
    const others = wasWhole ? [] : except(unexplained, formers);
    const historyOf = async (former: SourceFile, share: number) =>
      pagesOf(former, await files.changesTo(parent, former.path, share), share);
    for (const former of formers) pages.push(...(await historyOf(former, Math.ceil(left / formers.length))));
    for (const other of others) {
      const whole = parsePage(other);
      const guessed =
        whole && !mayBeCutShort(whole) ? [whole] : await historyOf(other, Math.ceil(left / others.length));
      pages.push(...guessed.map((page) => ({ ...page, isGuess: true })));
    }
    return pages;
  }

  return async (commit, source) => {
    const { path } = source;
    const parsed = parseMarkdown(source, rules);
    const hasLostKind = isPlaceOfPage(path, rules) && !(parsed && 'slug' in parsed);
    const file = parsed ?? (hasLostKind ? emptyStray(path) : parseStray(source, true));
    if (!file || source.bytes.length > PAGE_LIMIT) return parsed;
    // A whole page says all that there is to know, even in a subfolder.
    if (!mayBeCutShort('slug' in file ? file : parsePage(source))) return parsed;

    const changes = await files.changesTo(commit, path, MOST_VERSIONS);
    const key = `${changes[0]} ${path}`;
    const versions = read.get(key) ?? (await pagesOf(source, changes, MOST_VERSIONS));
    read.set(key, versions);
    if ('slug' in file) return changes.length > 0 ? pageWithHistory(file, versions) : { ...file, formerPaths: [] };
    return parsed || versions.length > 0 ? strayWithHistory(file, versions) : undefined;
  };
}
