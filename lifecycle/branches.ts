/** The names of proposals' branches. The prefix is a setting, so an open proposal may have an earlier one. */

/** Every branch under it counts as a proposal. Any other prefix may be shared with people's own branches. */
export const DEFAULT_PREFIX = 'lapse/';

const branchStem = (page: string) => page.replace(/[^\w-]+/g, '-').slice(0, 60);

/** No stem holds a slash, so all up to the last one is an earlier prefix. */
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

/** A review's proposal or a restore, which no lapse is expected to follow. */
export function isUnfollowed(branch: string): boolean {
  return Boolean(reviewDayOf(branch)) || /-restore-\w+$/.test(branch);
}

/** By its name alone, whatever the prefix: a reason to look, and no proof. */
export function mayBeProposal(branch: string): boolean {
  return branch.startsWith(DEFAULT_PREFIX) || isUnfollowed(branch) || /-(?:freeze|claim)-\w+-\d+$/.test(branch);
}
