import { expect, test } from 'vitest';
import { restore } from '../../client/restore.js';
import { eventually } from '../support/processes.js';
import { LEAVER, ROSTER, roster } from '../support/sample.js';
import { hostedStage, SHORT } from '../support/stage.js';

test('a freeze is late, goes live and is rolled back, and a restore needs only GitHub', async (t) => {
  const settings = { deployment: { environments: ['prod'], within: '1s' } };
  const s = await hostedStage(t, { clock: SHORT, settings, env: { LAPSE_DEPLOY_SECRET: 'pipeline' } });
  const report = async (commit: unknown, environment = 'prod') => {
    const request = {
      method: 'POST',
      headers: { authorization: 'Bearer pipeline' },
      body: JSON.stringify({ environment, commit }),
    };
    return (await fetch(`${s.url}/v1/deployed`, request)).status;
  };
  const before = await s.github.tip();
  await s.client.offboard(LEAVER);
  await s.until('proposed');
  const merged = await s.github.merge(1, 'squash');
  await s.hears('no deployment to prod has reported it');

  expect([await report(merged, 'staging'), await report('main'), await report(merged)]).toEqual([400, 400, 202]);
  await s.hears('The freeze is live in prod');
  expect(await s.status()).toMatchObject({
    state: 'frozen',
    deployed: [{ environment: 'prod', commit: merged }],
    lateIn: [],
  });
  await report(before);
  await eventually(async () => expect((await s.status()).deployed).toEqual([]));
  expect((await s.client.cancel('dispatch', { reason: 'An incident' })).message).toContain('lapse restore dispatch');

  await s.stopWorker();
  for (const reason of ['INC-1', 'INC-2']) await restore(s.config, 'dispatch', { reason }, s.env);
  const [, pull, ...others] = await s.github.pulls();
  expect([pull?.body, others]).toEqual([expect.stringContaining('INC-2'), []]);
  expect(await s.github.read(ROSTER, pull?.head)).toBe(roster());
});
