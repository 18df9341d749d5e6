/** The files of one commit, and where today's files stood in it. */
import { unique } from '../../register/collections.js';
import { isPageFile } from '../../register/page/page.js';
import { matchesFile } from '../../register/roster/parts.js';
import { cached } from '../cached.js';
import { type Entry, type Files, folderOf } from '../repository.js';
import { SYMLINK } from '../snapshots.js';
import { localFiles } from './files.js';
import type { Git } from './run.js';

export interface PastFiles extends Pick<Files, 'head' | 'list' | 'read'> {
  /** The paths that match a pattern from the settings, which may hold a `*`. */
  matching(pattern: string): Promise<string[]>;
  /** The paths that have since been renamed to a wanted one. It compares the whole repository, so ask only when a file is missing. */
  formerPaths(isWanted: (path: string) => boolean): Promise<string[]>;
}

const MOST_FOLDERS = 100;

async function renamesSince(git: Git, commit: string, later?: string): Promise<{ from: string; to: string }[]> {
  const options = ['--relative', '--find-renames', '--diff-filter=R', '--name-status', '-z', '--no-ext-diff'];
  const listing = await git.run(['diff', ...options, commit, ...(later ? [later] : []), '--']);
  return [...listing.toString().matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = '', to = '']) => ({
    from,
    to,
  }));
}

/** Follows a symbolic link to a roster, as reading the working folder does. A page that is a link is left out. */
async function followingLink(git: Git, commit: string, entry: Entry): Promise<Entry[]> {
  if (entry.mode !== SYMLINK) return [entry];
  if (isPageFile(entry.path)) return [];
  const found = await git.run(['cat-file', '--batch-check', '--follow-symlinks'], `${commit}:./${entry.path}\n`);
  const [, sha, size] = /^(\w+) blob (\d+)/.exec(found.toString()) ?? [];
  return sha ? [{ ...entry, sha, size: Number(size), mode: '100644' }] : [];
}

/** Renames are those up to the commit `later`, or else up to the working files. */
export function pastFiles(git: Git, commit: string, later?: string): PastFiles {
  const { list: listAt, read } = localFiles(git, commit);
  let renames: ReturnType<typeof renamesSince> | undefined;

  const listerOf = (deep: boolean) =>
    cached(MOST_FOLDERS, async (folder) => {
      const entries = await listAt(commit, folder, { deep });
      return (await Promise.all(entries.map((entry) => followingLink(git, commit, entry)))).flat();
    });
  const [listFlat, listDeep] = [listerOf(false), listerOf(true)];

  return {
    head: async () => commit,
    list: (_commit, folder, options) => (options?.deep ? listDeep : listFlat)(folder),
    read,
    async matching(pattern) {
      const entries = await listFlat(folderOf(pattern));
      return entries.map(({ path }) => path).filter((path) => matchesFile(pattern, path));
    },
    async formerPaths(isWanted) {
      renames ??= renamesSince(git, commit, later);
      return unique((await renames).flatMap(({ from, to }) => (isWanted(to) ? [from] : [])));
    },
  };
}
