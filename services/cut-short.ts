/** A page that was emptied or cut short may still need the clients that it listed. Only its history says which. */

import { posix } from 'node:path';
import { isExempt, type Page, parsePage } from '../register/page/page.js';
import { saysItsClients } from '../register/page/principals.js';
import { emptyStray, type Stray } from '../register/page/stray.js';
import { PAGE_LIMIT } from '../register/source.js';
import type { Files } from './repository.js';

const MOST_VERSIONS = 10;

/**
 * What stands at a page's place, with the clients that it last listed among those that it may list. That only ever spares
 * access. A file with nothing of a page about it becomes a stray if it once was one.
 */
export async function withFormerClients(
  files: Files,
  commit: string,
  path: string,
  file: Page | Stray | undefined,
): Promise<Page | Stray | undefined> {
  // Most exempt pages have no Principal field, and one that still ends on its change log is whole.
  const isWhole = file && (saysItsClients(file) || ('log' in file && isExempt(file) && file.log.length > 0));
  const former = isWhole ? undefined : await lastWholeVersion(files, commit, path);
  if (!former) return file;
  const damaged = file ?? emptyStray(path);
  const inFile = [damaged.mentions.inFile, ...former.listed.map(({ name }) => name)].join('\n');
  return { ...damaged, mentions: { ...damaged.mentions, inFile } };
}

async function lastWholeVersion(files: Files, commit: string, path: string): Promise<Page | undefined> {
  const folder = posix.dirname(path).replace(/^\.$/, '');
  for (let at = commit, versions = 0; versions < MOST_VERSIONS; versions += 1) {
    const [, before] = await files.changesTo(at, path);
    if (!before) break;
    // There is no entry where that commit deleted the file.
    const entry = (await files.list(before, folder)).find((it) => it.path === path && it.size <= PAGE_LIMIT);
    const bytes = entry && (await files.read([entry])).get(entry.sha);
    const page = bytes && parsePage({ path, bytes });
    if (page && saysItsClients(page)) return page;
    at = before;
  }
  return undefined;
}
