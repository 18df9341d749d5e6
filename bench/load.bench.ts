import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { expect, test } from 'vitest';
import { submit } from '../client/jobs.js';
import { lapsesOf } from '../client/lapses.js';
import { toNotice } from '../client/notice.js';
import { inParallel } from '../client/parallel.js';
import { packageFile } from '../config/package.js';
import { eventually, type Finishing, launch } from '../test/support/processes.js';
import { TOMAS } from '../test/support/sample.js';
import { localStage } from '../test/support/stage.js';
import { TUNING } from '../worker/worker.js';
import { METERED, manyPages, median, ownerEmail, report, seconds, usageOf } from './measure.js';

const LAPSES = Number(process.env.LAPSES ?? 1000);

/** A clock starts with its notice, so one long list would leave most lapses overdue, and spare them their timers. */
const BATCH = 50;

/** Runs the bare workflows and then the lapses, each until its worker has printed its last words for every one. */
async function sideBySide(t: Finishing, grace: string, lastWords: { bare: string; real: string }) {
  // No reminders: under load a lapse rightly skips overdue ones, which would flatter it.
  const s = await localStage(t, {
    files: manyPages(LAPSES),
    clock: { grace, reminders: [] },
    worker: false,
    env: METERED,
  });
  const indexes = Array.from({ length: LAPSES }, (_, index) => index);

  async function run(worker: ReturnType<typeof launch>, begin: (batch: number[]) => Promise<unknown>, words: string) {
    t.onTestFinished(async () => void (await worker.kill()));
    const finished = () => worker.output.stdout.split(words).length - 1;
    await worker.saying('Ready');
    const time = await seconds(async () => {
      for (let from = 0; from < LAPSES; from += BATCH) await begin(indexes.slice(from, from + BATCH));
      await eventually(() => expect(finished()).toBeGreaterThanOrEqual(LAPSES), 1_500_000);
    });
    const usage = usageOf(await worker.kill('SIGTERM'));
    expect(finished()).toBe(LAPSES);
    return { time, ...usage };
  }

  const taskQueue = `bare-${s.settings.name}`;
  const workflowsPath = packageFile('bench/bare/workflow.js');
  s.write({ 'bare.js': (await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger('ERROR') })).code });
  const startBare = (index: number) =>
    s.temporal.client.workflow.start('bare', { taskQueue, workflowId: `${taskQueue}-${index}`, args: [grace] });
  const bareWorker = launch(
    [taskQueue, join(s.root, 'bare.js'), JSON.stringify(TUNING)],
    s.root,
    s.env,
    packageFile('bench/bare/worker.js'),
  );
  const bare = await run(bareWorker, (batch) => inParallel(batch, startBare), lastWords.bare);
  const offboard = (batch: number[]) =>
    s.client.offboard(
      batch.map((index) => ({ email: ownerEmail(index) })),
      { confirm: true },
    );
  return { s, bare, real: await run(s.spawn('worker'), offboard, lastWords.real) };
}

async function fromNoticeToProposal(t: Finishing): Promise<number> {
  const { s, bare, real } = await sideBySide(t, '30s', {
    bare: 'the work request',
    real: '[to the work-request channel]',
  });
  expect(new Set(s.branches().map((branch) => branch.split('-freeze-')[0])).size).toBe(LAPSES);
  expect(s.branches()).toHaveLength(LAPSES);
  const proposed = (await s.client.status()).filter(({ state }) => state === 'proposed');
  expect(proposed).toHaveLength(LAPSES);
  report(`${LAPSES} lapses / bare workflows, seconds`, real.time, { of: bare.time });
  report('their workers, CPU seconds', real.cpuSeconds, { of: bare.cpuSeconds });
  report('their workers, peak MB', real.megabytes, { of: bare.megabytes });
  report(
    'lapses that waited on a timer',
    proposed.filter(({ timeline, deadline }) => (timeline[0]?.at ?? '') < (deadline ?? '')).length,
  );
  return real.time / bare.time;
}

test('many lapses from notice to proposal', async (t) => {
  const ratios = [await fromNoticeToProposal(t), await fromNoticeToProposal(t), await fromNoticeToProposal(t)];
  report(`${LAPSES} lapses / bare workflows, the median of three`, median(ratios), { most: 1.4 });
});

test('many open clocks', async (t) => {
  const { bare, real } = await sideBySide(t, '30d', { bare: 'the opening message', real: 'needs a new owner' });
  report(`a worker with ${LAPSES} open clocks / the bare worker, peak MB`, real.megabytes, {
    of: bare.megabytes,
    most: 1.3,
  });
});

test('a claim during a burst of separate notices', async (t) => {
  const s = await localStage(t, { files: manyPages(206), clock: {}, worker: false });
  await s.spawn('worker').saying('Ready');
  const leaver = (index: number) => ({ email: ownerEmail(index) });
  const claim = (index: number) =>
    seconds(async () =>
      expect(await s.client.claim(`page-${index}`, { owner: TOMAS })).toMatchObject({ result: 'accepted' }),
    );
  await s.client.offboard([200, 201, 202, 203, 204, 205].map(leaver));
  const quiet = [await claim(200), await claim(201), await claim(202)];

  const notices = Array.from({ length: 200 }, (_, index) => [toNotice(leaver(index), 'a feed', Date.now())]);
  await inParallel(notices, (each) =>
    submit(s.temporal, { notices: each, feed: 'notice', by: 'a feed' }, randomUUID()),
  );
  const busy = [await claim(203), await claim(204), await claim(205)];
  expect(await lapsesOf(s.temporal).waitingNotices()).not.toEqual([]);
  report('a claim during 200 notices / on a quiet worker, seconds', median(busy), { of: median(quiet), most: 5 });
});
