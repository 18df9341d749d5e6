/** `npm run record`. A story that is already on file is left as it is: those histories are what released code wrote. */

import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastReview } from '../../client/reviews.js';
import { watcherOf } from '../../client/watcher.js';
import { scheduleId } from '../../workflows/ids.js';
import { eventually, type Finishing } from '../support/processes.js';
import { renewingServer } from '../support/renewing-server.js';
import { LEAVER, page, pathOf, ROSTER, roster, TOMAS } from '../support/sample.js';
import { type HostedStage, hostedStage } from '../support/stage.js';
import { HISTORIES } from './histories.js';

const CLOCK = { grace: '6s', reminders: ['4s'], poll: '2s', maxExtension: '1d' };
const NO_HURRY = { poll: '2s', maxExtension: '1d' };

/** The workflows hold no rule, so these cover their paths and not the policy's. */
const STORIES: Record<string, (t: Finishing) => Promise<HostedStage>> = {
  async 'blocked-frozen-restored'(t) {
    const s = await hostedStage(t, { clock: CLOCK });
    s.github.intercept(/^POST .*pulls$/, { status: 403 });
    s.slack.intercept('chat.postMessage', { body: { ok: false, error: 'is_archived' } });
    await s.client.offboard(LEAVER);
    await s.temporal.client.workflow.getHandle((await s.until('proposed')).workflowId).signal('claim', 42);
    await s.github.merge(1);
    await s.temporal.client.workflow.getHandle((await s.until('frozen')).workflowId).result();
    await s.client.claim('dispatch', { owner: TOMAS });
    await s.github.commit({ [ROSTER]: roster() });
    await s.hears('has drifted');
    return s;
  },
  async 'started-in-mid-look'(t) {
    const s = await hostedStage(t, { clock: NO_HURRY });
    await eventually(async () => {
      await watcherOf(s.temporal).started({});
      const history = (await s.histories()).find(({ run }) => run.type === 'watcher')?.history;
      expect(history?.events?.some((event) => event.markerRecordedEventAttributes)).toBe(true);
    });
    return s;
  },
  async 'reviewed-and-undone'(t) {
    const users = [{ name: 'Yuna Park', email: 'yuna@example.com' }];
    const s = await hostedStage(t, { clock: NO_HURRY, users, settings: { review: { people: 'people.csv' } } });
    s.write({ 'people.csv': 'Email,Status\nmara@example.com,Terminated\n' });
    await s.temporal.client.schedule.getHandle(scheduleId(s.temporal.taskQueue)).trigger();
    await s.hears('Register review: 1 clock started');
    await s.client.confirm('billing', { person: 'yuna@example.com', notMine: true });
    await s.client.cancelSince('2020-01-01', { reason: 'A trial' });
    return s;
  },
  async 'vouched-and-followed'(t) {
    const files = {
      [pathOf('dispatch')]: page({ owner: 'Dana, Routing' }),
      [pathOf('billing')]: page({ owner: 'Billing team', principals: 'none' }),
    };
    const s = await hostedStage(t, { clock: NO_HURRY, files, settings: { review: { ask: '1d' } } });
    await s.client.review();
    await s.hears('still yours?');
    for (const squad of [false, true]) await s.client.confirm('dispatch', { person: 'dana@example.com', squad });
    await s.hears('The owners have answered');
    await s.client.confirm('billing', { squad: true });
    await s.hears('sets Last reviewed', s.slack.workRequests);
    return s;
  },
  async 'withheld-and-shown'(t) {
    const owners = Array.from({ length: 6 }, (_, index) => `owner${index}@example.com`);
    const files = Object.fromEntries(
      owners.map((it, index) => [pathOf(`yard-${index}`), page({ owner: it, principals: 'none' })]),
    );
    const s = await hostedStage(t, { clock: NO_HURRY, files, settings: { review: { ask: '1d' } } });
    await s.client.offboard(owners.map((email) => ({ email })));
    await s.client.review();
    await s.client.confirm('billing', { person: 'yuna@example.com' });
    await eventually(async () => expect(await lastReview(s.temporal)).toMatchObject({ total: 8, open: 7 }));
    return s;
  },
  async 'continued-as-new'(t) {
    const s = await hostedStage(t, { clock: NO_HURRY, address: await renewingServer(t) });
    await s.client.offboard(
      Array.from({ length: 1000 }, (_, index) => ({ email: `${index}@example.com`, name: 'n'.repeat(280) })),
    );
    await s.client.offboard(LEAVER);
    // An idle lapse adds nothing to its history.
    for (const reason of ['One', 'Two', 'Three']) await s.client.extend('dispatch', { duration: '1h', reason });
    await eventually(async () =>
      expect((await s.histories()).filter(({ run }) => run.type === 'lapse').length).toBeGreaterThan(1),
    );
    return s;
  },
};

mkdirSync(HISTORIES, { recursive: true });
const release = process.env.RELEASE ?? process.env.npm_package_version;

test.for(Object.entries(STORIES))('%s', async ([story, play], t) => {
  const prefix = `${release}-${story}-`;
  if (readdirSync(HISTORIES).some((name) => name.startsWith(prefix))) return t.skip('already recorded');
  const s = await play(t);
  await s.stopWorker();
  const runs = await eventually(async () => {
    const found = await s.histories();
    expect(found.length).toBeGreaterThan(0);
    return found;
  });
  // Host names and stack traces belong to the machine that recorded, and play no part in a replay.
  const anonymous = (key: string, value: unknown) =>
    ['identity', 'stackTrace'].includes(key) || (key === 'name' && /^\d+@/.test(`${value}`)) ? undefined : value;
  for (const [index, { run }] of runs.entries()) {
    const { stdout } = await s.stockCli('workflow', 'show', '-w', run.workflowId, '-r', run.runId, '--output', 'json');
    const json = JSON.stringify(JSON.parse(stdout), anonymous);
    writeFileSync(join(HISTORIES, `${prefix}${index + 1}-${run.type}.json`), `${json}\n`);
  }
});
