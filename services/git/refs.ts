import type { Refs } from '../repository.js';
import { makeCommits } from './commit.js';
import type { Git } from './run.js';

export function localRefs(git: Git): Refs {
  return {
    tip: async (ref) => (await git.run(['for-each-ref', '--format=%(objectname)', ref])).toString().trim() || undefined,
    async commit(ref, parent, message, files) {
      const [sha = ''] = await makeCommits(git, [{ message, parent, files }]);
      await git.run(['update-ref', ref, sha, parent ?? '']);
    },
    async delete(ref, tip) {
      await git.run(['update-ref', '-d', ref, tip]);
    },
  };
}
