import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, inject, test } from 'vitest';
import { stringify } from 'yaml';
import { eventually, LAPSE, launch, oneMessage, scratch } from '../support/processes.js';
import { FILES, LEAVER, RULES } from '../support/sample.js';
import { SHORT } from '../support/stage.js';

// One at a time, since each takes Temporal's usual port if it is free.
test('a clock survives the killing of `lapse dev` and its embedded Temporal', async (t) => {
  const folder = scratch(t);
  folder.commit({
    ...FILES,
    'lapse.yaml': stringify({
      ...RULES,
      repository: { path: '.' },
      clock: { ...SHORT, grace: '15s' },
      http: { port: 0 },
    }),
  });
  const dev = () => {
    const running = launch(['dev'], folder.root, { TEMPORAL_CLI: inject('temporal').binary });
    t.onTestFinished(async () => void (await running.kill()));
    return running;
  };
  const status = async () => JSON.parse((await folder.lapse('status', '--json')).stdout)[0];

  const first = dev();
  await first.saying('Ready');
  expect(await dev().done).toMatchObject(oneMessage(1, 'already running'));
  const { deadline } = JSON.parse((await folder.lapse('offboard', '--email', LEAVER.email, '--json')).stdout).pages
    .items[0];
  await first.saying('dispatch needs a new owner');
  await first.kill();

  const again = dev();
  await again.saying('is open for review');
  expect(await status()).toMatchObject({ state: 'proposed', deadline });
  expect(folder.branches()).toHaveLength(1);
  expect(folder.git('status', '--porcelain')).toBe('');
  expect((await again.kill('SIGTERM')).code).toBe(0);
  await eventually(async () =>
    expect(await folder.lapse('status')).toMatchObject(oneMessage(1, 'embedded Temporal server is not running')),
  );
});

test('deleting .lapse/ under `lapse dev` ends it with one message', async (t) => {
  const folder = scratch(t);
  folder.commit({ ...FILES, 'lapse.yaml': stringify({ ...RULES, repository: { path: '.' }, http: { port: 0 } }) });
  const dev = launch(['dev'], folder.root, { TEMPORAL_CLI: inject('temporal').binary, LAPSE_LOG_LEVEL: 'silent' });
  t.onTestFinished(async () => void (await dev.kill()));
  await dev.saying('Ready');
  rmSync(join(folder.root, '.lapse'), { recursive: true, force: true, maxRetries: 5 });
  expect(await dev.done).toMatchObject(oneMessage(1, 'lapse recover'));
});

test('a suspended `lapse dev` keeps a second one from its database, and goes on when resumed', async (t) => {
  const folder = scratch(t);
  folder.commit({ ...FILES, 'lapse.yaml': stringify({ ...RULES, repository: { path: '.' }, http: { port: 0 } }) });
  const dev = () => {
    const running = launch(['dev'], folder.root, { TEMPORAL_CLI: inject('temporal').binary });
    t.onTestFinished(async () => void (await running.kill()));
    return running;
  };
  const first = dev();
  await first.saying('Ready');
  void first.kill('SIGSTOP');
  // Until its lock is stale.
  await sleep(6000);
  const second = dev();
  await second.saying('\n');
  expect(second.output.stdout).toBe('');
  expect(await second.done).toMatchObject(oneMessage(1, /already running.*suspended/));
  expect(await folder.lapse('status')).toMatchObject(oneMessage(1, 'suspended'));

  void first.kill('SIGCONT');
  await eventually(async () => expect((await folder.lapse('offboard', '--email', LEAVER.email)).code).toBe(0));
  await first.saying('dispatch needs a new owner');
  expect((await first.kill('SIGTERM')).code).toBe(0);
});

const OWN_MOUNTS = ['--user', '--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...OWN_MOUNTS, 'true']).status === 0;

test.runIf(canMount)('a full disk is named by `lapse dev`, commands and /readyz, until space is freed', async (t) => {
  const folder = scratch(t, { '.lapse/.gitignore': '*\n' });
  folder.commit({ ...FILES, 'lapse.yaml': stringify({ ...RULES, repository: { path: '.' }, http: { port: 0 } }) });
  // A small disk at .lapse/, which only the processes that join this one can see.
  const mount = 'mount -t tmpfs -o size=8m tmpfs .lapse && echo && exec cat';
  const disk = spawn('unshare', [...OWN_MOUNTS, 'sh', '-c', mount], { cwd: folder.root });
  t.onTestFinished(() => void disk.kill());
  await once(disk.stdout, 'data');
  const joining = ['nsenter', `--target=${disk.pid}`, '--user', '--mount', '--preserve-credentials', '--wd'];
  const lapse = (...args: string[]) => {
    const running = launch(args, folder.root, { TEMPORAL_CLI: inject('temporal').binary }, LAPSE, joining);
    t.onTestFinished(async () => void (await running.kill()));
    return running;
  };
  const filler = `/proc/${disk.pid}/cwd/.lapse/filler`;
  const fill = () => expect(() => writeFileSync(filler, Buffer.alloc(9 * 2 ** 20))).toThrow('ENOSPC');
  const FULL = /disk that holds .*\.lapse is full/;

  const dev = lapse('dev');
  await dev.saying('Ready');
  const ready = async () => (await fetch(`${/http:\S+/.exec(dev.output.stdout)}/readyz`)).status;
  fill();
  expect.soft(await lapse('offboard', '--email', LEAVER.email).done).toMatchObject(oneMessage(1, FULL));
  expect(await ready()).toBe(503);
  await dev.saying('lapse: The disk');

  rmSync(filler);
  expect(await ready()).toBe(200);
  expect((await lapse('offboard', '--email', LEAVER.email).done).code).toBe(0);
  await dev.saying('dispatch needs a new owner');
  await dev.kill('SIGTERM');
  fill();
  expect(await lapse('dev').done).toMatchObject(oneMessage(1, FULL));
});
