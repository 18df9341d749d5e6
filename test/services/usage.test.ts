import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { DAY } from '../../config/duration.js';
import { parseSettings } from '../../config/load.js';
import { type Counter, judgeUsage, type Usage, unknownUsage } from '../../register/plans/usage.js';
import { requirePage } from '../../register/register.js';
import { usageReader } from '../../services/prometheus/usage.js';
import { describeFreeze } from '../../wording/freeze-request.js';
import { simulation } from '../lifecycle/simulation.js';
import { registerOf } from '../register/in-memory.js';
import type { Finishing } from '../support/processes.js';
import { LEAVER, MARA, RULES } from '../support/sample.js';

const ROWS = [{ principal: 'dispatch', scopes: ['vans:write'] }];
const USAGE = { url: 'http://127.0.0.1', metric: 'requests_total', labels: { principal: 'client', scope: 'scope' } };
const USED: Usage = {
  principal: 'dispatch',
  scope: 'vans:write',
  verdict: 'used',
  requests: 12,
  lastUsedAt: '2027-03-02T10:00:00.000Z',
  window: '30d',
};
const LAPSE = { view: { leavers: [] }, delivered: [], outsiders: [], now: 0 } as never;

async function askServer(t: Finishing, listener: RequestListener, env: object = { LAPSE_USAGE_TOKEN: 'usage-token' }) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { register, config } = registerOf({}, { usage: { ...USAGE, url, tenant: 'depot' } });
  return usageReader(config.usage, { ...env })(register, ROWS);
}

test('the token and the tenant are sent, and a refusal is not repeated', async (t) => {
  let headers: IncomingHttpHeaders = {};
  const usage = await askServer(t, (request, response) => {
    headers = request.headers;
    response.writeHead(401).end('usage-token is wrong');
  });
  expect(headers).toMatchObject({ authorization: 'Bearer usage-token', 'x-scope-orgid': 'depot' });
  expect(usage).toEqual(
    unknownUsage(ROWS, 'the metrics server answered 401 (check LAPSE_USAGE_TOKEN and usage.tenant)'),
  );
});

test('with a user name, the token is the password of Basic authentication', async (t) => {
  let authorization: string | undefined;
  const refuse: RequestListener = (request, response) => {
    authorization = request.headers.authorization;
    response.writeHead(401).end(authorization);
  };
  const usage = await askServer(t, refuse, { LAPSE_USAGE_USER: '123456', LAPSE_USAGE_TOKEN: 'pä:ss\n' });
  expect(authorization).toBe(`Basic ${Buffer.from('123456:pä:ss').toString('base64')}`);
  expect(usage).toEqual(
    unknownUsage(ROWS, 'the metrics server answered 401 (check LAPSE_USAGE_USER, LAPSE_USAGE_TOKEN and usage.tenant)'),
  );
});

test.for([
  'https://123456:s3cret@prometheus.example.com/api',
  'https://s3cret@prometheus.example.com',
  'https://me:12/s3cret@prometheus.example.com',
  'https://me:s3cret/x@prometheus.example.com',
])('a URL that holds a password is refused, and not repeated: %s', (url) => {
  const parse = () =>
    parseSettings('lapse.yaml', stringify({ ...RULES, repository: { path: '.' }, usage: { ...USAGE, url } }));
  expect(parse).toThrow(/^lapse.yaml:\d+: usage.url must not hold a user name or password.*LAPSE_USAGE_USER.*$/);
  expect(parse).not.toThrow('s3cret');
});

test.for<[string, RequestListener]>([
  ['no answer in time', () => {}],
  ['no usable answer', (_, response) => response.end('<html>')],
  ['may be incomplete', (_, response) => response.end('{"data":{"result":[]},"warnings":["a store is down"]}')],
])('a failure is unknown: %s', async ([why, listener], t) => {
  expect(await askServer(t, listener)).toMatchObject([{ verdict: 'unknown', why: expect.stringContaining(why) }]);
});

test.for([
  ['put', '/vans/:van', 'used'],
  ['PUT', '/vans/{id}/', 'used'],
  ['GET', '/vans/:van', 'unused'],
  ['GET', '/health', 'unused'],
  ['PUT', '/v2/vans/:van', 'unknown'],
])('by operation, %s %s makes the write scope %s', ([method, route, verdict]) => {
  const needs = (scope: string) => ({ security: [{ oauth: [scope] }] });
  const api = JSON.stringify({ paths: { '/vans/{id}': { get: needs('vans:read'), put: needs('vans:write') } } });
  const { register } = registerOf({ 'api.json': api }, { scopes: { openapi: 'api.json' } });
  const counters: Counter[] = [
    { method: 'GET', route: '/vans/:id' },
    { method, route },
  ].map((labels) => ({
    labels: { client: 'dispatch', ...labels },
    requests: 1,
    lastUsedAt: DAY,
  }));
  const settings = { labels: { principal: 'client', method: 'method', route: 'route' }, window: DAY };
  expect(judgeUsage(register, ROWS, { counters, coversWindow: true }, settings)).toMatchObject([{ verdict }]);
});

test('the pull request leads with usage, and says what to stop asking for and how to undo it', () => {
  const { register, freeze } = registerOf();
  const body = (...usage: Usage[]) => describeFreeze(freeze(), requirePage(register, 'dispatch'), LAPSE, usage).body;
  const unused: Usage = { ...USED, verdict: 'unused', requests: 0, lastUsedAt: null };
  const unknown = unknownUsage(ROWS, 'no reason');
  expect(body(unused, ...unknown, USED)).toMatch(/^\*\*The freeze removes access that is in use\.\*\*\n/);
  expect(body(unused, ...unknown)).toMatch(/^\*\*It is unknown/);
  expect(body(unused)).toMatch(/^\*\*Everything being removed was unused in the last 30d/);
  expect(body()).toMatch(
    /`vans:write` from `dispatch`.*Reads can break.*must stop asking for what it loses.*`lapse restore dispatch /s,
  );
});

test('the opening messages and the last reminder show usage, also while the repository is down', async () => {
  const s = simulation({ owner: `${MARA}, Routing, #routing`, settings: { usage: USAGE }, usage: [USED] });
  await s.notice(LEAVER);
  const lastTo = (reader: string) => s.said.findLast(({ to }) => to === reader)?.body;
  expect(lastTo('squad')).toContain('vans:write used: about 12 requests in 30d, last on 2027-03-02');
  expect(lastTo('channel:#routing')).toContain('vans:write (used 12×, last 2027-03-02)');
  await s.wait(28.5);
  s.outages.add('repository');
  await s.wait(0.5);
  expect(s.said.findLast(({ to, text }) => to === 'squad' && text.startsWith('Last reminder'))?.body).toMatch(
    /^Last reminder, 1 day to go.*vans:write used.*Reads can break.*stop asking/s,
  );
});

test('new numbers push nothing', async () => {
  const usage = [{ ...USED }];
  const s = simulation({ settings: { usage: USAGE }, usage });
  await s.notice(LEAVER);
  await s.wait(30);
  const body = s.repository.body();
  usage[0].requests = 13;
  s.repository.commit({ 'README.md': 'Other work.' });
  s.configure({ scopes: { write: ['something:else'] } });
  await s.wait(2);
  expect([s.repository.body(), body]).toEqual([body, expect.stringContaining('about 12 requests')]);
});
