import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { eventually } from '../support/processes.js';
import { renewingServer } from '../support/renewing-server.js';
import { LEAVER, TOMAS } from '../support/sample.js';
import { localStage } from '../support/stage.js';

test('a waiting lapse continues as new, and loses neither a signal nor its deadline', async (t) => {
  const s = await localStage(t, { clock: { poll: '500ms', maxExtension: '1d' }, address: await renewingServer(t) });
  await s.client.offboard(LEAVER);
  const { deadline, workflowId } = await s.until('counting');
  const handle = s.temporal.client.workflow.getHandle(workflowId);
  // An idle lapse adds no events, so it is woken until its history is long enough.
  const renews = async () => {
    const { runId } = await handle.describe();
    await eventually(async () => {
      await handle.signal('wake', {});
      expect((await handle.describe()).runId).not.toBe(runId);
    });
  };

  // A run renews only between deliveries, and one delivery can last through a whole burst of signals. So they go on,
  // more and more slowly, until three renewals have come between them.
  let signals = 0;
  for (const runs = new Set(); signals < 40 || runs.size <= 3; signals += 1) {
    await handle.signal('extend', { duration: 1000, reason: 'Counted once' });
    runs.add((await handle.describe()).runId);
    await setTimeout(((signals * 37) % 120) + Math.max(signals - 40, 0) * 25);
  }
  await renews();
  await eventually(async () =>
    expect(Date.parse((await s.status()).deadline ?? '') - Date.parse(deadline ?? '')).toBe(signals * 1000),
  );
  const renewed = `WorkflowId = '${workflowId}' AND ExecutionStatus = 'ContinuedAsNew'`;
  await eventually(async () => expect((await s.temporal.client.workflow.count(renewed)).count).toBeGreaterThan(2));

  await s.client.claim('dispatch', { owner: TOMAS });
  await renews();
  expect(s.branches()).toEqual([(await s.until('claiming')).branch]);
  await s.client.cancel('dispatch', { reason: 'Staying' });
  await renews();
  await eventually(async () => expect(await s.client.status()).toMatchObject([{ state: 'cancelled' }]));
  expect(s.said.filter((text) => text.includes('needs a new owner'))).toHaveLength(1);
});
