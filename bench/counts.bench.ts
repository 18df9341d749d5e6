import { expect, test } from 'vitest';
import { eventually } from '../test/support/processes.js';
import { LEAVER } from '../test/support/sample.js';
import { hostedStage, localStage, type Stage } from '../test/support/stage.js';
import { manyPages, ownerEmail, report, seconds } from './measure.js';

/** The events that Temporal Cloud bills as actions. */
const ACTIONS = [
  'workflowExecutionStarted',
  'workflowExecutionSignaled',
  'timerStarted',
  'activityTaskScheduled',
  'upsertWorkflowSearchAttributes',
];

async function historyOf(s: Stage) {
  const events =
    (await s.temporal.client.workflow.getHandle((await s.status()).workflowId).fetchHistory()).events ?? [];
  const isA = (type: string) => (event: object) => Boolean(event[`${type}EventAttributes`]);
  return { events, isA, actions: (some = events) => ACTIONS.flatMap((type) => some.filter(isA(type))).length };
}

test('GitHub requests, and the history of an idle poll', async (t) => {
  const s = await hostedStage(t, {
    clock: { grace: '9s', reminders: [], poll: '2s' },
    files: { '.github/CODEOWNERS': '* @maintainer\n' },
    settings: { pages: {} },
  });
  const { requests } = s.github;
  const lastReadBefore = (index: number) =>
    requests.slice(0, index).findLastIndex(({ path }) => path.endsWith('heads/main'));
  await s.client.offboard(LEAVER);
  await s.until('proposed');
  const proposed = requests.length;
  report('GitHub requests for one proposal', proposed - lastReadBefore(proposed), { most: 15 });
  const reads = () =>
    requests.flatMap(({ path }, index) => (index >= proposed && path.endsWith('heads/main') ? [index] : []));
  await eventually(() => expect(reads().length).toBeGreaterThan(3));
  const [first = 0, second = 0] = reads();
  report('GitHub requests for a poll of an open proposal', second - first, { most: 2 });

  const { events, isA, actions } = await historyOf(s);
  const [from, to] = events
    .filter(isA('timerFired'))
    .slice(-2)
    .map((event) => events.indexOf(event));
  report('history events for an idle poll', events.slice(from, to).length);
  report('actions for an idle poll', actions(events.slice(from, to)));
});

test('the history of a whole lapse, without its idle polls', async (t) => {
  const s = await hostedStage(t, {
    clock: { grace: '30s', reminders: ['7s', '14s', '21s', '27s', '29s'], poll: '31s' },
  });
  await s.client.offboard(LEAVER);
  await s.hears('open for review', s.slack.workRequests);
  await s.github.merge(1);
  await s.temporal.client.workflow.getHandle((await s.until('frozen')).workflowId).result();
  expect((await s.heard()).filter((text) => text.startsWith('Reminder'))).toHaveLength(5);
  const { events, actions } = await historyOf(s);
  report('history events from notice to frozen, without idle polls', events.length);
  report('actions from notice to frozen, without idle polls', actions());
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
