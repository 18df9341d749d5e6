import { DEFAULT_PREFIX } from '../../lifecycle/branches.js';
import type { Proposals, PullRequest } from '../repository.js';
import { githubBranches } from './branches.js';
import { GitHubRefusal, unless } from './client.js';
import { baseCommit, type GitHubRepo } from './files.js';

/** Marks a pull request as lapse's own when `proposals.branchPrefix` means that its branch name does not. */
const MARKER = '<!-- lapse:proposal -->';

const marked = (branch: string, body: string) => (branch.startsWith(DEFAULT_PREFIX) ? body : `${body}\n\n${MARKER}`);

/**
 * For an optional step, such as adding a label: returns why GitHub refused it. Other faults are thrown, to be retried.
 */
async function refusalOf(call: Promise<unknown>): Promise<string | undefined> {
  try {
    await call;
    return undefined;
  } catch (error) {
    if (error instanceof GitHubRefusal && error.status !== 401) return error.message;
    throw error;
  }
}

interface ApiPullRequest {
  number: number;
  html_url: string;
  state: string;
  merged_at: string | null;
  mergeable?: boolean | null;
  head: { ref: string };
}

function toPullRequest({ number, html_url, state, merged_at, mergeable, head }: ApiPullRequest): PullRequest {
  const status = merged_at ? 'merged' : state === 'open' ? 'open' : 'closed';
  return {
    branch: head.ref,
    status,
    number,
    url: html_url,
    conflicts: typeof mergeable === 'boolean' ? !mergeable : undefined,
  };
}

export function githubProposals(remote: GitHubRepo): Proposals {
  const { octokit, repo, base } = remote;
  const pull = ({ number = 0 }: PullRequest) => ({ ...repo, pull_number: number });

  async function find(branch: string, number?: number): Promise<PullRequest | undefined> {
    if (number) {
      const { data } = await octokit.pulls.get({ ...repo, pull_number: number });
      // Only the issue behind a pull request says who closed it.
      const closer = async () =>
        (await octokit.issues.get({ ...repo, issue_number: number }).catch(unless(403, 404)))?.data.closed_by;
      const account = data.state === 'open' ? undefined : (data.merged_by ?? (await closer()));
      return { ...toPullRequest(data), settledBy: account ? `@${account.login}` : undefined };
    }
    const { data } = await octokit.pulls.list({ ...repo, head: `${repo.owner}:${branch}`, state: 'all' });
    const found = data.find(({ head }) => head.ref === branch);
    return found && toPullRequest(found);
  }

  async function ask(pullRequest: PullRequest, names: string[]): Promise<string | undefined> {
    const bare = names.map((name) => name.replace(/^@/, ''));
    const reviewers = bare.filter((name) => !name.includes('/'));
    const team_reviewers = bare.flatMap((name) => name.split('/')[1] ?? []);
    return refusalOf(octokit.pulls.requestReviewers({ ...pull(pullRequest), reviewers, team_reviewers }));
  }

  return {
    ...githubBranches(remote),
    find,
    async listOpen() {
      const open = await octokit.paginate(octokit.pulls.list, { ...repo, base, state: 'open', per_page: 100 });
      return open
        .filter(({ head, base }) => head.repo?.id === base.repo.id)
        .filter(({ head, body }) => head.ref.startsWith(DEFAULT_PREFIX) || body?.includes(MARKER))
        .map(({ head }) => head.ref);
    },
    async open(branch, { title, body }) {
      try {
        return toPullRequest(
          (await octokit.pulls.create({ ...repo, head: branch, base, title, body: marked(branch, body) })).data,
        );
      } catch (error) {
        unless(422)(error);
        const existing = await find(branch);
        if (existing) return existing;
        // The base branch may have been renamed since it was read.
        await baseCommit(remote);
        throw error;
      }
    },
    async describe(pullRequest, { title, body }) {
      await octokit.pulls.update({ ...pull(pullRequest), title, body: marked(pullRequest.branch, body) });
    },
    async requestReviewers(pullRequest, reviewers) {
      if (reviewers.length === 0 || !(await ask(pullRequest, reviewers))) return [];
      // GitHub refuses the whole request if it refuses one reviewer, so ask for each separately.
      const refused = [];
      for (const reviewer of reviewers) {
        const reason = await ask(pullRequest, [reviewer]);
        if (reason) refused.push({ reviewer, reason });
      }
      return refused;
    },
    label: ({ number = 0 }, labels) => refusalOf(octokit.issues.addLabels({ ...repo, issue_number: number, labels })),
    async comment({ number = 0 }, key, text) {
      const issue = { ...repo, issue_number: number };
      const marker = `<!-- lapse:${key} -->`;
      const comments = await octokit.paginate(octokit.issues.listComments, { ...issue, per_page: 100 });
      if (comments.some(({ body }) => body?.includes(marker))) return;
      await octokit.issues.createComment({ ...issue, body: `${text}\n\n${marker}` });
    },
    async close(pullRequest) {
      await octokit.pulls.update({ ...pull(pullRequest), state: 'closed' }).catch(async (error: unknown) => {
        // It may have been merged a moment ago, which the read that follows will show.
        unless(422)(error);
        if ((await find(pullRequest.branch, pullRequest.number))?.status === 'open') throw error;
      });
    },
  };
}
