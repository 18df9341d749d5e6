import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import type { ServerProcess } from '../../temporal-config/dev-lock.js';
import { startServer } from '../../temporal-config/embedded.js';
import { freePort } from '../../temporal-config/ports.js';
import { eventually, type Finishing, scratch } from '../support/processes.js';
import { LEAVER } from '../support/sample.js';
import { type HostedOptions, type HostedStage, hostedStage } from '../support/stage.js';
import { CLOCK, mergesOnce, nothingRepeatedOrLeaked, PATIENT_CLOCK } from './matrix.js';

/** Runs a lapse on real worker processes, with `trouble` between its opening message and its proposal. */
async function through(
  t: Finishing,
  trouble: (s: HostedStage) => Promise<unknown>,
  { count = 1, reminders = 1, ...options }: HostedOptions & { count?: number; reminders?: number } = {},
) {
  const s = await hostedStage(t, { clock: CLOCK, worker: false, ...options });
  const workers = Array.from({ length: count }, () => s.spawn('worker'));
  for (const worker of workers) await worker.saying('Ready');
  await s.client.offboard(LEAVER);
  const { deadline } = await s.until('counting');
  await s.hears('needs a new owner');
  await trouble(s);
  expect(await s.until('proposed')).toMatchObject({ deadline });
  // Nobody is asked to review a pull request that is merged already.
  await s.hears('is open for review', s.slack.workRequests);
  await mergesOnce(s);
  await nothingRepeatedOrLeaked(s, workers, reminders);
  for (const worker of workers) {
    const { code, stderr } = await worker.kill('SIGTERM');
    expect(code).toBe(0);
    expect(
      stderr
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).msg),
    ).toContain('Stopping');
  }
  return s;
}

const told = async (s: HostedStage, words: string, channel?: string) =>
  (await s.heard(channel)).filter((text) => text.includes(words)).length;

/** A reminder that Slack has not taken by the deadline is out of date, and must not be sent. */
const SLACK_DOWN = { reminders: 0 };

const REFUSALS = {
  502: { status: 502 },
  429: { status: 429, headers: { 'retry-after': '2' } },
  403: { status: 403, headers: { 'retry-after': '2' } },
};

test.concurrent.for(Object.entries(REFUSALS))('GitHub answers %s past the deadline', async ([, refusal], t) => {
  const s = await through(t, async (s) => {
    const outage = s.github.intercept(/./, refusal, { times: Infinity });
    await s.hears('Blocked');
    await s.until('due');
    outage.remove();
  });
  expect([await told(s, 'Blocked'), await told(s, 'Working again')]).toEqual([1, 1]);
});

test.concurrent('a long retry-after is obeyed', async (t) => {
  await through(t, async (s) => {
    await s.github.intercept(/^POST .*pulls$/, { status: 403, headers: { 'retry-after': '20' } });
    const [refusedAt, asked] = [Date.now(), s.github.requests.length];
    await eventually(() => expect(s.github.requests.length).toBeGreaterThan(asked));
    expect(Date.now() - refusedAt).toBeGreaterThan(19_000);
  });
});

test.concurrent.for(Object.entries(REFUSALS))('Slack answers %s past the deadline', async ([, refusal], t) => {
  await through(
    t,
    async (s) => {
      const outage = s.slack.intercept(/./, refusal, { times: Infinity });
      await s.until('proposed');
      await eventually(async () => expect((await s.status()).undelivered).toBeGreaterThan(0));
      outage.remove();
    },
    SLACK_DOWN,
  );
});

test.concurrent("GitHub's token is revoked, then mended", async (t) => {
  const s = await through(t, async (s) => {
    s.github.revoke();
    expect((await s.until('due')).blocked?.reason).toContain('401');
    s.github.mend();
  });
  expect(await told(s, 'renew GITHUB_TOKEN')).toBe(1);
});

test.concurrent("Slack's token is revoked, then mended", async (t) => {
  await through(
    t,
    async (s) => {
      s.slack.revoke();
      await s.until('proposed');
      s.slack.mend();
    },
    SLACK_DOWN,
  );
});

test.concurrent("the squad's channel is archived, and the squad hears of it in the other", async (t) => {
  const s = await through(
    t,
    async (s) => {
      await s.slack.archive(s.slack.squad);
      await s.hears('is_archived', s.slack.workRequests);
      await s.until('proposed');
      await s.slack.unarchive(s.slack.squad);
    },
    SLACK_DOWN,
  );
  expect(await told(s, 'is_archived', s.slack.workRequests)).toBe(1);
});

test.concurrent('two workers run at once', async (t) => {
  await through(t, async () => {}, { count: 2 });
});

test.concurrent('Temporal is killed and restarted mid-clock under a running worker', async (t) => {
  const spawned: ServerProcess[] = [];
  const options = {
    binary: inject('temporal').binary,
    database: join(scratch(t).root, 'temporal.db'),
    port: await freePort(),
    onSpawn: (server: ServerProcess) => void spawned.push(server),
  };
  let server = await startServer(options);
  t.onTestFinished(() => server.stop());
  const restart = async () => {
    process.kill(-spawned[0].processGroup, 'SIGKILL');
    await server.exited;
    server = await startServer(options);
  };
  await through(t, restart, { address: server.address, clock: PATIENT_CLOCK });
});
