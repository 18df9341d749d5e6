/** The restore for an incident. It needs the repository alone, so it works while Temporal and the worker are down. */

import { randomBytes } from 'node:crypto';
import { isoDay } from '../config/dates.js';
import { DAY, parseDuration } from '../config/duration.js';
import { UsageError } from '../config/errors.js';
import type { Config } from '../config/schema.js';
import { currentUser } from '../config/user.js';
import { isRestoreOf, restoreBranch } from '../lifecycle/branches.js';
import { type ClaimPlan, planRestore } from '../register/plans/claim.js';
import { unifiedDiff } from '../register/plans/diff.js';
import { openRepository } from '../services/open-repository.js';
import { ensurePullRequest } from '../services/pull-requests.js';
import { snapshotsOf } from '../services/snapshots.js';
import { describeRestore } from '../wording/pull-request.js';

export interface RestoreOptions {
  reason: string;
  /** How long the reprieve lasts, spelt as in the settings. By default `7d`. */
  for?: string;
  by?: string;
  dryRun?: boolean;
}

export interface RestoreResult extends Pick<ClaimPlan, 'page' | 'restored' | 'flags'> {
  /** The end of the reprieve, as an ISO instant. */
  until: string;
  /** The changed lines, and none beside them. */
  diff: string;
  /** Null in a dry run. */
  proposal: { branch: string; url: string | null } | null;
  warning: string | null;
}

export async function restore(
  config: Config,
  page: string,
  options: RestoreOptions,
  env = process.env,
): Promise<RestoreResult> {
  const { by = currentUser(), dryRun } = options;
  const reason = options.reason.trim().slice(0, 300);
  const duration = parseDuration(options.for ?? '7d');
  if (!duration || duration > 366 * DAY)
    throw new UsageError(`"${options.for}" is not a duration of up to 366d. Give one such as 7d (units: s, m, h, d).`);
  if (!reason) throw new UsageError('The reason is missing or empty.');

  const repository = await openRepository(config, env);
  const snapshots = snapshotsOf(repository.files, config);
  const { commit, register } = await snapshots.latest();
  const until = Date.now() + duration;
  const plan = planRestore(register, page, { date: isoDay(Date.now()), until, reason, by });
  const result = {
    page,
    restored: plan.restored,
    flags: plan.flags,
    until: new Date(until).toISOString(),
    diff: unifiedDiff(plan.files, 0),
  };
  if (dryRun) return { ...result, proposal: null, warning: null };

  // Running it again updates the open proposal.
  const { branchPrefix } = config.proposals;
  const open = (await repository.proposals.listOpen()).find((name) => isRestoreOf(page, name, branchPrefix));
  const branch = open ?? restoreBranch(page, randomBytes(4).toString('hex'), branchPrefix);
  const draft = { ...plan, ...describeRestore(plan, { by, reason, until }), branch, commit, pages: [page] };
  const { url = null, warning = null } = await ensurePullRequest({ ...repository, config, snapshots }, draft);
  return { ...result, proposal: { branch, url }, warning };
}
