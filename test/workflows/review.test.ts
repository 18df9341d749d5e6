import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { reviewTimes } from '../../client/reviews.js';
import { scheduleId } from '../../workflows/ids.js';
import { eventually } from '../support/processes.js';
import { page, pathOf } from '../support/sample.js';
import { hostedStage, localStage } from '../support/stage.js';

const EXPORT = 'Work Email,Status\nmara@example.com,Terminated\nyuna@example.com,Active\n';
const review = { people: 'people.csv' };

test.concurrent('the Schedule itself starts a review that starts a clock', async (t) => {
  const s = await localStage(t, {
    files: { 'people.csv': EXPORT },
    settings: { review: { ...review, cron: '*/3 * * * * * *' } },
  });
  expect((await s.until('counting')).timeline[0]).toMatchObject({
    by: 'the schedule',
    text: expect.stringContaining('HR export: Line 2'),
  });
  await eventually(() =>
    expect(s.said.join()).toContain(
      'Register review: 1 clock started, 1 of 2 eligible pages have an owner who is still here',
    ),
  );
  await s.temporal.client.schedule.getHandle(scheduleId(s.temporal.taskQueue)).delete();
});

test.concurrent('a review that falls due while no worker runs is held for the next one', async (t) => {
  const s = await localStage(t, { files: { 'people.csv': EXPORT }, settings: { review } });
  await s.stopWorker();
  await s.temporal.client.schedule.getHandle(scheduleId(s.temporal.taskQueue)).trigger();
  await s.startWorker();
  await s.until('counting');
  await eventually(async () => expect((await reviewTimes(s.temporal)).last).toBeInstanceOf(Date));
});

test.concurrent('the worker keeps the Schedule in step with the settings, and leaves a pause alone', async (t) => {
  const s = await localStage(t);
  const schedule = s.temporal.client.schedule.getHandle(scheduleId(s.temporal.taskQueue));
  const { info, policies } = await schedule.describe();
  expect(info.nextActionTimes[0]?.toISOString()).toMatch(/-(01|04|07|10)-01T09:00/);
  expect(policies).toMatchObject({ overlap: 'BUFFER_ONE', catchupWindow: 365 * 86_400_000 });

  await schedule.pause('Reorganising');
  s.config.review = { ...s.config.review, cron: '0 9 2 2 *', timezone: 'Asia/Tokyo' };
  await s.startWorker();
  expect(await schedule.describe()).toMatchObject({
    state: { paused: true, note: 'Reorganising' },
    spec: { timezone: 'Asia/Tokyo' },
  });

  s.write({ 'lapse.yaml': stringify({ ...s.settings, review: { cron: 'quarterly' } }) });
  expect(await s.lapse('worker')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('lapse: Temporal refused review.cron'),
  });
});

test.concurrent('the report leads with what needs doing, and a broken page does not stop it', async (t) => {
  const s = await localStage(t, {
    files: {
      'people.csv': EXPORT,
      [pathOf('broken')]: page({ kind: 'Teleportation', principals: 'none' }),
      [pathOf('stranger')]: page({ owner: 'Oskar Holm (oskar@example.com), Green', principals: 'none' }),
      [pathOf('sensors')]: page({ kind: 'Observation', principals: 'none' }),
      [pathOf('wallboard')]: page({ owner: 'unassigned, Sites', principals: 'none' }),
    },
    settings: { review },
  });
  const dry = await s.lapse('review', '--dry-run');
  expect(dry.stdout).toMatch(
    /1 clock would start.*who have left.*dispatch.*no named owner.*wallboard.*could verify.*stranger.*never freeze.*sensors: Observation. Mara.*HAS LEFT.*lapse check.*Teleportation.*account is active.*billing/s,
  );
  expect([await s.client.status(), s.said]).toEqual([[], []]);

  expect(JSON.parse((await s.lapse('review', '--json')).stdout)).toMatchObject({
    started: 1,
    pages: { items: [{ page: 'dispatch' }] },
  });
  await s.client.offboard({ email: 'yuna@example.com', pages: ['billing'] });
  expect((await s.status('billing')).timeline[0]?.text).toContain('is still with us, but has given up this page');
  await eventually(async () =>
    expect(await s.client.review({ dryRun: true })).toMatchObject({ clocks: { total: 2 }, confirmed: { total: 0 } }),
  );
  await s.client.cancel('dispatch', { reason: 'She is staying' });
  await eventually(async () =>
    expect(await s.client.review()).toMatchObject({ started: 0, resting: { items: [{ page: 'dispatch' }] } }),
  );
});

test.concurrent('failing or empty directories start nothing, and working ones do', async (t) => {
  const s = await hostedStage(t, {
    users: [
      { name: 'Mara Lindqvist', email: 'mara@example.com', deleted: true },
      { name: 'Yuna Park', email: 'yuna@example.com' },
    ],
    github: { members: ['lapse-bot', 'ypark'], outsiders: ['mlindqvist'] },
    settings: { review: { ...review, githubOrg: 'acme' } },
  });
  s.write({ 'people.csv': 'Work Email,Status\n' });
  const faults = [
    s.slack.intercept('users.list', { body: { ok: true, members: [] } }, { times: Infinity }),
    s.github.intercept('/orgs/acme/members', { status: 502 }, { times: Infinity }),
  ];
  const failed = await s.client.review();
  expect(failed).toMatchObject({ started: 0, unverified: { total: 2 } });
  expect(failed.failures.map(({ directory }) => directory).sort()).toEqual(['GitHub', 'HR export', 'Slack']);
  expect(failed.failures).toContainEqual({ directory: 'GitHub', reason: expect.stringContaining('502') });
  expect(await s.client.status()).toEqual([]);
  await s.hears('0 clocks started');

  for (const fault of faults) fault.remove();
  const { started, pages } = await s.client.review();
  expect(started).toBe(1);
  expect(pages.items[0]?.message).toMatch(/is deactivated.*not a member of acme/);
});

test.concurrent('a file or a review that would lapse many pages at once waits for --confirm', async (t) => {
  const people = Array.from({ length: 6 }, (_, index) => `person${index}@example.com`);
  const s = await localStage(t, {
    files: {
      ...Object.fromEntries(
        people.map((email, index) => [pathOf(`page-${index}`), page({ owner: `${email}, Team`, principals: 'none' })]),
      ),
      'people.csv': `Email;Status\n${people.map((email) => `${email};Terminated\n`).join('')}yuna@example.com;Active\n`,
    },
    clock: {},
    settings: { review },
  });
  expect(await s.client.review()).toMatchObject({ started: 0, withheld: { wouldStart: 6, eligible: 8 } });
  expect(await s.lapse('offboard', '--file', 'people.csv')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('--confirm'),
  });
  expect(await s.client.status()).toEqual([]);
  expect(JSON.parse((await s.lapse('offboard', '--file', 'people.csv', '--confirm', '--json')).stdout)).toMatchObject({
    started: 6,
    file: { skipped: 1 },
  });
});

test.concurrent('of a long file, a bad row stops no other, and strangers are remembered in Temporal alone', async (t) => {
  const s = await localStage(t);
  const rows = Array.from({ length: 5000 }, (_, index) => `gone${index}@example.com,2026-01-30\n`).join('');
  s.write({ 'leavers.csv': `Work Email,Last Day\n${rows}yuna@example.com,03/04/2026\nmara@example.com,30 Jan 2026\n` });
  const { code, stdout } = await s.lapse('offboard', '--file', 'leavers.csv');
  expect(code).toBe(1);
  expect(stdout).toMatch(/leavers.csv:5002: .*peopleFiles.dateOrder.*5001 leavers.*dispatch: clock started/s);
  for (const owner of ['gone0@example.com', 'gone4999@example.com'])
    expect(await s.client.claim('billing', { owner })).toMatchObject({ result: 'refused' });
  await eventually(() => expect(s.git('log', '-p', '--glob=refs/lapse/*')).toContain('mara@example.com'));
  expect(s.git('log', '-p', '--glob=refs/lapse/*')).not.toContain('gone0');
});
