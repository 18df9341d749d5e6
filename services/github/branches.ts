import { LapseError, TransientError } from '../../config/errors.js';
import { PLAN_TRAILER, type Proposals, trailerOf } from '../repository.js';
import { reasonIn } from './client.js';
import type { GitHubRepo } from './files.js';
import { githubRefs, NO_COMMIT } from './refs.js';

/** A commit is ours only while it still has the tree that it was made with. An amended one keeps its message. */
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
        // An earlier attempt may have made it meanwhile.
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
      // A branch that is already gone, that has moved, or that a rule protects, does no harm.
      await refs.move(refOf(branch), sha, NO_COMMIT);
    },
  };
}
