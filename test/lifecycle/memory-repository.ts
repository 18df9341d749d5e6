import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Change, Files, Proposals, PullRequest } from '../../services/repository.js';
import type { Changes } from '../support/processes.js';

const shaOf = (text: string) => createHash('sha1').update(text).digest('hex');

/** Git in memory, so that thousands of months can be played in seconds. The stories use the real thing. */
export function memoryRepository(initial: Record<string, string>) {
  const commits = [initial];
  const branches = new Map<string, Change>();
  const tips = new Map<string | number, Record<string, string>>();
  const reviews = new Map<string, PullRequest>();
  const at = (commit: string | number = commits.length - 1) => tips.get(commit) ?? commits[Number(commit)] ?? {};
  const conflicts = ({ parent, files }: Change) => files.some(({ path }) => at()[path] !== at(parent)[path]);
  const texts = new Map<string, string>();

  function commit(changes: Changes) {
    commits.push(
      Object.fromEntries(
        Object.entries({ ...at(), ...changes }).flatMap(([path, text]) => (text === null ? [] : [[path, text]])),
      ),
    );
  }

  const files: Files = {
    head: async () => String(commits.length - 1),
    list: async (commit, folder, options) =>
      Object.entries(at(commit))
        .filter(([path]) => (options?.deep ? path.startsWith(`${folder}/`) : posix.dirname(path) === folder))
        .map(([path, text]) => {
          texts.set(shaOf(text), text);
          return { path, sha: shaOf(text), mode: '100644', size: text.length };
        }),
    paths: async (commit) => Object.keys(at(commit)),
    changesTo: async (head, path, most) =>
      [...commits.keys()]
        .filter((index) => index <= Number(head) && commits[index][path] !== commits[index - 1]?.[path])
        .reverse()
        .slice(0, most)
        .map(String),
    parentOf: async (commit) => (commit === '0' ? undefined : `${Number(commit) - 1}`),
    read: async (entries) => new Map(entries.map(({ sha }) => [sha, Buffer.from(texts.get(sha) ?? '')])),
    urlOf: () => undefined,
  };

  const settle = (branch: string, status: PullRequest['status']) => void reviews.set(branch, { branch, status });
  const proposals: Proposals = {
    async find(branch) {
      const [review, change] = [reviews.get(branch), branches.get(branch)];
      return review && { ...review, conflicts: review.status === 'open' && change && conflicts(change) };
    },
    async tip(branch) {
      const change = branches.get(branch);
      return change && { sha: shaOf(JSON.stringify(change)), parent: change.parent, plan: change.plan };
    },
    listOpen: async () => open(),
    async push(change) {
      branches.set(change.branch, change);
      const written = Object.fromEntries(change.files.map(({ path, content }) => [path, content]));
      tips.set(shaOf(JSON.stringify(change)), { ...at(change.parent), ...written });
    },
    async open(branch) {
      settle(branch, 'open');
      return { branch, status: 'open' };
    },
    close: async ({ branch }) => settle(branch, 'closed'),
    deleteBranch: async (branch) => void branches.delete(branch),
    describe: async () => {},
    label: async () => undefined,
    comment: async () => {},
    requestReviewers: async () => [],
  };

  const open = () => [...reviews.values()].filter(({ status }) => status === 'open').map(({ branch }) => branch);
  return {
    files,
    proposals,
    commit,
    open,
    /** The text of the open proposal. */
    body: () => branches.get(open()[0] ?? '')?.body,
    read: (path: string) => at()[path],
    /** Each file that a proposal changes, before and after. */
    diff(branch: string) {
      const { parent, files = [] } = branches.get(branch) ?? {};
      return files.map(({ path, content }) => ({ path, before: at(parent)[path] ?? '', after: content }));
    },
    close: (...which: string[]) => (which.length > 0 ? which : open()).map((branch) => settle(branch, 'closed')),
    /** Reopens the newest closed proposal that still has its branch. */
    reopen() {
      const closed = [...reviews.values()].findLast(
        ({ status, branch }) => status === 'closed' && branches.has(branch),
      );
      if (closed) settle(closed.branch, 'open');
      return closed?.branch;
    },
    merge(branch = open()[0] ?? '') {
      const change = branches.get(branch);
      if (!change || conflicts(change)) return false;
      commit(Object.fromEntries(change.files.map(({ path, content }) => [path, content])));
      settle(branch, 'merged');
      return true;
    },
  };
}
