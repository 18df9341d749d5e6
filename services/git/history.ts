import { indexBy, unique } from '../../register/collections.js';
import type { Commit, RosterHistory } from '../../register/owners/history.js';
import { MEGABYTE } from '../../register/source.js';
import { type HistoryReader, isLapseMessage } from '../history.js';
import type { Files } from '../repository.js';
import { isShallow } from './checkout.js';
import type { Git } from './run.js';

const MOST_EDITS = 100;
/** How much of a roster file's past is parsed. */
const MOST_BYTES = 4 * MEGABYTE;

const FORMAT = '--format=%x00%x00%x01%H%x00%P%x00%aN%x00%aE%x00%as%x00%B';
// The last three flags override any settings of the user's that would change the output.
const LOG = [
  'log',
  '-z',
  '--raw',
  '--no-abbrev',
  '--no-renames',
  FORMAT,
  '--no-show-signature',
  '--no-follow',
  '--no-color',
];

interface Logged {
  commit: Commit;
  changes: { path: string; before: string; after: string }[];
}

function parseLog(output: Buffer): Logged[] {
  return output
    .toString()
    .split('\0\0\x01')
    .slice(1)
    .map((record) => {
      const [sha = '', parents, name, email, day = '', message = '', ...raw] = record.split('\0');
      const changes = raw.flatMap((field, index) => {
        const [, before, after] = /^\n?:\d+ \d+ (\w+) (\w+) \w$/.exec(field) ?? [];
        return before && after ? [{ path: raw[index + 1] ?? '', before, after }] : [];
      });
      const byLapse = email === 'lapse@localhost' || isLapseMessage(message);
      return { commit: { sha, author: { name, email }, day, byLapse, isFirst: !parents }, changes };
    });
}

export function localHistory(git: Git, files: Files): HistoryReader {
  const log = async (commit: string, path: string) =>
    parseLog(await git.run([...LOG, '--no-merges', commit, '--', path]));

  async function editsOf(path: string, logged: Logged[]): Promise<RosterHistory['edits']> {
    const recent = logged
      .slice(0, MOST_EDITS)
      .flatMap(({ commit, changes }) => changes.map((it) => ({ commit, ...it })));
    const shas = unique(recent.flatMap(({ before, after }) => [after, before]));
    const sizes = (await git.run(['cat-file', '--batch-check'], shas.map((sha) => `${sha}\n`).join(''))).toString();
    let total = 0;
    const entries = [...sizes.matchAll(/^(\w+) blob (\d+)$/gm)]
      .map(([, sha = '', size]) => ({ path, sha, mode: '', size: Number(size) }))
      .filter(({ size }) => {
        total += size;
        return total <= MOST_BYTES;
      });
    const versions = new Map([...(await files.read(entries))].map(([sha, bytes]) => [sha, { path, bytes }]));
    return recent.flatMap(({ commit, ...shas }) => {
      const [before, after] = [versions.get(shas.before), versions.get(shas.after)];
      return before && after ? [{ commit, before, after }] : [];
    });
  }

  async function rosterHistory(head: string, path: string): Promise<RosterHistory> {
    const [logged, blamed] = await Promise.all([
      log(head, path),
      git.run(['blame', '--incremental', '-w', '--ignore-revs-file=', head, '--', path]),
    ]);
    const commits = new Map(logged.map(({ commit }) => [commit.sha, commit]));
    const blame = [...blamed.toString().matchAll(/^([\da-f]{40,}) \d+ (\d+) (\d+)$/gm)].flatMap(
      ([, sha = '', from, lines]) => {
        const commit = commits.get(sha);
        return commit ? [{ from: Number(from), to: Number(from) + Number(lines) - 1, commit }] : [];
      },
    );
    return { blame, edits: await editsOf(path, logged) };
  }

  return async ({ commit, folder, pages, rosters }) => {
    const wanted = new Set(pages);
    const touches = (await log(commit, folder || '.')).flatMap(({ commit, changes }) =>
      changes.filter(({ path }) => wanted.has(path)).map(({ path }) => ({ path, commit })),
    );
    const oldest = touches.at(-1);
    if (oldest) oldest.commit.isFirst = true;
    const byPath = [...indexBy(touches, ({ path }) => [path])];
    return {
      pages: new Map(byPath.map(([path, own]) => [path, own.map((touch) => touch.commit)])),
      rosters: new Map(
        await Promise.all(rosters.map(async (path) => [path, await rosterHistory(commit, path)] as const)),
      ),
      notes: (await isShallow(git))
        ? ['This clone is shallow, so suggestions may be missing. Run `git fetch --unshallow`.']
        : [],
    };
  };
}
