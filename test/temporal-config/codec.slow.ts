import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { connect } from '../../client/connection.js';
import { serve } from '../../worker/serve.js';
import { openServices } from '../../worker/services.js';
import { watcherId } from '../../workflows/ids.js';
import { log } from '../support/log.js';
import { eventually, launch } from '../support/processes.js';
import { TOMAS } from '../support/sample.js';
import { localStage } from '../support/stage.js';

test('with a key, a plain clock goes on, the stock CLI claims, and no new history holds a name', async (t) => {
  const s = await localStage(t);
  await s.client.offboard({ email: 'yuna@example.com' });
  const { workflowId } = await s.until('counting', 'billing');
  await s.stopWorker();

  const env = { ...s.env, LAPSE_PAYLOAD_KEY: randomBytes(32).toString('base64') };
  const worker = launch(['worker'], s.root, env);
  t.onTestFinished(async () => void (await worker.kill()));
  await worker.saying('Ready');
  const lapse = (...args: string[]) => launch(args, s.root, env).done;
  expect(await lapse('offboard', '--email', 'mara@example.com')).toEqual({
    code: 0,
    stdout: expect.stringContaining('dispatch: clock started'),
    stderr: expect.any(String),
  });
  await s.stockCli(
    'workflow',
    'signal',
    '-w',
    workflowId,
    '--name',
    'claim',
    '--input',
    JSON.stringify({ owner: TOMAS }),
  );
  await eventually(async () => expect((await lapse('status')).stdout).toMatch(/billing +claiming/));
  expect(await s.lapse('status')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not in LAPSE_PAYLOAD_KEY'),
  });

  const decoded = (json: string) =>
    json.replace(/"data": ?"([^"]*)"/g, (_, data) => Buffer.from(data, 'base64').toString());
  const show = async (id: string) =>
    decoded((await s.stockCli('workflow', 'show', '-w', id, '--output', 'json')).stdout);
  const [sealed, watcher] = [
    await show(workflowId.replace('billing', 'dispatch')),
    await show(watcherId(s.temporal.taskQueue)),
  ];
  expect(await show(workflowId)).toContain('yuna@example.com');
  expect(sealed + watcher).not.toMatch(/mara@|Lindqvist/);
});

test("the last look of a worker that is stopping does not hide the next worker's key", async (t) => {
  const s = await localStage(t, { worker: false });
  /** Returns once the worker has begun a look, which lasts until it is told to stop. */
  async function workerInMidLook(key?: string) {
    vi.stubEnv('LAPSE_PAYLOAD_KEY', key);
    const connecting = connect(s.config, s.temporal.destination, { isWorker: true });
    vi.unstubAllEnvs();
    const services = await openServices(s.config, await connecting, s.env);
    const untilStopped = vi.fn(() => once(services.stopping.signal, 'abort'));
    async function condition() {
      const [found] = await Promise.all([services.ledger.condition(), services.ledger.held()]);
      return untilStopped().then(() => found);
    }
    const serving = await serve({ ...services, ledger: { ...services.ledger, condition } }, log);
    t.onTestFinished(() => serving.stop().then(() => services.temporal.connection.close()));
    await eventually(() => expect(untilStopped).toHaveBeenCalled());
    return serving;
  }

  await (await workerInMidLook()).stop();
  const key = randomBytes(32).toString('base64');
  await workerInMidLook(key);
  const args = ['offboard', '--email', 'mara@example.com'];
  const { stdout, stderr } = await launch(args, s.root, { ...s.env, LAPSE_PAYLOAD_KEY: key }).done;
  expect(stdout + stderr).toContain('dispatch: clock started');
});
