import type { Refs } from '../repository.js';
import { makeCommit } from './commit.js';
import type { Git } from './run.js';

export function localRefs(git: Git): Refs {
  return {
    tip: async (ref) => (await git.run(['for-each-ref', '--format=%(objectname)', ref])).toString().trim() || undefined,
    async commit(ref, parent, message, files) {
      await git.run(['update-ref', ref, await makeCommit(git, message, parent, files), parent ?? '']);
    },
    async delete(ref, tip) {
      await git.run(['update-ref', '-d', ref, tip]);
    },
  };
}
