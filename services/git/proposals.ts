import { LapseError } from '../../config/errors.js';
import { DEFAULT_PREFIX } from '../../lifecycle/branches.js';
import { batched } from '../batched.js';
import { PLAN_TRAILER, type Proposals, trailerOf } from '../repository.js';
import { makeCommits, type NewCommit, readCommits } from './commit.js';
import { localFiles } from './files.js';
import type { Git } from './run.js';

/**
 * A proposal is a branch, and its text is the commit message. A ref under `refs/lapse-pushed/` remembers the commit that was
 * pushed: it tells a deleted branch from one never made, and a person's commit from ours.
 */
export function localProposals(repository: Git, base: string): Proposals {
  const git = namingMissingBase(repository, base);
  const branchRef = (branch: string) => `refs/heads/${branch}`;
  const pushedRef = (branch: string) => `refs/lapse-pushed/${branch}`;

  // Starting git is most of a proposal's cost, so proposals that fall due together share each run of it.
  const read = batched((refs: string[][]) => readCommits(git, [branchRef(base), ...refs.flat()]));
  const commit = batched(async (commits: NewCommit[]) => {
    const ids = await makeCommits(git, commits);
    return new Map(commits.map((it, index) => [it, ids[index]]));
  });

  async function refsOf(branch: string) {
    const commits = await read([branchRef(branch), pushedRef(branch)]);
    const [head, tip, pushed] = [branchRef(base), branchRef(branch), pushedRef(branch)].map((ref) => commits.get(ref));
    return { head, tip, pushed };
  }

  async function conflicts(sha: string): Promise<boolean> {
    // If the base branch was rewritten from its root, git refuses the merge. The proposal then needs a fresh commit too.
    if ((await git.attempt(['merge-base', branchRef(base), sha])).code === 1) return true;
    const { code, stderr } = await git.attempt(['merge-tree', '--write-tree', '--no-messages', branchRef(base), sha]);
    if (code > 1) throw new LapseError(`git merge-tree failed. It needs git 2.38 or later. ${stderr.split('\n')[0]}`);
    return code === 1;
  }

  async function isCheckedOut(branch: string): Promise<boolean> {
    return (await git.run(['for-each-ref', '--format=%(worktreepath)', branchRef(branch)])).toString().trim() !== '';
  }

  /** The reflog knows even of a fast-forward. Nothing records who deleted a branch. */
  async function mergerOf(branch: string): Promise<string | undefined> {
    const { stdout } = await git.attempt([
      'log',
      '--walk-reflogs',
      '--max-count=200',
      '--format=%gn%x00%gs',
      branchRef(base),
    ]);
    const moves = stdout
      .toString()
      .split('\n')
      .map((line) => line.split('\0'));
    return moves.find(([, what]) => what?.startsWith('merge') && what.split(/[ :]/).includes(branch))?.[0];
  }

  return {
    async find(branch) {
      const { head, tip, pushed } = await refsOf(branch);
      const last = tip ?? pushed;
      if (!last) return undefined;
      if (tip && tip.parent === head?.sha) return { branch, status: 'open', conflicts: false };
      const [behind, ahead] = (
        await git.run(['rev-list', '--count', '--left-right', `${branchRef(base)}...${last.sha}`])
      )
        .toString()
        .split('\t')
        .map(Number);
      if (ahead === 0) return { branch, status: 'merged', settledBy: await mergerOf(branch) };
      if (!tip) return { branch, status: 'closed' };
      return { branch, status: 'open', conflicts: behind !== 0 && (await conflicts(tip.sha)) };
    },
    async listOpen() {
      const names = async (...filters: string[]) =>
        (await git.run(['for-each-ref', '--format=%(refname:lstrip=2)', ...filters])).toString().split('\n');
      const unmerged = (await names(`--no-merged=${branchRef(base)}`, branchRef(''))).filter(Boolean);
      if (unmerged.every((branch) => branch.startsWith(DEFAULT_PREFIX))) return unmerged;
      const ours = new Set(await names(pushedRef('')));
      return unmerged.filter((branch) => branch.startsWith(DEFAULT_PREFIX) || ours.has(branch));
    },
    async tip(branch) {
      const { tip, pushed } = await refsOf(branch);
      // Moving a branch that someone has checked out would change what their next commit means.
      const ours = tip && tip.sha === pushed?.sha && !(await isCheckedOut(branch));
      return tip && { sha: tip.sha, parent: tip.parent, plan: ours ? trailerOf(tip.message, PLAN_TRAILER) : undefined };
    },
    async push(change, replacing) {
      const { title, body, plan, parent, files } = change;
      const wanted = { message: `${title}\n\n${body}\n\n${PLAN_TRAILER}: ${plan}\n`, parent, files };
      // If the shared run fails, another proposal may be the cause, so this one is tried alone.
      const [sha] = await commit(wanted).then(
        (ids) => [ids.get(wanted)],
        () => makeCommits(git, [wanted]),
      );
      const ref = branchRef(change.branch);
      const move = replacing ? `update ${ref} ${sha} ${replacing}` : `create ${ref} ${sha}`;
      await git.run(['update-ref', '--stdin'], `${move}\nupdate ${pushedRef(change.branch)} ${sha}\n`);
    },
    async deleteBranch(branch, { sha }) {
      await git.run(['update-ref', '-d', branchRef(branch), sha]);
    },
    // The branch is all there is: it has no page to describe it, no reviewers, no labels and no comments.
    open: async (branch) => ({ branch, status: 'open' }),
    describe: async () => {},
    requestReviewers: async () => [],
    label: async () => undefined,
    comment: async () => {},
    close: async () => {},
  };
}

/** git has a different error for a missing branch in each command, so after any failure the base branch is looked for. */
function namingMissingBase(git: Git, base: string): Git {
  const { head } = localFiles(git, base);
  return {
    ...git,
    run: (args, input) =>
      git.run(args, input).catch(async (error: unknown) => {
        await head();
        throw error;
      }),
  };
}
