import { expect, test } from 'vitest';
import { eventually } from '../support/processes.js';
import { LEAVER, page, pathOf, TOMAS } from '../support/sample.js';
import { localStage, type Stage } from '../support/stage.js';

const audit = async (s: Stage, ...args: string[]) => JSON.parse((await s.lapse('audit', '--json', ...args)).stdout);

test('every row of a large file is accounted for with no worker running, be it withheld or taken in', async (t) => {
  const owners = Array.from({ length: 6 }, (_, n) => `owner${n}@example.com`);
  const strangers = Array.from({ length: 3000 }, (_, n) => `somebody.else.${n}@example.com`);
  const files = Object.fromEntries(
    owners.map((it, n) => [pathOf(`yard-${n}`), page({ owner: `${it}, Yard`, principals: 'none' })]),
  );
  const s = await localStage(t, { files });
  s.write({ 'leavers.csv': ['email', ...owners, ...strangers].join('\n') });
  const count = async () => {
    const counts: Record<string, number> = {};
    for (const { outcome } of await audit(s)) if (outcome) counts[outcome] = (counts[outcome] ?? 0) + 1;
    return counts;
  };

  for (const _night of [1, 2]) await s.lapse('offboard', '--file', 'leavers.csv');
  expect(await count()).toEqual({ withheld: 3006 });
  expect(await audit(s, '--page', 'yard-0')).toMatchObject([{ person: owners[0], outcome: 'withheld' }]);
  await s.lapse('offboard', '--file', 'leavers.csv', '--confirm');
  await s.stopWorker();
  await s.lapse('offboard', '--email', LEAVER.email);
  expect(await count()).toEqual({ withheld: 3006, clock: 6, 'no-page': 3000, waiting: 1 });
});

test('a lapse has the same rows after Temporal has dropped its workflows, and on another Temporal', async (t) => {
  const s = await localStage(t, { settings: { review: { ask: '14d' } } });
  await s.client.offboard({ ...LEAVER, learned: new Date(Date.now() - 12 * 86_400_000).toISOString() });
  await s.client.claim('dispatch', { owner: TOMAS });
  s.git('merge', '--ff-only', (await s.until('claiming')).branch);
  await s.temporal.client.workflow.getHandle((await s.until('claimed')).workflowId).result();
  await s.client.invite('billing', { person: 'tomas@example.com', by: 'Lena' });
  const before = await audit(s, '--page', 'dispatch');
  expect(before).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ event: 'notice', outcome: 'clock' }),
      expect.objectContaining({ event: 'unowned', days: 12 }),
    ]),
  );

  const { workflowService, options } = s.temporal.client;
  await eventually(async () => {
    const closed = (await s.histories()).filter(({ run }) => run.status.name === 'COMPLETED');
    for (const { run } of closed)
      await workflowService.deleteWorkflowExecution({
        namespace: options.namespace,
        workflowExecution: { workflowId: run.workflowId, runId: run.runId },
      });
    expect(closed).toEqual([]);
  }, 180_000);
  expect(await s.client.status('dispatch')).toEqual([]);
  expect(await audit(s, '--page', 'dispatch')).toEqual(before);
  expect(await audit(s, '--page', 'billing')).toMatchObject([{ event: 'invitation', by: 'Lena' }]);
  expect(await (await fetch(`${s.url}/lapses/dispatch`)).text()).toContain('The claim is merged');

  // Under another name, Temporal holds nothing of this register.
  s.write({ 'lapse.yaml': JSON.stringify({ ...s.settings, name: `${s.settings.name}-new` }) });
  // The repository's copy of the ledger is a few seconds behind Temporal's.
  await eventually(async () => expect(await audit(s, '--page', 'dispatch')).toEqual(before));
});
