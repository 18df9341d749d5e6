import { cached } from '../cached.js';
import { unless } from './client.js';
import type { GitHubRepo } from './files.js';
import { type GraphqlReply, graphql } from './graphql.js';

/** As the target of a move, it deletes the ref. */
export const NO_COMMIT = '0'.repeat(40);

const UPDATE_REFS = 'mutation($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }';

/** `lost` means that another writer got there first. */
type Outcome = 'done' | 'lost';

/** Writes that never overwrite another writer's commit. Every `name` begins with `refs/`. */
export function githubRefs({ octokit, repo }: GitHubRepo) {
  const nodeId = cached(1, async () => (await octokit.repos.get(repo)).data.node_id);
  const tip = async (name: string) =>
    (await octokit.git.getRef({ ...repo, ref: name.replace(/^refs\//, '') }).catch(unless(404)))?.data.object.sha;

  /**
   * When another writer got there first, GitHub's error looks like any other failure. So read the ref to see what
   * happened. Returns undefined if it has not moved, which means that the failure was real.
   */
  async function raceOutcome(name: string, from: string, to: string): Promise<Outcome | undefined> {
    const now = (await tip(name)) ?? NO_COMMIT;
    if (now === from) return undefined;
    return now === to ? 'done' : 'lost';
  }
  const unlessRaced = (name: string, from: string, to: string) => async (error: unknown) =>
    (await raceOutcome(name, from, to)) ?? Promise.reject(error);

  return {
    tip,
    create: (name: string, sha: string): Promise<Outcome> =>
      octokit.git.createRef({ ...repo, ref: name, sha }).then(() => 'done', unlessRaced(name, NO_COMMIT, sha)),

    /**
     * Moves a ref only if it is still at `from`. This needs GraphQL: REST cannot say which commit it expects, and for a
     * ref that is not a branch it does not even insist on a fast-forward.
     */
    async move(name: string, from: string, to: string): Promise<Outcome | { refused: GraphqlReply }> {
      const refUpdates = [{ name, beforeOid: from, afterOid: to, force: name.startsWith('refs/heads/') }];
      return graphql(octokit, UPDATE_REFS, { input: { repositoryId: await nodeId(repo.repo), refUpdates } }).then(
        async (reply) =>
          reply.errors.length === 0 ? 'done' : ((await raceOutcome(name, from, to)) ?? { refused: reply }),
        unlessRaced(name, from, to),
      );
    },
  };
}
