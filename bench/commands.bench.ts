import { execSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, type TestContext, test } from 'vitest';
import { stringify } from 'yaml';
import { packageFile } from '../config/package.js';
import { LAPSE, launch, scratch } from '../test/support/processes.js';
import { RULES } from '../test/support/sample.js';
import { METERED, manyPages, median, report, seconds, usageOf } from './measure.js';

test('plan against an empty Node', async () => {
  const sample = packageFile('examples/register');
  const times = { plan: [] as number[], node: [] as number[] };
  for (let round = 0; round < 15; round += 1) {
    times.plan.push(await seconds(async () => expect((await launch(['plan', 'dispatch'], sample).done).code).toBe(0)));
    times.node.push(await seconds(() => launch(['0'], sample, {}, '-e').done));
  }
  report('plan on 24 pages / node -e 0, seconds', median(times.plan), { of: median(times.node), most: 5 });
});

/** The program as it was at that commit. It is built once, and kept in the temporary folder. */
function programAt(commit: string): string {
  const folder = join(tmpdir(), `lapse-release-${commit}`);
  if (!existsSync(join(folder, 'built'))) {
    mkdirSync(folder, { recursive: true });
    execSync(`git archive ${commit} | tar -x -C "${folder}"`, { cwd: packageFile('.') });
    execSync('npm ci && npm run build && touch built', { cwd: folder, stdio: 'ignore' });
  }
  return join(folder, 'dist/bin/lapse.js');
}

/** The median time and peak memory of `check` for each program. They take turns. */
async function checking(t: TestContext, pages: number, programs: string[]) {
  const { root } = scratch(t, {
    ...manyPages(pages),
    'lapse.yaml': stringify({ repository: { path: '.' }, ...RULES }),
  });
  const runs = programs.map((program) => ({ program, times: [] as number[], peaks: [] as number[] }));
  for (let round = 0; round < 5; round += 1) {
    for (const { program, times, peaks } of runs) {
      const { done } = launch(['check'], root, METERED, program);
      times.push(await seconds(() => done));
      expect((await done).stdout).toContain(`${pages} pages: 0 errors`);
      peaks.push(usageOf(await done).megabytes);
    }
  }
  return runs.map(({ times, peaks }) => ({ time: median(times), peak: median(peaks) }));
}

test('check as the register grows, and against an early release', async (t) => {
  const [small] = await checking(t, 1000, [LAPSE]);
  const [large, early] = await checking(t, 10_000, [LAPSE, programAt('de7baf621a74')]);
  report('check at 10,000 / 1,000 pages, seconds', large.time, { of: small.time, most: 11 });
  report('check at 10,000 / 1,000 pages, peak MB', large.peak, { of: small.peak, most: 11 });
  report('check at 10,000 pages, now / at de7baf6, seconds', large.time, { of: early.time, most: 1.2 });
});
