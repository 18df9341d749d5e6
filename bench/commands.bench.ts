import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { packageFile } from '../config/package.js';
import { launch, scratch } from '../test/support/processes.js';
import { RULES } from '../test/support/sample.js';
import { METERED, manyPages, median, report, seconds, usageOf } from './measure.js';

test('plan against an empty Node', async () => {
  const sample = packageFile('examples/register');
  const times = { plan: [] as number[], node: [] as number[] };
  for (let round = 0; round < 15; round += 1) {
    times.plan.push(await seconds(async () => expect((await launch(['plan', 'dispatch'], sample).done).code).toBe(0)));
    times.node.push(await seconds(() => launch(['0'], sample, {}, '-e').done));
  }
  report('plan on 24 pages / node -e 0, seconds', median(times.plan), { of: median(times.node), most: 10 });
});

test('check as the register grows', async (t) => {
  async function checking(pages: number) {
    const { root } = scratch(t, {
      ...manyPages(pages),
      'lapse.yaml': stringify({ repository: { path: '.' }, ...RULES }),
    });
    const [times, peaks]: [number[], number[]] = [[], []];
    for (let round = 0; round < 3; round += 1) {
      const { done } = launch(['check'], root, METERED);
      times.push(await seconds(() => done));
      expect((await done).stdout).toContain(`${pages} pages: 0 errors`);
      peaks.push(usageOf(await done).megabytes);
    }
    return { time: median(times), peak: median(peaks) };
  }
  const [small, large] = [await checking(1000), await checking(10_000)];
  report('check at 10,000 / 1,000 pages, seconds', large.time, { of: small.time, most: 11 });
  report('check at 10,000 / 1,000 pages, peak MB', large.peak, { of: small.peak, most: 11 });
});
