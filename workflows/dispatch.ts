import { sleep, upsertMemo, workflowInfo } from '@temporalio/workflow';
import { withholdMassLapse } from '../lifecycle/mass-lapse.js';
import { joinReports, type OffboardingReport, type PageNote } from '../lifecycle/reports.js';
import { type OffboardingInput, WAITING_MEMO } from './messages.js';
import { activity } from './proxies.js';
import type { Step } from './retry.js';

const NOTICES_IN_A_STEP = 1000;
/** Milliseconds between looks for the pages' answers. After the last, a page is reported as queued. */
const PAUSES = [300, 500, 1000, 2000, 3000, 5000, 8000, 10_000];

/** Puts notices in the ledger and wakes their pages, unless this is a dry run or too many would lapse at once. */
export async function dispatch(
  step: Step,
  { notices, feed, by, dryRun = false, confirm, receivedAt, isWithheld }: OffboardingInput,
): Promise<OffboardingReport> {
  // The sender's clock may be wrong, and Temporal's is the one that the timers run on.
  const { runId: id, startTime } = workflowInfo();
  const batch = { feed, by, at: receivedAt ?? startTime.getTime(), isConfirmed: confirm };

  async function admit(doing: string, mode: 'trial' | 'withhold' | 'record'): Promise<OffboardingReport> {
    const reports: OffboardingReport[] = [];
    for (let from = 0; from === 0 || from < notices.length; from += NOTICES_IN_A_STEP) {
      const part = { ...batch, id: `${id}.${from}`, notices: notices.slice(from, from + NOTICES_IN_A_STEP) };
      const options = { receipt: id, dryRun: mode !== 'record', isWithheld: mode === 'withhold' };
      reports.push(
        await step(doing, () => activity(doing, '1 hour').admit({ batch: part, now: Date.now(), ...options })),
      );
    }
    return { ...joinReports(reports), dryRun };
  }

  if (isWithheld) return admit('Noting the withheld notices', 'withhold');
  // One person's notice is never a mass lapse, but one row of a file may be.
  const isGuarded = !confirm && (feed === 'file' || feed === 'review' || notices.length > 1);
  if (dryRun || isGuarded) {
    const forecast = await admit('Working out what would start', 'trial');
    const withheld = isGuarded && withholdMassLapse(forecast);
    if (withheld && !dryRun) await admit('Noting the withheld notices', 'withhold');
    if (withheld || dryRun) return withheld || forecast;
  }
  const report = await admit('Recording the notices', 'record');
  upsertMemo({ [WAITING_MEMO]: null });

  const woken = report.pages.items.filter(({ result }) => result === 'started' || result === 'watching');
  const queued = await awaitPages(step, woken);
  const items = report.pages.items.map((item) => {
    const note = queued.find(({ page }) => page === item.page);
    return note && woken.includes(item) ? { ...note, result: 'queued' as const } : item;
  });
  return { ...report, pages: { ...report.pages, items } };
}

/** Waits until `lapse status` shows what this job has done. Returns the pages for which it does not yet. */
export async function awaitPages(step: Step, woken: PageNote[]): Promise<PageNote[]> {
  let waiting: (PageNote & { isBlocked?: boolean })[] = woken;
  for (const pause of PAUSES) {
    if (waiting.every(({ isBlocked }) => isBlocked)) break;
    await sleep(pause, { summary: 'Let the pages answer' });
    const input = { pages: waiting.map(({ page }) => page), receipt: workflowInfo().runId };
    waiting = await step('Collecting answers', () => activity('Collect the answers').unanswered(input));
  }
  return waiting.map(({ page, message }) => ({ page, message }));
}
