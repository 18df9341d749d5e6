/** The commits of a local checkout that the gate and the audit read. Neither needs GitHub, even where the worker does. */
import { dirname, join } from 'node:path';
import { isoDay } from '../../config/dates.js';
import { UsageError } from '../../config/errors.js';
import type { Config } from '../../config/schema.js';
import { shellWord } from '../../config/shell.js';
import { isFolder } from '../working-folder/files.js';
import { type Git, gitIn } from './run.js';

export interface Checkout {
  /** The folder that the settings' paths start from. */
  root: string;
  git: Git;
}

/** What git prints, or undefined if it fails. */
export async function answerOf(git: Git, ...args: string[]): Promise<string | undefined> {
  const { code, stdout } = await git.attempt(args);
  return (code === 0 && stdout.toString().trim()) || undefined;
}

export async function openCheckout({ repository, register, file }: Config): Promise<Checkout> {
  if (repository.path) return { root: repository.path, git: gitIn(repository.path) };
  for (const folder of [dirname(file), '.']) {
    const root = await answerOf(gitIn(folder), 'rev-parse', '--show-toplevel');
    if (root && isFolder(join(root, register.directory))) return { root, git: gitIn(root) };
  }
  throw new UsageError(
    `This needs git's history. Run it in a clone of ${repository.github} that has ${register.directory}.`,
  );
}

export const commitOf = (git: Git, name: string): Promise<string | undefined> =>
  answerOf(git, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);

export const isShallow = async (git: Git): Promise<boolean> =>
  (await answerOf(git, 'rev-parse', '--is-shallow-repository')) === 'true';

/** The first of these names that git knows. */
async function findCommit({ git, root }: Checkout, ref: string, names: string[]): Promise<string> {
  for (const name of names) {
    const commit = await commitOf(git, name);
    if (commit) return commit;
  }
  const { code, stderr } = await git.attempt(['rev-parse', '--git-dir']);
  if (code !== 0) throw new UsageError(`${root} is not a usable git repository (${stderr.split('\n')[0]}).`);
  const branch = ref.replace(/^(?:refs\/remotes\/)?origin\//, '');
  const fetch = `git fetch${(await isShallow(git)) ? ' --unshallow' : ''} origin`;
  const what =
    /^[\da-f]{7,}$|[~^]/.test(ref) || (branch === ref && ref.includes('/'))
      ? ''
      : ` ${shellWord(`${branch}:refs/remotes/origin/${branch}`)}`;
  throw new UsageError(
    `git knows no branch or commit "${ref}" here. Correct the name, or run \`${fetch}${what}\`. In GitHub Actions, give actions/checkout \`fetch-depth: 0\`.`,
  );
}

/** The commit at which the current branch forked from `ref`. */
export async function mergeBaseWith(checkout: Checkout, ref: string): Promise<string> {
  const { git } = checkout;
  // During a merge, the working files already hold the other side's commits.
  const [base, merging] = await Promise.all([
    findCommit(checkout, ref, [ref, `origin/${ref}`]),
    commitOf(git, 'MERGE_HEAD'),
  ]);
  const found = await answerOf(git, 'merge-base', base, 'HEAD', ...(merging ? [merging] : []));
  if (found) return found;
  throw new UsageError(
    (await isShallow(git))
      ? `This clone is too shallow to show where it left ${ref}. Run \`git fetch --unshallow\`. In GitHub Actions, give actions/checkout \`fetch-depth: 0\`.`
      : `HEAD has no commit in common with ${ref}. Give --base the branch that this change is for.`,
  );
}

export interface DayOnBranch {
  commit: string;
  /** The branch's newest commit. */
  tip: string;
  /** A commit that comes later on the branch but has an earlier date, which shows that somebody's clock was wrong. */
  outOfOrder?: string;
  /** The local branch lacks commits that have been fetched. */
  isBehind: boolean;
}

/** The commit at which the base branch stood just before an instant. A merge counts from the day of the merge. */
export async function baseBranchBefore(checkout: Checkout, { repository }: Config, end: number): Promise<DayOnBranch> {
  const { branch, github } = repository;
  const names = [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  // For a register on GitHub, prefer `origin`'s branch: the local one may be behind it, or hold unpushed commits.
  const tip = await findCommit(checkout, branch, github ? names.reverse() : names);
  const listing = await checkout.git.run(['rev-list', '--first-parent', '--timestamp', '--reverse', tip, '--']);
  const commits = [...listing.toString().matchAll(/^(\d+) (\w+)$/gm)].map(([, seconds, sha = '']) => ({
    sha,
    at: Number(seconds) * 1000,
  }));
  // Stop at the first commit that is too late. Those after it reached the branch later still, whatever their dates.
  const firstLater = commits.findIndex(({ at }) => at >= end);
  const until = firstLater < 0 ? commits.length : firstLater;
  const commit = commits[until - 1]?.sha;
  const isBehind = Boolean(
    await answerOf(
      checkout.git,
      'rev-list',
      '-1',
      `--until=${end / 1000}`,
      `${tip}..refs/remotes/origin/${branch}`,
      '--',
    ),
  );
  if (commit) return { commit, tip, isBehind, outOfOrder: commits.slice(until).find(({ at }) => at < end)?.sha };
  const first = isoDay(commits[0]?.at ?? end);
  throw new UsageError(
    (await isShallow(checkout.git))
      ? `This shallow clone begins on ${first}. Run \`git fetch --unshallow\` to see earlier days.`
      : `The first commit of ${branch} is of ${first}, so nothing is known of earlier days. Give that day or a later one.`,
  );
}
