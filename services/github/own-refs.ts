import { LapseError, TransientError } from '../../config/errors.js';
import type { Refs } from '../repository.js';
import { reasonIn } from './client.js';
import type { GitHubRepo } from './files.js';
import { githubRefs, NO_COMMIT } from './refs.js';

export function githubOwnRefs(remote: GitHubRepo): Refs {
  const { octokit, repo } = remote;
  const refs = githubRefs(remote);

  async function update(ref: string, from: string | undefined, to: string): Promise<void> {
    const outcome = await (from ? refs.move(ref, from, to) : refs.create(ref, to));
    if (outcome === 'done') return;
    if (outcome === 'lost') throw new TransientError(`${ref} moved while it was being written.`);
    throw new LapseError(`GitHub would not update ${ref}. ${reasonIn(outcome.refused)} See \`lapse doctor\`.`);
  }

  return {
    tip: refs.tip,
    async commit(ref, parent, message, files) {
      const base_tree = parent && (await octokit.git.getCommit({ ...repo, commit_sha: parent })).data.tree.sha;
      const blobs = files.map(({ path, content }) => ({ path, content, mode: '100644', type: 'blob' }) as const);
      const tree = (await octokit.git.createTree({ ...repo, base_tree, tree: blobs })).data.sha;
      const { sha } = (await octokit.git.createCommit({ ...repo, message, tree, parents: parent ? [parent] : [] }))
        .data;
      await update(ref, parent, sha);
    },
    delete: (ref, tip) => update(ref, tip, NO_COMMIT),
  };
}
