/** A commit's message says that a revert is meant, and only the files can show that it is one. */
import { commitOf } from './checkout.js';
import type { Git } from './run.js';

const MOST_COMMITS = 100;
/** All but the first of these undo settings that would change the output. */
const PATCH = ['--full-index', '--no-color', '--no-ext-diff', '--no-textconv', '--diff-algorithm=myers'];
const LOG = ['log', '--no-show-signature', '--encoding=UTF-8'];
/** Such as `Revert "…"` and `fix(hub): revert …`, on the first line. */
const SUBJECT = /^(?:[^\n:]{1,30}: )?(?:revert|reapply)\b/i;

/**
 * The commits that the change names as reverted. Undefined unless one of its commits to these files says that it is a
 * revert, and of something other than the change's own work. GitHub's button may name no commit.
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

/** Each patch's first blob, and its lines without their numbers. */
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

/** Whether a working file only undoes what the `named` commits did to it, or what a recent one did, or is as it once was. */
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
  // Following a rename finds the older commits, and hides that the rename made the file.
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
