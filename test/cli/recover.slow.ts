import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { savedLapses } from '../../client/recover.js';
import { eventually } from '../support/processes.js';
import { LEAVER } from '../support/sample.js';
import { localStage } from '../support/stage.js';

test('a lost clock is reported with no worker, and resumes only when asked', async (t) => {
  const s = await localStage(t);
  await s.client.offboard({ ...LEAVER, learned: new Date(Date.now() - 5 * 86_400_000).toISOString() });
  const { deadline } = await s.until('counting');
  await eventually(async () => expect(await savedLapses(s.config)).toHaveLength(1));
  await s.stopWorker();
  // Under another name, Temporal knows nothing of the register.
  s.write({ 'lapse.yaml': stringify({ ...s.settings, name: `${s.settings.name}-afresh` }) });
  const json = async (...args: string[]) => JSON.parse((await s.lapse(...args, '--json')).stdout);

  expect((await s.lapse('status')).stdout).toMatch(/^Temporal has lost the clock of dispatch.*lapse recover/);
  expect(await json('doctor')).toContainEqual({
    check: 'Saved clocks',
    result: 'fail',
    detail: expect.stringContaining('lapse recover'),
  });
  expect((await json('recover', '--dry-run')).pages).toMatchObject([{ page: 'dispatch', result: 'planned' }]);

  s.spawn('worker');
  expect(await json('status')).toEqual([]);
  expect((await json('recover')).pages).toMatchObject([{ page: 'dispatch' }]);
  await eventually(async () =>
    expect(await json('status')).toMatchObject([{ state: 'counting', deadline, drift: null }]),
  );
  expect((await s.lapse('recover')).stdout).toBe('No clock is lost.\n');
});
