import { workflowInfo } from '@temporalio/workflow';
import type { BatchReport, OffboardingReport } from '../lifecycle/reports.js';
import { noticeNeedsLook } from '../wording/review-summary.js';
import { awaitPages, dispatch } from './dispatch.js';
import type { OffboardingInput, UndoInput } from './messages.js';
import { activity } from './proxies.js';
import { retrying } from './retry.js';
import { announce } from './squad-messages.js';

/** Holds notices until the register can be read, and then records them. */
export async function offboarding(input: OffboardingInput): Promise<OffboardingReport> {
  const report = await dispatch(retrying('An offboarding notice', input.dryRun), input);
  // Most leavers own no page, and that is silent. Whatever a person must look at is not.
  const message = !input.dryRun && noticeNeedsLook(report);
  if (message) await announce(message);
  return report;
}

/** Takes back every notice and hand start since a time, also those that are still on their way. */
export async function undo({ dryRun = false, ...input }: UndoInput): Promise<BatchReport> {
  const step = retrying('A cancel', dryRun);
  const { runId: id, startTime } = workflowInfo();
  const fact = { ...input, type: 'undo', id, at: startTime.getTime() } as const;
  const pages = await step('Taking the notices back', () =>
    activity('Take the notices back', '1 hour').undo({ fact, now: Date.now(), dryRun }),
  );
  const stored = dryRun ? [] : await awaitPages(step, pages);
  const resultOn = (page: string) =>
    dryRun ? 'planned' : stored.some((it) => it.page === page) ? 'stored' : 'accepted';
  return { dryRun, pages: pages.map((note) => ({ ...note, result: resultOn(note.page) })) };
}
