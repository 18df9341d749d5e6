import { PassingFault } from '../faults.js';
import type { GitHubRepo } from './github-files.js';
import { unless } from './octokit.js';
import { PLAN_TRAILER, type Proposals, type Review, trailerOf } from './repository.js';

/** A commit is ours only while it still has the tree that it was made with. An amended one keeps its message. */
const TREE_TRAILER = 'Lapse-Tree';

interface PullRequest {
  number: number;
  html_url: string;
  state: string;
  merged_at: string | null;
  mergeable?: boolean | null;
  head: { ref: string };
}

function reviewOf({ number, html_url, state, merged_at, mergeable, head }: PullRequest): Review {
  const status = merged_at ? 'merged' : state === 'open' ? 'open' : 'closed';
  return { branch: head.ref, status, number, url: html_url, conflicts: mergeable === false };
}

export function githubProposals({ octokit, repo, base }: GitHubRepo): Proposals {
  const pull = ({ number = 0 }: Review) => ({ ...repo, pull_number: number });
  const shaOf = async (branch: string) =>
    (await octokit.git.getRef({ ...repo, ref: `heads/${branch}` }).catch(unless(404)))?.data.object.sha;

  async function find(branch: string, number?: number): Promise<Review | undefined> {
    if (number) return reviewOf((await octokit.pulls.get({ ...repo, pull_number: number })).data);
    const { data } = await octokit.pulls.list({ ...repo, head: `${repo.owner}:${branch}`, state: 'all' });
    const found = data.find(({ head }) => head.ref === branch);
    return found && reviewOf(found);
  }

  async function ask(review: Review, names: string[]): Promise<boolean> {
    const bare = names.map((name) => name.replace(/^@/, ''));
    const reviewers = bare.filter((name) => !name.includes('/'));
    const team_reviewers = bare.flatMap((name) => name.split('/')[1] ?? []);
    return octokit.pulls.requestReviewers({ ...pull(review), reviewers, team_reviewers }).then(
      () => true,
      () => false,
    );
  }

  return {
    find,
    async tip(branch) {
      const sha = await shaOf(branch);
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
      const message = `${title}\n\n${PLAN_TRAILER}: ${plan}\n${TREE_TRAILER}: ${tree}\n`;
      const { sha } = (await octokit.git.createCommit({ ...repo, message, tree, parents: [parent] })).data;
      if (!replacing) {
        await octokit.git.createRef({ ...repo, ref: `refs/heads/${branch}`, sha }).catch(async (error: unknown) => {
          unless(422)(error);
          if (!(await shaOf(branch))) throw error;
        });
        return;
      }
      // GitHub has no conditional force-push, so look at the last possible moment.
      if ((await shaOf(branch)) !== replacing) throw new PassingFault(`${branch} moved while it was being refreshed.`);
      await octokit.git.updateRef({ ...repo, ref: `heads/${branch}`, sha, force: true });
    },
    async open(branch, { title, body }) {
      try {
        return reviewOf((await octokit.pulls.create({ ...repo, head: branch, base, title, body })).data);
      } catch (error) {
        unless(422)(error);
        const existing = await find(branch);
        if (!existing) throw error;
        return existing;
      }
    },
    async describe(review, { title, body }) {
      await octokit.pulls.update({ ...pull(review), title, body });
    },
    async requestReviewers(review, reviewers) {
      if (reviewers.length === 0 || (await ask(review, reviewers))) return [];
      // One refusal fails them all.
      const refused: string[] = [];
      for (const reviewer of reviewers) if (!(await ask(review, [reviewer]))) refused.push(reviewer);
      return refused;
    },
    async comment({ number = 0 }, key, text) {
      const issue = { ...repo, issue_number: number };
      const marker = `<!-- lapse:${key} -->`;
      const comments = await octokit.paginate(octokit.issues.listComments, { ...issue, per_page: 100 });
      if (comments.some(({ body }) => body?.includes(marker))) return;
      await octokit.issues.createComment({ ...issue, body: `${text}\n\n${marker}` });
    },
    async close(review) {
      await octokit.pulls.update({ ...pull(review), state: 'closed' }).catch(async (error: unknown) => {
        // It may have been merged a moment ago, which the read that follows will show.
        unless(422)(error);
        if ((await find(review.branch, review.number))?.status === 'open') throw error;
      });
    },
    async deleteBranch(branch) {
      // A branch that is already gone, or that a rule protects, does no harm.
      await octokit.git.deleteRef({ ...repo, ref: `heads/${branch}` }).catch(unless(404, 422));
    },
  };
}
