/** The real activities on a virtual clock, so with the true thirty days. Git, the ledger's books and Slack are in memory. */

import type { Decision } from '../../activities/decide.js';
import { createActivities } from '../../activities/index.js';
import { stepFailureOf } from '../../activities/supervise.js';
import type { WaitingNotice } from '../../client/lapses.js';
import { isoDay } from '../../config/dates.js';
import { DAY } from '../../config/duration.js';
import { TransientError } from '../../config/errors.js';
import { configSchema } from '../../config/schema.js';
import { restoreBranch } from '../../lifecycle/branches.js';
import type { Command, Receipt } from '../../lifecycle/command-schema.js';
import type { Fact } from '../../lifecycle/facts.js';
import type { Failing } from '../../lifecycle/failure.js';
import { Ledger } from '../../lifecycle/ledger.js';
import { recordedSlugs } from '../../lifecycle/lost.js';
import { publicCopy } from '../../lifecycle/public-copy.js';
import type { Notice, SquadMessage } from '../../lifecycle/reports.js';
import type { LapseRun, WatcherStatus } from '../../lifecycle/status.js';
import type { Person } from '../../register/facts.js';
import { planRestore } from '../../register/plans/claim.js';
import type { Usage } from '../../register/plans/usage.js';
import type { Chat } from '../../services/chat.js';
import { ensurePullRequest } from '../../services/pull-requests.js';
import { snapshotsOf } from '../../services/snapshots.js';
import { toPlain } from '../../wording/prose.js';
import { describeRestore } from '../../wording/pull-request.js';
import { noticeNeedsLook } from '../../wording/review-summary.js';
import { toStatus } from '../../wording/status-row.js';
import { Inbox } from '../../workflows/inbox.js';
import type { WatcherState } from '../../workflows/messages.js';
import { FILES, page, pathOf, RULES } from '../support/sample.js';
import { memoryRepository } from './memory-repository.js';

export const START = Date.parse('2027-03-01T12:00:00Z');

interface Options {
  owner?: string;
  /** Beside the sample's, or in their place. */
  files?: Record<string, string>;
  clock?: object;
  settings?: object;
  usage?: Usage[];
}

/** What a page's workflow would hold between two turns. */
interface Run {
  inbox: Inbox;
  last?: Decision;
  receipts: Receipt[];
  failing: Failing[];
  failures: number;
  turns: number;
  wakeAt: number;
}

const viaJson = <Data>(data: Data): Data => JSON.parse(JSON.stringify(data));

/** Whatever takes a page means `dispatch` without one. */
export function simulation({ owner, files, clock = {}, settings, usage = [] }: Options = {}) {
  const repository = memoryRepository({ ...FILES, [pathOf('dispatch')]: page({ owner }), ...files });
  const said: { day: number; to: string; text: string; body?: string; isLoud: boolean }[] = [];
  const outages = new Set<'slack' | 'repository'>();
  const unlessDown = (what: 'slack' | 'repository') =>
    outages.has(what) ? Promise.reject(new TransientError('An outage.')) : Promise.resolve();
  /** Notices that Temporal holds, and that no worker has taken in. */
  const waitingNotices: WaitingNotice[] = [];
  let [now, ids, nextLook] = [START, 0, START];
  let ledger = new Ledger();
  let runs = new Map<string, Run>();
  let watcher: WatcherState & { status?: WatcherStatus } = { told: [], deployments: [] };
  let activities: ReturnType<typeof createActivities>;
  let target: Parameters<typeof ensurePullRequest>[0];

  const chat: Chat = {
    async ensurePosted({ to, key, thread, isLoud = false }, { headline, paragraphs, rows = [] }) {
      await unlessDown('slack');
      const body = [...paragraphs.flat(), ...rows.map(({ line }) => line)].map(toPlain).join('\n');
      said.push({ day: (now - START) / DAY, to, text: headline, body, isLoud: isLoud || !thread });
      return { channel: to, ts: key };
    },
    replace: async () => {},
  };

  const isRunning = (run: Run) => !run.last || run.last.isOpen || run.wakeAt < Infinity;
  function describe(slug: string): LapseRun | undefined {
    const run = runs.get(slug);
    const { status, failure } = run?.last ?? {};
    const blocked = failure && { reason: failure.reason, since: 0 };
    return (
      run &&
      status && {
        ...status,
        page: slug,
        state: status.view.state,
        receipts: run.receipts,
        blocked,
        workflowId: slug,
        isRunning: isRunning(run),
      }
    );
  }
  const list = () => [...runs.keys()].flatMap((slug) => describe(slug) ?? []).filter(({ state }) => state);

  function newRun(slug: string): Run {
    const receipts: Receipt[] = [];
    const inbox = new Inbox(
      slug,
      { inbox: [], scratch: {} },
      {
        activity: () => ({ ...activities, decide: (input) => activities.decide(viaJson(input)).then(viaJson) }),
        failureOf(error) {
          if (error instanceof TypeError) throw error;
          return stepFailureOf(error);
        },
        onAnswered: (answered) => receipts.push(...answered),
        now: () => now,
        isFull: () => false,
      },
    );
    return { inbox, receipts, failing: [], failures: 0, turns: 0, wakeAt: 0 };
  }

  function store(slug: string, command: Command): void {
    const run = runs.get(slug) ?? newRun(slug);
    if (!runs.has(slug) || !isRunning(run)) run.inbox.held.scratch = { unattendedUntil: now };
    run.inbox.add(command, () => `act${++ids}`);
    runs.set(slug, Object.assign(run, { wakeAt: 0 }));
  }

  /** Starts the worker afresh, with these settings over the sample's. */
  function configure(more: object = {}) {
    const config = configSchema.parse({
      ...RULES,
      repository: { path: '.' },
      clock: { poll: '1d', ...clock },
      ...settings,
      ...more,
    });
    const record = async (news: Fact[]) => ledger.add(viaJson(news));
    const snapshots = snapshotsOf(repository.files, config);
    target = { ...repository, config, snapshots };
    activities = createActivities({
      ...repository,
      config,
      snapshots: { ...snapshots, latest: () => unlessDown('repository').then(snapshots.latest) },
      ledger: {
        held: async () => ledger,
        read: async () => ledger,
        record,
        remember: record,
        condition: async () => ({ damaged: [] }),
      },
      lapses: {
        describe: async (slug) => describe(slug),
        list: async () => list(),
        waitingNotices: async () => waitingNotices,
        send: async (slug, command) => store(slug, command),
      },
      watcher: { look: async () => Object.assign(watcher, { isAsked: true }), status: async () => watcher.status },
      usage: async () => usage,
      directories: [],
      chat,
      now: () => now,
    } as never);
    return activities;
  }
  configure();

  async function turn(slug: string, run: Run): Promise<void> {
    const { inbox, failures, failing } = run;
    const last = await inbox.catchUp(failures, failing);
    run.last = last;
    if (last.hasMessages) {
      const told = await activities.tell({ page: slug, now, commit: last.scratch.commit, failing, isRepeat: false });
      run.failing = told.failing;
      last.status.timeline = told.timeline;
    }
    run.failures = last.failure ? failures + 1 : 0;
    run.turns += 1;
    run.wakeAt = Math.min(
      now + (last.alarm?.in ?? Infinity),
      last.failure || (last.hasMessages && run.failing.length > 0) ? nextLook : Infinity,
    );
  }

  /** As the `bulletin` workflow does, but for its retries. */
  const announce = (message: SquadMessage) =>
    activities
      .postBulletin({ key: `bulletin${++ids}`, to: message.to ?? 'squad', since: now, isRepeat: false, message })
      .catch((error) => (outages.has('slack') ? undefined : Promise.reject(error)));

  /** Gives each page that is due its turn, and the watcher its look, until nothing is. */
  async function settle(): Promise<void> {
    const isPolling = nextLook <= now;
    if (isPolling) nextLook = START + (Math.floor((now - START) / DAY) + 1) * DAY;
    for (let looks = isPolling, rounds = 0; ; rounds += 1) {
      if (rounds > 200) throw new Error('The pages never come to rest.');
      const [slug, run] = [...runs].find(([, it]) => it.wakeAt <= now) ?? [];
      if (slug && run) await turn(slug, run);
      else if ((looks || 'isAsked' in watcher) && !outages.has('repository')) {
        const { told, status, messages, upkeep = [] } = await activities.look({ ...watcher, now });
        [watcher, looks] = [{ told, status, deployments: watcher.deployments }, false];
        for (const message of messages) await announce(message);
        await activities.followReviewDates(upkeep);
      } else return;
    }
  }

  /** Only stores the command, as while no worker runs. */
  function send(fields: Partial<Command>, slug = 'dispatch') {
    const id = `act${++ids}`;
    store(slug, { id, by: 'a test', sentAt: now, ...fields } as Command);
    return id;
  }

  async function act(fields: Partial<Command>, slug = 'dispatch') {
    now += 1;
    const id = send(fields, slug);
    await settle();
    return runs.get(slug)?.receipts.find((it) => it.id === id);
  }

  async function offboard(
    person: Person,
    { feed = 'notice', at = now, ...more }: Partial<Notice> & Partial<Pick<Fact<'notice'>, 'feed' | 'at'>> = {},
  ) {
    const id = `notice${++ids}`;
    const batch = { id, at, feed, by: 'a test', notices: [{ person, source: 'a notice', ...more }] };
    const report = await activities.admit({ batch, now, receipt: id, dryRun: false });
    await settle();
    const needsLook = noticeNeedsLook(report);
    if (needsLook) await announce(needsLook);
    return report.pages.items;
  }

  const saved = () => ledger.all().flatMap((fact) => publicCopy(ledger, fact) ?? []);
  return {
    repository,
    said,
    outages,
    waitingNotices,
    chat,
    configure,
    announce,
    activities: () => activities,
    send,
    act,
    offboard,
    saved,
    run: (slug = 'dispatch') => describe(slug) as LapseRun,
    ledger: () => ledger,
    async world() {
      const { register } = await target.snapshots.latest();
      return { ledger, register, settings: target.config, now };
    },
    now: () => now,
    isOpen: (slug = 'dispatch') => describe(slug)?.isRunning ?? false,
    turns: (slug = 'dispatch') => runs.get(slug)?.turns ?? 0,
    state: (slug = 'dispatch') => describe(slug)?.state,
    /** To the minute, since each command takes a millisecond. */
    deadlineDay: (slug = 'dispatch') =>
      Math.round(((describe(slug)?.view.clock?.deadline ?? Number.NaN) - START) / 60_000) / 1440,
    /** What `lapse status` shows. */
    status: () => ({
      rows: list().map(toStatus),
      drift: watcher.status?.drift.map(({ page, text }) => ({ page, text })) ?? [],
      lost: watcher.status?.lost ?? [],
    }),
    waiting: () => watcher.status?.waiting?.map(({ text }) => text),
    notice: async (person: Person, more?: Parameters<typeof offboard>[1]) => (await offboard(person, more))[0],
    claim: (owner: string, slug?: string) => act({ type: 'claim', owner }, slug),
    cancel: (slug?: string, person?: Person) => act({ type: 'cancel', reason: 'a mistake', person }, slug),
    edit: (fields: Parameters<typeof page>[0], slug = 'dispatch') =>
      repository.commit({ [pathOf(slug)]: page(fields) }),
    async undo(since: number) {
      const pages = await activities.undo({
        fact: { type: 'undo', id: `undo${++ids}`, at: now, since, by: 'a test', reason: 'a bad feed' },
        now,
        dryRun: false,
      });
      await settle();
      return pages;
    },
    /** Opens the proposal that `lapse restore` would. */
    async restore(reason: string, days = 7, slug = 'dispatch') {
      const { commit, register } = await target.snapshots.latest();
      const terms = { by: 'on call', reason, until: now + days * DAY };
      const plan = planRestore(register, slug, { ...terms, date: isoDay(now) });
      const branch = restoreBranch(slug, `r${++ids}`, 'lapse/');
      await ensurePullRequest(target, { ...plan, ...describeRestore(plan, terms), branch, commit, pages: [slug] });
      Object.assign(watcher, { isAsked: true });
      await settle();
    },
    async deploy(environment: string) {
      Object.assign(watcher, {
        isAsked: true,
        deployments: [{ environment, commit: await repository.files.head(), at: now }],
      });
      await settle();
    },
    async wait(days: number) {
      const until = now + days * DAY;
      const next = () => Math.min(nextLook, ...[...runs.values()].map(({ wakeAt }) => wakeAt));
      while (next() <= until + 1000) {
        now = Math.max(now, next());
        await settle();
      }
      now = Math.max(now, until);
    },
    /** Time in which no worker runs. */
    outage(days: number) {
      now += days * DAY;
    },
    loseTemporal() {
      [ledger, runs, watcher] = [new Ledger(viaJson(saved())), new Map(), { told: [], deployments: [] }];
    },
    async recover() {
      now += 1;
      for (const slug of recordedSlugs(ledger)) send({ type: 'wake' }, slug);
      await settle();
    },
  };
}

export type Simulation = ReturnType<typeof simulation>;
