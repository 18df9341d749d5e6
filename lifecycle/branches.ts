/** The names of proposals' branches. The prefix is a setting, so an open proposal may have an earlier one. */

/**
 * Every branch with this prefix counts as a proposal. That does not hold for a custom prefix, which people's own
 * branches may share.
 */
export const DEFAULT_PREFIX = 'lapse/';

const branchStem = (page: string) => page.replace(/[^\w-]+/g, '-').slice(0, 60);

/**
 * Also removes a prefix from earlier settings. The rest of the name never has a slash, so all up to the last slash is
 * prefix.
 */
const withoutPrefix = (branch: string, prefix: string) =>
  (branch.startsWith(prefix) ? branch.slice(prefix.length) : branch).replace(/.*\//, '');

/** `id` is a word, a dash and a number. */
export function branchName(page: string, kind: 'freeze' | 'claim', id: string, prefix: string): string {
  return `${prefix}${branchStem(page)}-${kind}-${id}`;
}

export function isBranchOf(page: string, branch: string, prefix: string): boolean {
  return /^(.*)-(?:freeze|claim)-\w+-\d+$/.exec(withoutPrefix(branch, prefix))?.[1] === branchStem(page);
}

export const reviewBranch = (day: string, serial: number, prefix: string): string => `${prefix}review-${day}-${serial}`;

export function restoreBranch(page: string, id: string, prefix: string): string {
  return `${prefix}${branchStem(page)}-restore-${id}`;
}

export function isRestoreOf(page: string, branch: string, prefix = DEFAULT_PREFIX): boolean {
  return /^(.*)-restore-\w+$/.exec(withoutPrefix(branch, prefix))?.[1] === branchStem(page);
}

/** The day in the name, if it is a review's branch. */
export const reviewDayOf = (branch: string): string | undefined => /review-(\d{4}-\d\d-\d\d)-\w+$/.exec(branch)?.[1];

/** Whether it is a review's branch or a restore's. No page's workflow follows those, so the watcher does. */
export function isUnfollowed(branch: string): boolean {
  return Boolean(reviewDayOf(branch)) || /-restore-\w+$/.test(branch);
}

/**
 * Whether the name looks like a proposal's, whatever its prefix. That is a reason to look at the branch, and proves
 * nothing.
 */
export function mayBeProposal(branch: string): boolean {
  return branch.startsWith(DEFAULT_PREFIX) || isUnfollowed(branch) || /-(?:freeze|claim)-\w+-\d+$/.test(branch);
}
