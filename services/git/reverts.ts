/** A commit's message says that a revert is meant, and only the files can show that it is one. */
import { answerOf, commitOf } from './checkout.js';
import type { Git } from './run.js';

const MOST_COMMITS = 100;
/** The last four undo settings that would change the output. */
const PATCH = ['--unified=1', '--full-index', '--no-color', '--no-ext-diff', '--no-textconv', '--diff-algorithm=myers'];

export async function saysRevert(git: Git, base: string): Promise<boolean> {
  const words = ['--extended-regexp', '--regexp-ignore-case', '--grep=^[* ]*(revert|reapply|this reverts)'];
  return Boolean(
    (await commitOf(git, 'REVERT_HEAD')) ?? (await answerOf(git, 'rev-list', '-1', ...words, `${base}..HEAD`, '--')),
  );
}

/** Each patch's first blob, and its lines without their numbers. */
function patchesIn(output: Buffer): { from?: string; lines: string }[] {
  return output
    .toString()
    .split(/^diff --git .*\n/m)
    .slice(1)
    .map((patch) => ({
      from: /^index (\w+)\.\./m.exec(patch)?.[1],
      lines: (patch.match(/^(?!--- |\+\+\+ )[ +-].*/gm) ?? []).join('\n'),
    }));
}

/** Whether a working file is as it once was, or differs from the base by exactly what one of its commits did, undone. */
export async function undoesEarlierCommit(git: Git, base: string, path: string): Promise<boolean> {
  const [change] = patchesIn(await git.run(['diff', '-R', ...PATCH, base, '--', path]));
  if (!change) return false;
  const log = [
    'log',
    '--first-parent',
    '-m',
    '--patch',
    '--format=',
    '--no-show-signature',
    `-${MOST_COMMITS}`,
    ...PATCH,
  ];
  // Following a rename finds the older commits, and hides that the rename made the file.
  for (const following of ['--no-follow', '--follow']) {
    const earlier = patchesIn(await git.run([...log, following, base, '--', path]));
    if (earlier.some(({ from, lines }) => (from && from === change.from) || (lines && lines === change.lines)))
      return true;
  }
  return false;
}
