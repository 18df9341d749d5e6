import {
  condition,
  makeContinueAsNewFunc,
  patched,
  setHandler,
  sleep,
  upsertMemo,
  workflowInfo,
} from '@temporalio/workflow';
import { MINUTE, SECOND } from '../config/duration.js';
import { isWellFormed } from '../lifecycle/command-schema.js';
import { backoff, isWorthTelling, type StepFailure } from '../lifecycle/failure.js';
import type { ReviewUpkeep } from '../lifecycle/reviews.js';
import { NOTHING_SEEN, type WatcherStatus } from '../lifecycle/status.js';
import { cannotRefreshReview, cannotWatch } from '../wording/watcher-messages.js';
import { failureOf } from './failure.js';
import {
  deploymentSignal,
  FORMAT,
  lookSignal,
  saveSignal,
  startedSignal,
  WATCHER_MEMO,
  type WatcherState,
} from './messages.js';
import { activity } from './proxies.js';
import { announce } from './squad-messages.js';

const LONGEST_HISTORY = 1000;

/**
 * Runs all year, one for each register. It polls once on behalf of every page, and copies the ledger into the
 * repository. No clock waits for it.
 */
export async function watcher(carried?: WatcherState): Promise<void> {
  const state: WatcherState = carried ?? { told: [], deployments: [] };
  let status = (workflowInfo().memo?.[WATCHER_MEMO] ?? NOTHING_SEEN) as WatcherStatus;
  function show(next: WatcherStatus): void {
    const shown = { ...next, isUpgraded: state.isUpgraded };
    if (JSON.stringify(shown) !== JSON.stringify(workflowInfo().memo?.[WATCHER_MEMO]))
      upsertMemo({ [WATCHER_MEMO]: shown });
    status = shown;
  }

  const wanted = { look: true, save: true, oldClocks: true, reviewDates: false };
  const want = (step: keyof typeof wanted) => () => {
    wanted[step] = true;
  };
  setHandler(lookSignal, want('look'));
  setHandler(saveSignal, want('save'));
  setHandler(deploymentSignal, (report) => {
    if (!isWellFormed('deployment', report)) return;
    state.deployments = [
      ...state.deployments.filter(({ environment }) => environment !== report.environment),
      { ...report, at: Date.now() },
    ];
    wanted.look = true;
  });
  setHandler(startedSignal, ({ told = [], deployments = [], isUpgraded, keys }) => {
    const isNew = (it: { environment: string }) =>
      !state.deployments.some(({ environment }) => environment === it.environment);
    state.deployments.push(...deployments.filter(isNew));
    state.told.push(...told);
    state.isUpgraded ||= isUpgraded;
    // Show the new keys at once. Commands are checked against this list, and the next look may be an hour away.
    show({ ...status, keys });
    Object.assign(wanted, { look: true, oldClocks: true });
  });

  let [poll, nextLook, failures, isTold] = [MINUTE, 0, 0, false];
  let upkeep: ReviewUpkeep[] = [];
  let isUpkeepTold = false;
  const steps = {
    oldClocks: () => activity("Take over an earlier version's saved clocks").importOldClocks(),
    save: () => activity('Save the ledger in the repository').saveLedger(),
    async look() {
      const keysBefore = status.keys;
      const found = await activity('Look at the register').look({ ...state, now: Date.now() });
      for (const message of found.messages) await announce(message);
      // A worker has started meanwhile. The look may have run on the one before it, with other keys.
      if (status.keys !== keysBefore && patched('keep-new-keys')) found.status.keys = status.keys;
      [state.told, status, poll, nextLook] = [found.told, found.status, found.poll, Date.now() + found.poll];
      wanted.save ||= found.isUnsaved;
      const due = found.upkeep ?? [];
      wanted.reviewDates ||= due.length > 0 && JSON.stringify(due) !== JSON.stringify(upkeep);
      upkeep = due;
    },
    // It reports its own failures, because they do not mean that the watcher cannot see the register.
    async reviewDates() {
      try {
        await activity("Keep the review's pull request current").followReviewDates(upkeep);
        isUpkeepTold = false;
      } catch (error) {
        const { needsPerson, reason } = failureOf(error);
        if (needsPerson && !isUpkeepTold) await announce(cannotRefreshReview(reason));
        // The next look then finds it due again.
        [upkeep, isUpkeepTold] = [[], isUpkeepTold || needsPerson];
      }
    },
  };

  for (;;) {
    const begunAt = Date.now();
    wanted.look ||= begunAt >= nextLook;
    // Each step runs even if another fails. A repository that refuses the ledger must still be watched.
    let failure: StepFailure | undefined;
    const failed: (keyof typeof steps)[] = [];
    for (const name of ['oldClocks', 'save', 'look', 'reviewDates'] as const) {
      if (!wanted[name]) continue;
      wanted[name] = false;
      await steps[name]().catch((error: unknown) => {
        failure ??= failureOf(error);
        failed.push(name);
      });
    }
    failures = failure ? failures + 1 : 0;
    if (failure && !isTold && isWorthTelling(failure, failures)) await announce(cannotWatch(failure.reason));
    isTold = failure !== undefined && (isTold || isWorthTelling(failure, failures));

    show({ ...status, blocked: failure?.reason.slice(0, 1000) });

    // In a burst it rests three times as long as it worked, which leaves the worker to the lapses.
    if (wanted.look || wanted.save)
      await sleep(Math.min(3 * (Date.now() - begunAt) + 1, 10 * SECOND), { summary: 'Gather more changes' });
    const wait = failure ? backoff(failures, poll, failure.retryAfter) : nextLook - Date.now();
    const isAsked = () => wanted.look || (wanted.save && !failure);
    if (!isAsked()) await condition(isAsked, Math.max(wait, 1), { summary: 'The next look' });
    // A page records several facts in a row, and one commit should hold them all.
    if (wanted.save && !wanted.look && Date.now() < nextLook)
      await condition(() => wanted.look, 2 * SECOND, { summary: 'Gather more facts' });
    for (const name of failed) wanted[name] = true;
    if (workflowInfo().continueAsNewSuggested || workflowInfo().historyLength > LONGEST_HISTORY) {
      return makeContinueAsNewFunc<typeof watcher>({ memo: { ...FORMAT, [WATCHER_MEMO]: status } })(state);
    }
  }
}
