import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { reviewTimes } from '../../client/reviews.js';
import { eventually } from '../support/processes.js';
import { LEAVER, MARA, page, pathOf, ROSTER_SECRET } from '../support/sample.js';
import { localStage, SHORT } from '../support/stage.js';

test.concurrent('the worker serves its health, its metrics, and a status page for this machine alone', async (t) => {
  const s = await localStage(t);
  await s.client.offboard(LEAVER);
  await s.client.review();
  const { deadline, workflowId } = await s.until('counting');
  await s.listed((runs) => expect(runs).toMatchObject([{ state: 'counting' }]));
  await eventually(async () => expect((await reviewTimes(s.temporal)).last).toBeInstanceOf(Date));
  const read = async (path: string) => (await fetch(s.url + path)).text();
  const metric = async (name: string) =>
    Number(new RegExp(`^lapse_${name}.* (\\S+)$`, 'm').exec(await read('/metrics'))?.[1]);

  expect([await read('/healthz'), await read('/readyz')]).toEqual(['ok', 'ok']);
  expect(await metric('lapses.state="counting"')).toBe(1);
  expect(await metric('nearest_deadline_timestamp_seconds')).toBe(Date.parse(deadline ?? '') / 1000);
  expect(await metric('last_review_timestamp_seconds')).toBeGreaterThan(Date.parse('2026') / 1000);
  expect([await metric('failed_deliveries'), await metric('review_scheduled')]).toEqual([0, 1]);
  expect([await metric('watcher_running'), await metric('lost_clocks'), await metric('drift')]).toEqual([1, 0, 0]);

  expect(await read('/')).toContain('30 days left');
  expect(await read('/lapses/dispatch')).toMatch(/dispatch<\/strong> loses.*vans:write/s);
  expect(await read('/lapses/dispatch')).not.toContain(ROSTER_SECRET);
  expect((await fetch(`${s.url}/lapses/nothing`)).status).toBe(404);
  for (const [method, path] of [
    ['GET', '/v1/nothing'],
    ['POST', '/v1/nothing'],
    ['POST', '/metrics'],
  ]) {
    expect(await (await fetch(s.url + path, { method })).text()).toBe('404 Not Found');
  }
  for (const headers of [{ host: 'lapse.example.com' }, { 'x-forwarded-for': '203.0.113.9' }]) {
    const [response] = await once(get(s.url, { headers }), 'response');
    expect(response.resume().statusCode).toBe(403);
  }

  await s.temporal.client.workflow.getHandle(workflowId).terminate();
  await eventually(async () => expect(await metric('stopped')).toBe(1));
  expect(await read('/')).toContain('Its workflow was terminated');
  await s.client.offboard(LEAVER);
  expect(await s.status()).toMatchObject({ state: 'counting', deadline, stopped: null });
});

test.concurrent('with a token, the status page asks for it', async (t) => {
  const s = await localStage(t, {
    env: { LAPSE_STATUS_TOKEN: 'open:sésame' },
    settings: { http: { port: 0, host: '127.0.0.1' } },
  });
  const status = async (authorization: string) => (await fetch(s.url, { headers: { authorization } })).status;
  const basic = `Basic ${Buffer.from('anyone:open:sésame').toString('base64')}`;
  const asCurlSendsIt = Buffer.from('Bearer open:sésame').toString('latin1');
  const tried = ['', 'Bearer open:sesame', 'Bearer open:sésame', asCurlSendsIt, basic];
  expect(await Promise.all(tried.map(status))).toEqual([401, 401, 200, 200, 200]);
});

/** Reloads until the page is served: a worker that has just started may answer 503 on a busy machine. */
const textAt = (url: string) =>
  eventually(async () => {
    const response = await fetch(url);
    expect(response.status).toBe(200);
    return (await response.text()).replace(/(?:<[^>]*>|\s)+/g, ' ');
  });

test.concurrent('a merged freeze is not said to await review when its page was emptied before the worker looked', async (t) => {
  const s = await localStage(t, { clock: SHORT });
  await s.client.offboard(LEAVER);
  const { branch } = await s.until('proposed');
  expect(await textAt(s.url)).toContain('The freeze awaits review');
  await s.stopWorker();
  s.git('merge', '--ff-only', branch);
  s.commit({ [pathOf('dispatch')]: '' });
  const { url } = await s.startWorker();

  for (const path of ['/', '/lapses/dispatch']) {
    const text = await textAt(url + path);
    expect(text).toContain('unreadable');
    expect(text).not.toContain('awaits review');
    expect(text).toContain('Until the page can be read, lapse cannot tell whether it has been merged');
  }
  await eventually(async () => expect((await s.status()).blocked).not.toBeNull());
  expect((await s.lapse('status', 'dispatch')).stdout).toContain(`is proposed: the freeze was proposed at ${branch}`);
});

test.concurrent('the open review does not wait for an owner who has left since it asked', async (t) => {
  const files = { [pathOf('sensors')]: page({ owner: `${MARA}, Yard`, principals: 'none' }) };
  const s = await localStage(t, { files, settings: { review: { ask: '14d' } } });
  await s.client.review();
  await eventually(async () => expect(await textAt(s.url)).toMatch(/Still to answer[^.]* Mara Lindqvist: dispatch/));
  await s.client.offboard(LEAVER);
  await s.listed((runs) => expect(runs).toMatchObject([{ state: 'counting' }, { state: 'counting' }]));

  const text = await textAt(s.url);
  expect(text).toContain('Still to answer Yuna Park: billing Has left or moved on Mara Lindqvist: dispatch , sensors');
  expect(text).not.toContain('Still to answer: Mara');
  expect((await s.lapse('status')).stdout).toContain(
    '  Still to answer:\n    Yuna Park: billing\n  Has left or moved on:\n    Mara Lindqvist: dispatch, sensors\n',
  );
});
