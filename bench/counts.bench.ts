import { setTimeout } from 'node:timers/promises';
import { sign } from '@octokit/webhooks-methods';
import { expect, test } from 'vitest';
import { eventually } from '../test/support/processes.js';
import { LEAVER } from '../test/support/sample.js';
import { hostedStage, localStage, type Stage } from '../test/support/stage.js';
import { watcherId } from '../workflows/ids.js';
import { manyPages, ownerEmail, report, seconds } from './measure.js';

/** The events that Temporal Cloud bills as actions. */
const ACTIONS = [
  'workflowExecutionStarted',
  'workflowExecutionSignaled',
  'timerStarted',
  'signalExternalWorkflowExecutionInitiated',
  'activityTaskScheduled',
  'upsertWorkflowSearchAttributes',
];

async function historyOf(s: Stage, workflowId: string) {
  const events = (await s.temporal.client.workflow.getHandle(workflowId).fetchHistory()).events ?? [];
  const isA = (type: string) => (event: object) => Boolean(event[`${type}EventAttributes`]);
  return { events, isA, actions: (some = events) => ACTIONS.flatMap((type) => some.filter(isA(type))).length };
}

const SECRET = { LAPSE_GITHUB_WEBHOOK_SECRET: 'hook-secret' };

async function pushEvent(s: Stage) {
  const body = JSON.stringify({ ref: 'refs/heads/main' });
  const headers = { 'x-github-event': 'push', 'x-hub-signature-256': await sign('hook-secret', body) };
  await fetch(`${s.url}/v1/github`, { method: 'POST', body, headers });
}

test('a whole lapse, and a resting one', async (t) => {
  // With the poll left at an hour, only the webhook can tell of the merge.
  const s = await hostedStage(t, {
    env: SECRET,
    clock: { grace: '30s', reminders: ['7s', '14s', '21s', '27s', '29s'] },
  });
  await s.client.offboard(LEAVER);
  await s.hears('open for review', s.slack.workRequests);
  await s.github.merge(1);
  const told = () => pushEvent(s).then(() => s.hears('The freeze is merged'));
  report("from a merge's webhook to the thread's message, seconds", await seconds(told));
  const { workflowId } = await s.until('frozen');
  await s.temporal.client.workflow.getHandle(workflowId).result();
  expect((await s.heard()).filter((text) => /^(Last r|R)eminder/.test(text))).toHaveLength(5);
  const { events, isA, actions } = await historyOf(s, workflowId);
  report('history events from notice to frozen', events.length, { most: 130 });
  for (const type of ['workflowTaskCompleted', 'activityTaskCompleted', 'workflowPropertiesModified'])
    report(`of which ${type}`, events.filter(isA(type)).length);
  report('actions from notice to frozen', actions());
});

test('GitHub requests for one proposal', async (t) => {
  const files = { '.github/CODEOWNERS': '* @maintainer\n' };
  const s = await hostedStage(t, { clock: { grace: '20s', reminders: [] }, files, settings: { pages: {} } });
  await s.client.offboard(LEAVER);
  // The watcher may rest for some seconds before it saves the notice, and those requests are not the proposal's.
  await setTimeout(16_000);
  const before = s.github.requests.length;
  await s.hears('open for review', s.slack.workRequests);
  const last = s.github.requests.findLastIndex(({ path }) => path.endsWith('requested_reviewers'));
  report('GitHub requests for one proposal', last + 1 - before, { most: 15 });
});

test.for([1, 100])('an idle poll with %i open clocks and a resting lapse', async (count, t) => {
  const s = await hostedStage(t, {
    files: manyPages(count + 1),
    clock: { poll: '3s' },
    settings: { slack: undefined },
  });
  await s.client.offboard(
    Array.from({ length: count + 1 }, (_, index) => ({ email: ownerEmail(index) })),
    { confirm: true },
  );
  await s.client.cancel('dispatch', { reason: 'Staying' });
  await eventually(() => expect(s.said.filter((text) => text.includes('needs a new owner'))).toHaveLength(count + 1));
  await setTimeout(15_000);

  const looks = () => s.github.requests.filter(({ path }) => path.endsWith('/pulls')).length;
  const afterNextLook = async () => {
    const before = looks();
    await eventually(() => expect(looks()).toBeGreaterThan(before));
    await setTimeout(1500);
    const watcher = await historyOf(s, watcherId(s.temporal.taskQueue));
    return {
      looks: looks(),
      requests: s.github.requests.length,
      actions: watcher.actions(),
      events: watcher.events.length,
    };
  };
  const lapseEvents = async () =>
    (await s.histories()).reduce(
      (sum, { run, history }) => sum + (run.type === 'lapse' ? (history.events?.length ?? 0) : 0),
      0,
    );
  const eventsBefore = await lapseEvents();
  const [first, second] = [await afterNextLook(), await afterNextLook()];
  for (const what of ['requests', 'actions', 'events'] as const)
    report(`${count} open: ${what} for a look`, (second[what] - first[what]) / (second.looks - first.looks));
  report(`${count} open: events that the lapses added meanwhile`, (await lapseEvents()) - eventsBefore, { most: 0 });
});

test('a review of 10,000 pages and a file of 100,000 people', async (t) => {
  const rows = Array.from(
    { length: 100_000 },
    (_, index) => `${ownerEmail(index)},${index >= 10_000 || index % 100 === 0 ? 'Terminated' : 'Active'}\n`,
  );
  const files = { ...manyPages(10_000), 'people.csv': `Work Email,Status\n${rows.join('')}` };
  const s = await localStage(t, { files, clock: {}, settings: { review: { people: 'people.csv' } }, worker: false });
  await s.spawn('worker').saying('Ready');
  const run = async (...args: string[]) => JSON.parse((await s.lapse(...args, '--json')).stdout);
  report(
    'review of 10,000 pages, seconds',
    await seconds(async () => expect(await run('review')).toMatchObject({ started: 100, confirmed: { total: 9900 } })),
  );
  report(
    'offboard --file of 100,000 people, seconds',
    await seconds(async () =>
      expect(await run('offboard', '--file', 'people.csv')).toMatchObject({ pages: { total: 100 } }),
    ),
  );
  const runs = (await s.histories()).map(({ run }) => run);
  report('their longest history, events', Math.max(...runs.map(({ historyLength }) => historyLength)), {
    most: 51_200,
  });
  report('their largest whole history, MB', Math.max(...runs.map(({ historySize = 0 }) => historySize)) / 2 ** 20, {
    most: 50,
  });
});

test('GitHub requests to read a large register', async (t) => {
  const s = await hostedStage(t, { files: manyPages(10_000), worker: false });
  expect((await s.lapse('check')).stdout).toContain('10000 pages: 0 errors');
  report('GitHub requests to read 10,000 pages', s.github.requests.length);
});
