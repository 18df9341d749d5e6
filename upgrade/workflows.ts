/**
 * Replaces the workflows of versions 0.1 to 0.3, under the same ids, before a worker polls.
 *
 * Every step can be repeated, by this worker after a crash or by another beside it. A run is terminated before it is
 * read, so that no signal can arrive unseen, and its history is still there for a second attempt. Invitations, the
 * review's questions and messages to the squad have not changed, and simply go on.
 */

import type { WorkflowExecutionInfo } from '@temporalio/client';
import { z } from 'zod';
import type { ReadServices } from '../activities/services.js';
import { VIEW_BYTES } from '../activities/status.js';
import { promptly, type Temporal, unlessMissing } from '../client/connection.js';
import { offboardingOptions, startJob } from '../client/jobs.js';
import { lapseOptions, listWorkflows } from '../client/lapses.js';
import { booksOf } from '../client/ledger.js';
import { inParallel } from '../client/parallel.js';
import { MINUTE } from '../config/duration.js';
import { cutToFit } from '../config/size.js';
import { standingNotices } from '../lifecycle/departures.js';
import type { Fact } from '../lifecycle/facts.js';
import { Journal } from '../lifecycle/journal.js';
import { Ledger } from '../lifecycle/ledger.js';
import { isEnding } from '../lifecycle/states.js';
import type { Status } from '../lifecycle/status.js';
import { viewOf } from '../lifecycle/view.js';
import { indexBy } from '../register/collections.js';
import { timelineOf } from '../wording/timeline.js';
import { FORMAT, type OffboardingInput, STATUS_MEMO, type WatcherState } from '../workflows/messages.js';
import { noticeFact } from './departures.js';
import { type OldNotice, oldNotice } from './old-formats.js';
import { eventsIn, type OldEvent, type OldRun, oldRunOf, oldWatcherOf } from './old-history.js';
import { factsOf, withSource } from './to-facts.js';

const REASON = 'Replaced by a workflow of a newer lapse';
const JOBS = ['offboarding', 'review', 'ownerAnswer'];

type Services = Pick<ReadServices, 'config' | 'files' | 'snapshots' | 'lapses' | 'watcher'> & { temporal: Temporal };

interface Replaced {
  run: WorkflowExecutionInfo;
  events: OldEvent[];
  /** It was running when the upgrade began. */
  wasRunning: boolean;
}

/** Returns what the new watcher should know. */
export async function upgradeWorkflows(
  services: Services,
  warn: (text: string) => void,
): Promise<Partial<WatcherState>> {
  const { temporal, watcher } = services;
  if ((await watcher.status())?.isUpgraded) return {};
  const types = ['lapse', 'watcher', ...JOBS].map((type) => `'${type}'`).join(', ');
  const listed = await listWorkflows(temporal, `WorkflowType IN (${types}) AND ExecutionStatus != 'ContinuedAsNew'`);
  const old = [
    ...indexBy(
      listed.filter(({ memo = {} }) => !('format' in memo)),
      ({ workflowId }) => [workflowId],
    ).values(),
  ]
    .flatMap((runs) => runs.slice(0, 1))
    .filter(({ type, status }) => !JOBS.includes(type) || status.name === 'RUNNING' || status.name === 'TERMINATED');
  if (old.length === 0) return { isUpgraded: true };

  const read = await inParallel(old, (run) => takeOver(temporal, run));
  const unreadable = old.filter((_, index) => !read[index]).map(({ workflowId }) => workflowId);
  if (unreadable.length > 0)
    warn(`These workflows cannot be read, and are left as they are: ${unreadable.join(', ')}. See LAPSE_PAYLOAD_KEY.`);
  const replaced = read.flatMap((it) => it ?? []);

  const pages = replaced.flatMap(({ run, events, wasRunning }) => {
    const page = run.type === 'lapse' && oldRunOf(events, run.runId);
    return page ? [{ ...page, wasRunning, wasStopped: !wasRunning && run.status.name !== 'COMPLETED' }] : [];
  });
  const oldWatcher = replaced.flatMap(({ run, events }) => (run.type === 'watcher' && oldWatcherOf(events)) || [])[0];
  const { ledger, strangers } = await ledgerOf(services, pages, oldWatcher);
  const books = booksOf(temporal);
  await books.ledger.append(ledger.all());
  await books.strangers.append(strangers);

  await inParallel(pages, (page) => restartLapse(services, ledger, page));
  await inParallel(
    replaced.filter(({ run, wasRunning }) => wasRunning && JOBS.includes(run.type)),
    (job) => restartJob(temporal, job),
  );
  return { told: oldWatcher?.told, deployments: oldWatcher?.deployments, isUpgraded: unreadable.length === 0 };
}

async function takeOver(temporal: Temporal, run: WorkflowExecutionInfo): Promise<Replaced | undefined> {
  const handle = temporal.client.workflow.getHandle(run.workflowId, run.runId);
  const fetch = async () => {
    const history = await promptly(temporal, () => handle.fetchHistory(), MINUTE);
    const wasRunning = history.events?.at(-1)?.workflowExecutionTerminatedEventAttributes?.reason === REASON;
    return { run, wasRunning, events: await eventsIn(history, temporal.client.options.loadedDataConverter) };
  };
  const before = await fetch();
  const isReadable = run.type === 'lapse' ? oldRunOf(before.events, run.runId) : before.events[0]?.data;
  if (!isReadable || run.status.name !== 'RUNNING') return isReadable ? before : undefined;
  await promptly(temporal, () => handle.terminate(REASON).catch(unlessMissing));
  return fetch();
}

export async function ledgerOf(
  { snapshots }: Pick<Services, 'snapshots'>,
  pages: OldRun[],
  watcher: ReturnType<typeof oldWatcherOf>,
): Promise<{ ledger: Ledger; strangers: Fact[] }> {
  const ledger = new Ledger();
  const notices = pages.flatMap(({ lapse }) => lapse?.departures ?? []).map((departure) => noticeFact(departure, []));
  const stillOpen = pages.flatMap(({ lapse }) =>
    lapse && !isEnding(lapse.outcome) ? lapse.departures.filter(({ dismissed }) => !dismissed) : [],
  );
  const remembered = watcher && [...watcher.departures, ...stillOpen].map((notice) => noticeFact(notice, []));
  for (const old of pages) {
    const lapse = old.adopted ?? old.lapse;
    // A renamed page's lapse has gone on under its new name.
    if (lapse && !lapse.renamedTo)
      ledger.add(factsOf(await withSource(snapshots, { ...old, notices, remembered, lapse }, old.read?.presentAt)));
    ledger.add(old.notices.map((notice) => noticeFact(notice, [old.page])));
  }
  for (const {
    record: { page, ...lapse },
    presentAt,
    retiredAt,
  } of watcher?.retired ?? []) {
    const timeline = [{ at: retiredAt, type: 'retired', text: 'The page was deleted. The lapse has ended.' }];
    if (ledger.seenAt(page).length === 0)
      ledger.add(
        factsOf(await withSource(snapshots, { page, lapse: { ...lapse, outcome: 'retired' }, timeline }, presentAt)),
      );
  }
  // Drop the watcher's copy of a notice if a lapse has its own, whose dates are the ones that set the clock.
  const isHeld = ({ person, pages }: OldNotice) =>
    standingNotices({ ledger, now: 0 }, person, pages?.[0]).some((it) => `${it.pages}` === `${pages}`);
  const strangers = (watcher?.departures ?? [])
    .filter((notice) => !isHeld(notice))
    .map((notice) => noticeFact(notice, []));
  return { ledger, strangers };
}

/**
 * Starts a new workflow for each page with a lapse, so that `lapse status` shows it. If the lapse is over, it soon
 * ends.
 */
async function restartLapse(
  services: Services,
  ledger: Ledger,
  old: OldRun & { wasRunning: boolean; wasStopped: boolean },
): Promise<void> {
  const { temporal, lapses } = services;
  const { page, commands, wasRunning, wasStopped } = old;
  // One that a person terminated stays stopped, and is reported as lost.
  if (wasStopped || old.lapse?.renamedTo || !(wasRunning || old.lapse)) return;
  const turn = new Journal({ ledger, now: Date.now() }, page);
  const view = viewOf(turn.page, { ledger, now: Date.now(), settings: services.config, slug: page });
  const status: Status = {
    view: cutToFit(view, VIEW_BYTES),
    timeline: timelineOf(ledger, { key: page, slug: page }),
    fingerprint: '',
    asOf: 0,
  };
  const options = {
    ...lapseOptions(temporal.taskQueue, page),
    memo: { ...FORMAT, [STATUS_MEMO]: status },
    args: [{ inbox: commands, scratch: {} }],
  };
  const isStarted = await startJob(temporal, 'lapse', options);
  // A command or another worker has started it already, so send the commands instead. A repeat of one is ignored.
  if (!isStarted) for (const command of commands) await lapses.send(page, command);
}

async function restartJob(
  temporal: Temporal,
  { run: { type, workflowId, startTime }, events }: Replaced,
): Promise<void> {
  const given = z.looseObject({}).parse(events[0]?.data);
  const { notices, fromFile, ...others } = given;
  const input =
    type === 'offboarding' &&
    ({
      ...others,
      notices: z.array(oldNotice.omit({ receivedAt: true })).parse(notices),
      feed: fromFile ? 'file' : 'notice',
      receivedAt: startTime.getTime(),
    } as OffboardingInput);
  const options = input ? offboardingOptions(input) : { args: [given] };
  await startJob(temporal, type, { ...options, workflowId, workflowIdReusePolicy: 'ALLOW_DUPLICATE_FAILED_ONLY' });
}
