import { once } from 'node:events';
import { request } from 'node:http';
import { sign } from '@octokit/webhooks-methods';
import { pino } from 'pino';
import { expect, inject, test } from 'vitest';
import { startServer } from '../../temporal-config/embedded.js';
import { createApp } from '../../worker/http/app.js';
import { listen } from '../../worker/http/listen.js';
import { createLog } from '../../worker/log.js';
import { openServices } from '../../worker/services.js';
import { eventually } from '../support/processes.js';
import { LEAVER, page, pathOf, TOMAS } from '../support/sample.js';
import { hostedStage, localStage, type Stage } from '../support/stage.js';

const env = {
  LAPSE_NOTICE_SECRET: 'notice-secret',
  LAPSE_OKTA_SECRET: 'okta-secret',
  LAPSE_GITHUB_WEBHOOK_SECRET: 'hook-secret',
};
const BEARER = { authorization: `Bearer ${env.LAPSE_NOTICE_SECRET}` };

const posting = (body: unknown, headers = {}) => ({
  method: 'POST',
  headers,
  body: typeof body === 'string' ? body : JSON.stringify(body),
});
const post = (s: Stage, path: string, body: unknown, headers = {}) =>
  fetch(`${s.url}/v1/${path}`, posting(body, headers));
const notices = async (s: Stage) => (await s.histories()).filter(({ run }) => run.type === 'offboarding').length;

/** The HTTP side alone, with no worker polling behind it. */
const appOf = async (s: Stage) =>
  createApp(await openServices(s.config, s.temporal, s.env), createLog('silent'), () => false);

test.concurrent('the generic endpoint refuses what it should, and takes a repeat without effect', async (t) => {
  const s = await localStage(t, { env });
  const status = async (body: unknown, headers: object = BEARER) =>
    (await post(s, 'offboarding', body, headers)).status;
  expect([await status(LEAVER, {}), await status(LEAVER, { authorization: 'Bearer okta-secret' })]).toEqual([401, 401]);
  expect([await status('{'), await status({}), await status([LEAVER])]).toEqual([400, 400, 400]);
  expect(await (await post(s, 'offboarding', { ...LEAVER, lastday: '2030-01-01' }, BEARER)).json()).toEqual({
    error: expect.stringContaining('lastday'),
  });
  expect(await status({ name: 'x'.repeat(1024 * 1024) }, { ...BEARER, connection: 'close' })).toBe(413);
  expect(await notices(s)).toBe(0);

  expect([await status(LEAVER), await status(LEAVER)]).toEqual([202, 202]);
  await s.until('counting');
  await eventually(async () => expect(await notices(s)).toBe(1));
});

test.concurrent("Okta's hook is verified, and its leaver is the target of a deactivation that succeeded", async (t) => {
  const s = await localStage(t, { env });
  const handshake = await fetch(`${s.url}/v1/okta`, { headers: { 'x-okta-verification-challenge': 'abc' } });
  expect(await handshake.json()).toEqual({ verification: 'abc' });

  const user = (alternateId: string) => ({ type: 'User', alternateId, displayName: 'unknown' });
  const event = (uuid: string, target: string, more = {}) => ({
    uuid,
    eventType: 'user.lifecycle.deactivate',
    outcome: { result: 'SUCCESS' },
    ...{
      actor: user('yuna@example.com'),
      target: [{ type: 'AppInstance', alternateId: 'yuna@example.com' }, user(target)],
      ...more,
    },
  });
  const events = [
    event('1', 'yuna@example.com', { outcome: { result: 'FAILURE' } }),
    event('2', 'yuna@example.com', { eventType: 'user.lifecycle.activate', target: null }),
    event('3', 'mara@example.com'),
  ];
  expect((await post(s, 'okta', { data: { events } })).status).toBe(401);
  for (const delivery of [events, events.toReversed()]) {
    expect(
      await (await post(s, 'okta', { data: { events: delivery } }, { authorization: 'okta-secret' })).json(),
    ).toEqual({ accepted: 1 });
  }
  await s.until('counting');
  await eventually(async () => expect([await s.client.status('billing'), await notices(s)]).toEqual([[], 1]));
});

test.concurrent("GitHub's hook takes a signed removal from our organisation, and nothing else", async (t) => {
  const s = await localStage(t, {
    env: { ...env, GITHUB_TOKEN: 'unused' },
    settings: { review: { githubOrg: 'acme' } },
  });
  async function deliver(more = {}, secret = 'hook-secret') {
    const removal = {
      action: 'member_removed',
      membership: { user: { login: 'MLindqvist' } },
      organization: { login: 'acme' },
      sender: { login: 'ypark' },
    };
    const body = JSON.stringify({ ...removal, ...more });
    return (
      await post(s, 'github', body, {
        'x-github-event': 'organization',
        'x-hub-signature-256': await sign(secret, body),
      })
    ).status;
  }
  expect(await deliver({}, 'wrong')).toBe(401);
  for (const other of [
    { action: 'member_added' },
    { membership: { user: null } },
    { organization: { login: 'other' } },
  ]) {
    expect(await deliver(other)).toBe(200);
  }
  expect([await deliver(), await deliver()]).toEqual([202, 202]);
  await s.until('counting');
  await eventually(async () => expect(await notices(s)).toBe(1));
});

test.concurrent("without review.githubOrg, only a removal from the repository's organisation is a notice", async (t) => {
  const s = await hostedStage(t, { env, worker: false });
  const app = await appOf(s);
  async function removeFrom(login: string) {
    const body = JSON.stringify({
      action: 'member_removed',
      membership: { user: { login: 'mlindqvist' } },
      organization: { login },
    });
    const headers = { 'x-github-event': 'organization', 'x-hub-signature-256': await sign('hook-secret', body) };
    const response = await app.request('/v1/github', { method: 'POST', body, headers });
    return [response.status, await response.text()];
  }
  expect(await removeFrom('other')).toEqual([200, '{"accepted":0}']);
  await s.startWorker();
  await s.hears('@mlindqvist may have left');
  expect(await s.client.status()).toEqual([]);
  expect(await removeFrom('Acme')).toEqual([202, '{"accepted":1}']);
  await s.until('counting');
});

test.concurrent('a notice is accepted while no worker polls, and an endpoint without a secret does not exist', async (t) => {
  const s = await localStage(t, { env: { LAPSE_NOTICE_SECRET: env.LAPSE_NOTICE_SECRET }, worker: false });
  const app = await appOf(s);
  expect((await app.request('/v1/okta', posting({}))).status).toBe(404);
  expect((await app.request('/v1/offboarding', posting(LEAVER, BEARER))).status).toBe(202);
  expect((await app.request('/healthz')).status).toBe(503);
  await eventually(async () =>
    expect(await (await app.request('/metrics')).text()).toMatch(/^lapse_waiting_notices\{.*\} 1$/m),
  );
  await s.startWorker();
  await s.until('counting');
});

test.concurrent('a chunked body is read like any other, up to the same limit', async (t) => {
  const s = await localStage(t, { env, worker: false });
  const server = await listen(await appOf(s), s.config.http, env);
  t.onTestFinished(server.close);
  async function status(path: string, body: string, headers: Record<string, string> = BEARER) {
    const sending = request(`${server.url}/v1/${path}`, { method: 'POST', headers, agent: false });
    sending.on('error', () => {}).write(body.slice(0, 5));
    const [response] = await once(sending.end(body.slice(5)), 'response');
    return response.resume().statusCode;
  }
  const removal = JSON.stringify({ action: 'member_removed', membership: { user: { login: 'ypark' } } });
  const signed = { 'x-github-event': 'organization', 'x-hub-signature-256': await sign('hook-secret', removal) };
  expect({
    notice: await status('offboarding', JSON.stringify(LEAVER)),
    okta: await status('okta', '{"data":{"events":[]}}', { authorization: 'okta-secret' }),
    github: await status('github', removal, signed),
    atTheLimit: await status('offboarding', JSON.stringify(LEAVER).padStart(2 ** 20)),
    overTheLimit: await status('offboarding', JSON.stringify(LEAVER).padStart(2 ** 20 + 1)),
    empty: await status('deployed', ''),
    nowhere: await status('nowhere', '{}'),
  }).toEqual({ notice: 202, okta: 200, github: 202, atTheLimit: 202, overTheLimit: 413, empty: 400, nowhere: 404 });
  await eventually(async () => expect(await notices(s)).toBe(3));
});

test.concurrent("a failure that is not Temporal's gets 500, and is logged", async (t) => {
  const s = await localStage(t, { env, worker: false });
  const services = await openServices(s.config, s.temporal, s.env);
  const lines: string[] = [];
  const log = pino({ serializers: { error: String } }, { write: (line) => lines.push(line) });
  const lapses = { ...services.lapses, list: () => Promise.reject(new TypeError('A slip')) };
  const response = await createApp({ ...services, lapses }, log, () => true).request('/metrics');
  expect([response.status, await response.text()]).toEqual([500, expect.not.stringMatching(/Temporal|A slip/)]);
  expect(lines).toEqual([expect.stringContaining('A slip')]);
});

test.concurrent('with Temporal down the sender gets 503', async (t) => {
  const server = await startServer({ binary: inject('temporal').binary });
  t.onTestFinished(server.stop);
  const app = await appOf(await localStage(t, { env, worker: false, address: server.address }));
  await server.stop();
  expect((await app.request('/v1/offboarding', posting(LEAVER, BEARER))).status).toBe(503);
  expect((await app.request('/readyz')).status).toBe(503);
});

test.concurrent("GitHub's push event makes the watcher look at once", async (t) => {
  const s = await localStage(t, { env, clock: {} });
  await s.client.offboard(LEAVER);
  const { workflowId } = await s.until('counting');
  const push = async (ref: string) => {
    const body = JSON.stringify({ ref });
    const signature = await sign(env.LAPSE_GITHUB_WEBHOOK_SECRET, body);
    return (await post(s, 'github', body, { 'x-github-event': 'push', 'x-hub-signature-256': signature })).status;
  };
  expect(await push('refs/heads/feature')).toBe(200);
  s.commit({ [pathOf('dispatch')]: page({ owner: `${TOMAS}, Routing` }) });
  expect(await push('refs/heads/main')).toBe(202);
  expect((await s.until('claimed')).workflowId).toBe(workflowId);
});
