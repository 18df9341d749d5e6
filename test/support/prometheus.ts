import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'vitest';
import { DAY, MINUTE } from '../../config/duration.js';
import { freePort } from '../../temporal-config/ports.js';
import { eventually, type Finishing, scratch } from './processes.js';

/** Labels, and the counter's value so many days ago. Undefined is no sample. */
export type Series = [Record<string, string>, (daysAgo: number) => number | undefined][];

/** A real Prometheus, with 36 days of `api_requests_total`. Returns its address. */
export async function prometheus(t: Finishing, series: Series, retention = '90d', now = Date.now()): Promise<string> {
  const times = Array.from({ length: 36 * 72 }, (_, index) => (36 * 72 - index) * 20 * MINUTE);
  const samples = times.flatMap((ago) =>
    series.flatMap(([labels, valueAt]) => {
      const pairs = Object.entries({ env: 'prod', ...labels }).map(([name, it]) => `${name}=${JSON.stringify(it)}`);
      const value = valueAt(ago / DAY);
      return value === undefined ? [] : `api_requests_total{${pairs}} ${value} ${Math.floor((now - ago) / 1000)}\n`;
    }),
  );
  const { root: cwd } = scratch(t, { history: `${samples.join('')}# EOF\n`, 'prometheus.yml': '{}' });
  const backfill = 'tsdb create-blocks-from openmetrics --max-block-duration=54h history data';
  execFileSync('promtool', backfill.split(' '), { cwd });
  const address = `127.0.0.1:${await freePort()}`;
  const flags = ['--config.file=prometheus.yml', '--storage.tsdb.path=data', `--web.listen-address=${address}`];
  const server = spawn('prometheus', [...flags, `--storage.tsdb.retention.time=${retention}`], {
    cwd,
    stdio: 'ignore',
  });
  const closed = once(server, 'close');
  t.onTestFinished(async () => {
    server.kill('SIGKILL');
    await closed;
  });
  await eventually(async () => expect((await fetch(`http://${address}/-/ready`)).ok).toBe(true));
  return `http://${address}`;
}
