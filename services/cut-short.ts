/** A page that was emptied or cut short may still need the clients that it listed. Only its history says which. */

import { posix } from 'node:path';
import type { Page } from '../register/page/page.js';
import { parseStray, type Stray } from '../register/page/stray.js';
import { PAGE_LIMIT } from '../register/source.js';
import type { Files } from './repository.js';

const MOST_VERSIONS = 5;

const saysItsClients = ({ listed, listsNone }: Page | Stray) => listed.length > 0 || listsNone;

/** The file, with the clients that it last listed among those that it may list. That only ever spares access. */
export async function withFormerClients<File extends Page | Stray>(
  files: Files,
  commit: string,
  file: File,
): Promise<File> {
  // The change log comes last, so a page that has one was not cut short.
  if (saysItsClients(file) || ('log' in file && file.log.length > 0)) return file;
  const { path, mentions } = file;
  const folder = posix.dirname(path).replace(/^\.$/, '');
  for (let at = commit, versions = 0; versions < MOST_VERSIONS; versions += 1) {
    const [, before] = await files.changesTo(at, path);
    const entry = before && (await files.list(before, folder)).find((it) => it.path === path);
    const bytes = entry && entry.size <= PAGE_LIMIT && (await files.read([entry])).get(entry.sha);
    if (!before || !bytes) break;
    const earlier = parseStray({ path, bytes });
    if (earlier && saysItsClients(earlier)) {
      const names = earlier.listed.map(({ name }) => name);
      return { ...file, mentions: { ...mentions, inFile: [mentions.inFile, ...names].join('\n') } };
    }
    at = before;
  }
  return file;
}
