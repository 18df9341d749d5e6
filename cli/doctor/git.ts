import { LapseError, messageOf } from '../../config/errors.js';
import type { Settings } from '../../config/schema.js';
import { gitIn } from '../../services/git/run.js';

const REMEDY = 'Install git 2.38 or later, and put it first on PATH.';

/** With the register on GitHub the worker never runs git, so a missing or old git is only a warning there. */
export async function examineGit({ repository }: Settings): Promise<string | { warn: string }> {
  try {
    return await requireRecentGit();
  } catch (error) {
    const fault = `${messageOf(error)} ${REMEDY}`;
    if (!repository.github) throw new LapseError(fault);
    return { warn: `${fault} The worker does not need it, but \`check --base\` and \`audit --as-of\` run git.` };
  }
}

/** Local proposals need `git merge-tree --write-tree`, which came with 2.38. */
async function requireRecentGit(): Promise<string> {
  const output = await gitIn('.').run(['version']);
  const [, major, minor] = (/(\d+)\.(\d+)/.exec(output.toString()) ?? []).map(Number);
  if (major === undefined || minor === undefined) throw new LapseError('git did not say which version it is.');
  if (major < 2 || (major === 2 && minor < 38)) throw new LapseError(`This is git ${major}.${minor}.`);
  return `Version ${major}.${minor}`;
}
