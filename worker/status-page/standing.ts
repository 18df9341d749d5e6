/** Where a page stands. The overview and the page's own view both ask here, so they cannot disagree. */

import { isRestoreOf } from '../../lifecycle/branches.js';
import { isEnding } from '../../lifecycle/states.js';
import type { LapseRun, WatcherStatus } from '../../lifecycle/status.js';
import type { LapseView } from '../../lifecycle/view.js';
import { byPrincipal, unique } from '../../register/collections.js';
import type { Finding, PrincipalScopes } from '../../register/facts.js';
import { namesNobody } from '../../register/page/owner.js';
import type { Page } from '../../register/page/page.js';
import { owedTo } from '../../register/plans/owed.js';
import { isRosterReadable, type Register } from '../../register/register.js';
import type { PullRequest } from '../../services/repository.js';
import { type LapseStatus, toStatus } from '../../wording/status-row.js';
import { describeLost } from '../../wording/watcher-warnings.js';

export interface Standing {
  slug: string;
  /** Missing where the register lacks the page, or cannot be read. */
  page?: Page;
  /** The newest lapse, open or not. */
  row?: LapseStatus;
  lapse?: LapseView;
  /** The lapse, while it has not ended and its workflow runs. */
  open?: LapseStatus;
  /** What freezes took, and the roster still lacks. */
  out: PrincipalScopes[];
  /** The open proposal of a `lapse restore`, which no workflow knows of. */
  restore?: PullRequest;
  /** The page is counted under the first. */
  badges: string[];
  /** What a person has to do something about. */
  troubles: string[];
}

export interface Sources {
  register?: Register;
  watched?: WatcherStatus;
  restores: PullRequest[];
  branchPrefix?: string;
}

export function standingOf(
  slug: string,
  run: LapseRun | undefined,
  { register, watched, restores, branchPrefix }: Sources,
): Standing {
  const page = register?.pages.get(slug);
  const row = run?.state && toStatus(run);
  const unended = row && !isEnding(row.state) ? row : undefined;
  const isLost = watched?.lost.includes(slug) && !unended;
  // Rule R11: the roster says what is frozen, whatever the log or the workflow says.
  const isUnknown = register && page?.standingFreeze && !isRosterReadable(register);
  const out = register && page?.standingFreeze && !isUnknown ? byPrincipal(owedTo(register, page)) : [];

  const badges = [
    out.length > 0 && 'frozen',
    (page?.problems.length || isUnknown) && 'unreadable',
    isLost && 'lost',
    unended && (unended.stopped ? 'stopped' : unended.state),
  ].flatMap((name) => name || []);
  const troubles = [
    ...(page?.problems.map(describeFinding) ?? []),
    ...(isLost ? [describeLost([slug])] : []),
    ...(watched?.drift.flatMap((it) => (it.page === slug ? `Drift: ${it.text}` : [])) ?? []),
    ...(row ? troublesOf(row) : []),
  ];
  return {
    slug,
    page,
    row,
    lapse: run?.view,
    open: unended?.stopped ? undefined : unended,
    out,
    restore: restores.find(({ branch }) => isRestoreOf(slug, branch, branchPrefix)),
    badges: badges.length > 0 || !page ? badges : [withoutLapse(page)],
    troubles: unique(troubles),
  };
}

function withoutLapse({ eligible, owner, standingFreeze }: Page): string {
  if (!eligible) return 'exempt';
  if (!namesNobody(owner)) return 'owned';
  return standingFreeze ? 'lapsed' : 'unassigned';
}

function troublesOf({ stopped, blocked, doubt, undelivered, lateIn }: LapseStatus): string[] {
  const messages = undelivered === 1 ? '1 message is' : `${undelivered} messages are`;
  return [
    stopped && `Its workflow was ${stopped}, so nothing happens. \`lapse recover\` resumes it.`,
    blocked && `Blocked: ${blocked.reason}`,
    doubt,
    undelivered > 0 && `${messages} not getting through. Warn the counterpart by hand if the deadline is near.`,
    lateIn.length > 0 && `Merged, but not deployed to ${lateIn.join(', ')}.`,
  ].flatMap((text) => text || []);
}

export function describeFinding({ file, line, message, remedy }: Finding): string {
  return `${file}:${line}: ${message} ${remedy}`;
}

export function awaitsReview({ open }: Standing): boolean {
  return open?.state === 'proposed' || open?.state === 'claiming';
}
