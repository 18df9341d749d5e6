/** Every proposal is opened, refreshed and withdrawn here. Any step may have been done by an earlier attempt. */

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../config/duration.js';
import { TransientError } from '../config/errors.js';
import type { Settings } from '../config/schema.js';
import { unique } from '../register/collections.js';
import type { FileEdit, Flag } from '../register/facts.js';
import { unifiedDiff } from '../register/plans/diff.js';
import type { Description } from '../wording/pull-request.js';
import { stopIfSuperseded } from './attempt.js';
import { codeOwners } from './codeowners.js';
import type { Proposals, PullRequest, Repository } from './repository.js';
import type { Snapshots } from './snapshots.js';

export interface Draft extends Description {
  branch: string;
  /** The commit that the files were planned on. */
  commit: string;
  /** The pages whose reviewers are asked. */
  pages: string[];
  files: FileEdit[];
  flags: Flag[];
  /**
   * Dates that matter to the plan. The fingerprint ignores all others, or the change-log entry's date would change it
   * daily.
   */
  days?: string[];
}

export interface Ensured {
  number?: number;
  url?: string;
  /** The fingerprint of the plan. */
  plan?: string;
  /** False where the pull request was left as it was, because a person has answered it or worked on it. */
  holdsDraft: boolean;
  pushed: boolean;
  warning?: string;
}

interface Target extends Pick<Repository, 'files' | 'proposals'> {
  config: Pick<Settings, 'pages' | 'proposals'>;
  snapshots: Snapshots;
}

/** Ensures that the branch holds the draft and has its pull request. `opened` is what an earlier call returned. */
export async function ensurePullRequest(
  target: Target,
  draft: Draft,
  opened?: Pick<Ensured, 'number' | 'plan'>,
): Promise<Ensured> {
  const { proposals } = target;
  const { branch, commit, body } = draft;
  const title = target.config.proposals.titlePrefix + draft.title;
  const plan = fingerprint(draft);
  const untouched = ({ number, url }: PullRequest) => ({
    number,
    url,
    plan: opened ? opened.plan : plan,
    holdsDraft: !opened,
    pushed: false,
  });

  let pullRequest = await proposals.find(branch, opened?.number);
  if (pullRequest && pullRequest.status !== 'open') return untouched(pullRequest);

  const tip = await proposals.tip(branch);
  const isStale =
    tip !== undefined &&
    ((tip.plan ?? opened?.plan ?? plan) !== plan ||
      (pullRequest && tip.parent !== commit && (await hasConflicts(proposals, pullRequest))));
  if (isStale && !tip.plan && pullRequest && opened) {
    const warning =
      'The base branch has changed, so this proposal is out of date. A person has worked on its branch, so it was left alone: please update it by hand.';
    stopIfSuperseded();
    await proposals.comment(pullRequest, `stale-${tip.sha}`, warning);
    return { ...untouched(pullRequest), warning };
  }

  const pushed = tip ? Boolean(isStale && tip.plan) : !opened;
  if (pushed) {
    const { entries } = await target.snapshots.at(commit);
    stopIfSuperseded();
    const files = draft.files.map(({ path, content }) => ({
      path,
      content,
      mode: entries.get(path)?.mode ?? '100644',
    }));
    await proposals.push({ branch, parent: commit, plan, title, body, files }, tip?.sha);
  }
  stopIfSuperseded();
  // Update the text only after the push, since GitHub may refuse the push. An earlier attempt may have stopped between
  // the two.
  if (pullRequest && (pushed || (tip?.plan === plan && opened?.plan !== plan)))
    await proposals.describe(pullRequest, { title, body });
  pullRequest ??= await proposals.open(branch, { title, body });
  const { number, url } = pullRequest;
  const warnings =
    !opened && number ? [await askForReview(target, draft, pullRequest), await label(target, pullRequest)] : [];
  const warning = warnings.filter(Boolean).join(' ') || undefined;
  return { number, url, plan, holdsDraft: true, pushed, warning };
}

/**
 * GitHub works out conflicts in the background, and sends no event when it has. So if it still does not know, fail the
 * step, and it is tried again.
 */
async function hasConflicts(proposals: Proposals, { branch, number, conflicts }: PullRequest): Promise<boolean> {
  if (conflicts !== undefined || !number) return Boolean(conflicts);
  for (const pause of [SECOND / 4, 2 * SECOND]) {
    await sleep(pause);
    const again = await proposals.find(branch, number);
    if (again?.status !== 'open') return false;
    if (again.conflicts !== undefined) return again.conflicts;
  }
  throw new TransientError(`GitHub has not yet worked out whether ${branch} conflicts with the base branch.`);
}

async function label({ config, proposals }: Target, pullRequest: PullRequest): Promise<string | undefined> {
  const { labels } = config.proposals;
  const reason = labels.length > 0 ? await proposals.label(pullRequest, labels) : undefined;
  return reason && `The labels in proposals.labels were not added. ${reason}`;
}

/** What a reviewer approved: the changed lines and the flags, whatever the day and wherever in the file they stand. */
function fingerprint({ files, flags, days = [] }: Draft): string {
  const changed = unifiedDiff(files, 0)
    .split('\n')
    .filter((line) => /^[+-]/.test(line));
  const text = JSON.stringify([changed, flags.map(({ reason, principal, scope }) => [reason, principal, scope])]);
  return createHash('sha256')
    .update(text.replace(/\d{4}-\d\d-\d\d/g, '') + days.join())
    .digest('hex')
    .slice(0, 16);
}

async function askForReview(
  target: Target,
  { pages, commit, files }: Draft,
  pullRequest: PullRequest,
): Promise<string | undefined> {
  const configured = pages.map((page) => target.config.pages[page]?.reviewers);
  const fromCodeOwners = configured.includes(undefined)
    ? await codeOwners(
        target.files,
        commit,
        files.map(({ path }) => path),
      )
    : [];
  const reviewers = unique([...configured.flatMap((names) => names ?? []), ...fromCodeOwners]);
  if (reviewers.length === 0)
    return `No reviewer was asked, because neither pages.${pages[0]}.reviewers nor CODEOWNERS names one.`;
  const refused = await target.proposals.requestReviewers(pullRequest, reviewers);
  if (refused.length === 0) return undefined;
  const names = refused.map(({ reviewer }) => reviewer).join(' or ');
  const reasons = unique(refused.map(({ reason }) => reason)).join(' ');
  return `GitHub would not ask ${names} to review. Check their access to the repository, and ask them by hand. ${reasons}`;
}

/** Closes a proposal and deletes its branch, unless a person has worked on it. Says whether it ended unmerged. */
export async function ensureWithdrawn(
  proposals: Proposals,
  { branch, why }: { branch: string; why: string },
): Promise<boolean> {
  const pullRequest = await proposals.find(branch);
  if (pullRequest?.status === 'merged') return false;
  if (pullRequest?.status === 'open') {
    await proposals.comment(pullRequest, 'withdrawn', `Closing this, because ${why}.`);
    await proposals.close(pullRequest);
  }
  const tip = await proposals.tip(branch);
  if (tip?.plan) await proposals.deleteBranch(branch, tip);
  return pullRequest !== undefined;
}
