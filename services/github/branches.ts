import { LapseError, TransientError } from '../../config/errors.js';
import { PLAN_TRAILER, type Proposals, trailerOf } from '../repository.js';
import { reasonIn } from './client.js';
import type { GitHubRepo } from './files.js';
import { githubRefs, NO_COMMIT } from './refs.js';

/**
 * Records the commit's tree in its message. If a person amends the commit, the message stays but the tree differs,
 * which is how lapse knows that the commit is no longer its own.
 */
const TREE_TRAILER = 'Lapse-Tree';

export function commitMessage(title: string, plan: string, tree: string): string {
  return `${title}\n\n${PLAN_TRAILER}: ${plan}\n${TREE_TRAILER}: ${tree}\n`;
}

export function githubBranches(remote: GitHubRepo): Pick<Proposals, 'tip' | 'push' | 'deleteBranch'> {
  const { octokit, repo } = remote;
  const refs = githubRefs(remote);
  const refOf = (branch: string) => `refs/heads/${branch}`;

  return {
    async tip(branch) {
      const sha = await refs.tip(refOf(branch));
      if (!sha) return undefined;
      const { message, tree, parents } = (await octokit.git.getCommit({ ...repo, commit_sha: sha })).data;
      const ours = trailerOf(message, TREE_TRAILER) === tree.sha;
      return { sha, parent: parents[0]?.sha, plan: ours ? trailerOf(message, PLAN_TRAILER) : undefined };
    },
    async push({ branch, parent, title, plan, files }, replacing) {
      const baseTree = (await octokit.git.getCommit({ ...repo, commit_sha: parent })).data.tree.sha;
      const blobs = files.map(
        ({ path, mode, content }) =>
          ({ path, content, type: 'blob', mode: mode === '100755' ? mode : '100644' }) as const,
      );
      const tree = (await octokit.git.createTree({ ...repo, base_tree: baseTree, tree: blobs })).data.sha;
      const message = commitMessage(title, plan, tree);
      const { sha } = (await octokit.git.createCommit({ ...repo, message, tree, parents: [parent] })).data;
      if (!replacing) {
        // The outcome is ignored: if the branch exists by now, an earlier attempt has made it.
        await refs.create(refOf(branch), sha);
        return;
      }
      const outcome = await refs.move(refOf(branch), replacing, sha);
      if (outcome === 'done') return;
      if (outcome === 'lost') throw new TransientError(`${branch} moved while it was being refreshed.`);
      throw new LapseError(
        `GitHub would not refresh ${branch}. ${reasonIn(outcome.refused)} If it is in a merge queue, take it out, since it is out of date. Otherwise see \`lapse doctor\`.`,
      );
    },
    async deleteBranch(branch, { sha }) {
      // The outcome is ignored. The branch may be gone, moved or protected by a rule, and leaving it does no harm.
      await refs.move(refOf(branch), sha, NO_COMMIT);
    },
  };
}
