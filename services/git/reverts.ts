/** Recognises a revert in two steps: a commit's message must say that it is one, and the diff must confirm it. */
import { commitOf } from './checkout.js';
import type { Git } from './run.js';

const MOST_COMMITS = 100;
/** All flags but the first override settings of the user's that would change the output. */
const PATCH = ['--full-index', '--no-color', '--no-ext-diff', '--no-textconv', '--diff-algorithm=myers'];
const LOG = ['log', '--no-show-signature', '--encoding=UTF-8'];
/** Such as `Revert "…"` and `fix(hub): revert …`, on the first line. */
const SUBJECT = /^(?:[^\n:]{1,30}: )?(?:revert|reapply)\b/i;

/**
 * The commits that this change says it reverts, or undefined if it claims no revert of these files. Reverting one of
 * the change's own commits does not count. The list may be empty, since GitHub's Revert button may name no commit.
 */
export async function declaredReverts(git: Git, base: string, paths: string[]): Promise<string[] | undefined> {
  const listing = await git.run([...LOG, '-z', '--format=%H %B', `${base}..HEAD`, '--', ...paths]);
  const commits = listing.toString().split('\0').filter(Boolean);
  const isOwn = (sha: string) => commits.some((commit) => commit.startsWith(sha));
  const reverts = commits.flatMap((commit) => {
    const message = commit.slice(commit.indexOf(' ') + 1);
    const named = [...message.matchAll(/^This reverts commit ([\da-f]{7,64})/gm)].map(([, sha = '']) => sha);
    const earlier = named.filter((sha) => !isOwn(sha));
    return earlier.length > 0 || (named.length === 0 && SUBJECT.test(message)) ? [earlier] : [];
  });
  const underWay = await commitOf(git, 'REVERT_HEAD');
  if (underWay) reverts.push([underWay]);
  return reverts.length > 0 ? reverts.flat() : undefined;
}

/** For each patch, the id of the blob that it starts from, and its lines without the `@@` headers. */
function patchesIn(output: Buffer): { from?: string; lines: string[] }[] {
  return output
    .toString()
    .split(/^diff --git .*\n/m)
    .slice(1)
    .map((patch) => ({
      from: /^index (\w+)\.\./m.exec(patch)?.[1],
      lines: patch.match(/^(?!--- |\+\+\+ )[ +-].*/gm) ?? [],
    }));
}

const isEdit = (line: string) => !line.startsWith(' ');

/** Whether each of the lines is among the others, and at least as often. */
function areAmong(lines: string[], others: string[]): boolean {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  for (const line of lines) left.set(line, (left.get(line) ?? 0) - 1);
  return [...left.values()].every((count) => count >= 0);
}

/**
 * Whether the edit to a working file is a pure undo. That is so if it only reverses lines of the `named` commits, if it
 * exactly reverses one recent commit, or if it makes the file identical to a recent version.
 */
export async function isUndone(git: Git, base: string, path: string, named: string[]): Promise<boolean> {
  const [change] = patchesIn(await git.run(['diff', '-R', '--unified=1', ...PATCH, base, '--', path]));
  if (!change) return false;
  const patchesOf = async (...commits: string[]) =>
    patchesIn(
      await git.run([...LOG, '--first-parent', '-m', '--format=', '--unified=1', ...PATCH, ...commits, '--', path]),
    );

  const theirs = named.length > 0 ? await patchesOf('--no-walk', '--ignore-missing', ...named) : [];
  if (
    theirs.length > 0 &&
    areAmong(
      change.lines.filter(isEdit),
      theirs.flatMap(({ lines }) => lines),
    )
  )
    return true;
  // Try both. `--follow` finds commits from before a rename, but only `--no-follow` shows the rename as adding the
  // file.
  for (const following of ['--no-follow', '--follow']) {
    const recent = await patchesOf(`-${MOST_COMMITS}`, following, base);
    const isSamePatch = (lines: string[]) => lines.length > 0 && lines.join('\n') === change.lines.join('\n');
    if (recent.some(({ from, lines }) => (from && from === change.from) || isSamePatch(lines))) return true;
  }
  return false;
}

/** The files at or below these paths that differ from the base. */
export async function editedSince(git: Git, base: string, paths: string[]): Promise<string[]> {
  const listing = await git.run(['diff', '--name-only', '-z', '--relative', '--no-renames', base, '--', ...paths]);
  return listing.toString().split('\0').filter(Boolean);
}
