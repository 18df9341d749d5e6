import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { MEGABYTE } from '../register/source.js';
import { LEAVER, ROSTER } from '../test/support/sample.js';
import { localStage } from '../test/support/stage.js';
import { METERED, report, seconds, usageOf } from './measure.js';

const client = (id: string) => `    - id: ${id}\n      scopes:\n        - vans:read\n        - vans:write\n`;

function rosterOfSize(megabytes: number): string {
  const length = Math.floor((megabytes * MEGABYTE) / client('client-100000').length);
  const ids = Array.from({ length }, (_, index) => (index === length >> 1 ? 'dispatch' : `client-${100_000 + index}`));
  return `oauth:\n  clients:\n${ids.map(client).join('')}`;
}

// The peak depends on when garbage is collected, so the largest roster is run three times.
test.for([2, 19, 19, 19])('a notice, a proposal and its polls with a roster of %i MB', async (megabytes, t) => {
  const s = await localStage(t, {
    files: { [ROSTER]: rosterOfSize(megabytes) },
    clock: { grace: '2s', reminders: [], poll: '1s' },
    worker: false,
    env: METERED,
  });
  const worker = s.spawn('worker');
  await worker.saying('Ready');
  const url = /http:\/\/[\w.]+:\d+/.exec(worker.output.stdout + worker.output.stderr)?.[0];

  async function lapse() {
    await s.client.offboard(LEAVER);
    await s.until('proposed');
  }
  let done = false;
  let slowest = 0;
  async function probe() {
    while (!done) {
      slowest = Math.max(slowest, await seconds(async () => expect((await fetch(`${url}/healthz`)).ok).toBe(true)));
      await setTimeout(20);
    }
  }
  async function story() {
    report(`${megabytes} MB roster, seconds from notice to proposal`, await seconds(lapse));
    await setTimeout(3000);
    // A poll after any change to the roster reads it anew.
    s.commit({ [ROSTER]: `# Changed\n${rosterOfSize(megabytes)}` });
    await setTimeout(megabytes * 1000);
    // A notice is not answered until that read is over, however busy the machine.
    await s.client.offboard({ email: 'nobody@example.com' });
    await setTimeout(3000);
    done = true;
  }
  await Promise.all([probe(), story()]);

  expect(s.branches()).toHaveLength(1);
  report('the slowest answer of /healthz, seconds', slowest, { most: 1 });
  report("the worker's peak MB", usageOf(await worker.kill('SIGTERM')).megabytes, { most: 700 });
});
