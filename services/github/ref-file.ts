import { LapseError, TransientError } from '../../config/errors.js';
import type { RefFile } from '../clock-store.js';
import { CLOCKS_FILE, CLOCKS_MESSAGE } from '../clock-store.js';
import type { Files } from '../repository.js';
import { reasonIn } from './client.js';
import type { GitHubRepo } from './files.js';
import { githubRefs } from './refs.js';

export function githubRefFile(remote: GitHubRepo, files: Files, ref: string): RefFile {
  const { octokit, repo } = remote;
  const refs = githubRefs(remote);
  return {
    tip: () => refs.tip(ref),
    async read(commit) {
      const entries = (await files.list(commit, '')).filter(({ path }) => path === CLOCKS_FILE);
      return new TextDecoder().decode([...(await files.read(entries)).values()][0]);
    },
    async write(content, parent) {
      const blob = { path: CLOCKS_FILE, mode: '100644', type: 'blob', content } as const;
      const tree = (await octokit.git.createTree({ ...repo, tree: [blob] })).data.sha;
      const { sha } = (
        await octokit.git.createCommit({ ...repo, message: CLOCKS_MESSAGE, tree, parents: parent ? [parent] : [] })
      ).data;
      const outcome = await (parent ? refs.move(ref, parent, sha) : refs.create(ref, sha));
      if (outcome === 'done') return;
      if (outcome === 'lost') throw new TransientError(`${ref} moved while it was being written.`);
      throw new LapseError(`GitHub would not update ${ref}. ${reasonIn(outcome.refused)} See \`lapse doctor\`.`);
    },
  };
}
