import { expect, test } from 'vitest';
import { DAY, HOUR } from '../../config/duration.js';
import { usageReader } from '../../services/prometheus/usage.js';
import { registerOf } from '../register/in-memory.js';
import { scratch } from '../support/processes.js';
import { prometheus, type Series } from '../support/prometheus.js';
import { FILES, RULES } from '../support/sample.js';

const NOW = Date.now();
const ODD_ID = 'a.b"}|(\\';
const LABELS = { principal: 'client', scope: 'scope' };

const SERIES: Series = [
  [{ client: 'dispatch', scope: 'vans:write' }, (ago) => (ago > 20 ? 100 : ago > 3 ? 110 : 112)],
  [{ client: 'dispatch', scope: 'old:write' }, (ago) => (ago > 33 ? 1 : 500)],
  [{ client: 'dispatch', scope: 'reset:write' }, (ago) => (ago > 10 ? 40 : ago > 5 ? 0 : 7)],
  [{ client: 'dispatch', scope: 'idle:write' }, (ago) => (ago > 10 ? 40 : 0)],
  [{ client: 'dispatch', scope: 'blink:write' }, (ago) => (ago === 4 ? 0 : 5)],
  [{ client: 'dispatch', scope: 'vans:read new:write' }, (ago) => (ago > 2 ? undefined : 1)],
  [{ client: 'dispatch', scope: 'old:write', env: 'test' }, (ago) => Math.floor(100 - ago)],
  [{ client: 'recent', scope: 'vans:read' }, (ago) => (ago > 2 ? undefined : 9)],
  [{ client: ODD_ID, scope: 'vans:write' }, (ago) => (ago > 2 ? 0 : 3)],
];

const settingsFor = (url: string) => ({ usage: { url, metric: 'api_requests_total{env="prod"}', labels: LABELS } });

async function usageOf(url: string, principal: string, ...scopes: string[]) {
  const { register, config } = registerOf({}, settingsFor(url));
  return usageReader(config.usage, {})(register, [{ principal, scopes }]);
}

test('with the whole window, each scope gets its verdict', async (t) => {
  const url = await prometheus(t, SERIES, '90d', NOW);
  const [steady, ...others] = await usageOf(
    url,
    'dispatch',
    ...['vans', 'old', 'reset', 'idle', 'new', 'never', 'blink'].map((it) => `${it}:write`),
  );
  expect(steady).toMatchObject({ verdict: 'used', requests: 12 });
  expect(Math.abs(Date.parse(steady.lastUsedAt ?? '') - (NOW - 3 * DAY))).toBeLessThanOrEqual(HOUR);
  expect(others).toMatchObject([
    { scope: 'old:write', verdict: 'unused', requests: 0, lastUsedAt: null },
    { scope: 'reset:write', verdict: 'used', requests: 7 },
    { scope: 'idle:write', verdict: 'unused' },
    { scope: 'new:write', verdict: 'used', requests: 1 },
    { scope: 'never:write', verdict: 'unused' },
    { scope: 'blink:write', verdict: 'used' },
  ]);
  expect(await usageOf(url, 'recent', 'vans:write')).toMatchObject([{ verdict: 'unused' }]);
  expect(await usageOf(url, ODD_ID, 'vans:write')).toMatchObject([{ verdict: 'used', requests: 3 }]);
  expect(await usageOf(url, 'billing', 'trips:write')).toMatchObject([
    { verdict: 'unknown', requests: null, why: 'this client does not appear in the metric' },
  ]);

  const folder = scratch(t);
  folder.commit({
    ...FILES,
    'lapse.yaml': JSON.stringify({ repository: { path: '.' }, ...RULES, ...settingsFor(url) }),
  });
  expect(JSON.parse((await folder.lapse('plan', 'dispatch', '--json')).stdout).usage).toMatchObject([
    { principal: 'dispatch', scope: 'vans:write', verdict: 'used', requests: 12 },
  ]);
  expect((await folder.lapse('plan', 'dispatch')).stdout).toContain(
    'dispatch vans:write used: about 12 requests in 30d',
  );
});

test('a retention shorter than the window can show use, and never its absence', async (t) => {
  expect(await usageOf(await prometheus(t, SERIES, '15d', NOW), 'dispatch', 'vans:write', 'old:write')).toMatchObject([
    { verdict: 'used', requests: 2 },
    { verdict: 'unknown', why: 'the metric does not cover all of the last 30d' },
  ]);
});
