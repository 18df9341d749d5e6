/** The ledger's two copies, on a real Temporal server and real git. */
import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { factsInBook } from '../../client/book-history.js';
import { booksOf } from '../../client/ledger.js';
import { savedLapses } from '../../client/recover.js';
import type { Fact } from '../../lifecycle/facts.js';
import { refOf } from '../../services/ledger-store.js';
import { bookId, watcherId } from '../../workflows/ids.js';
import { eventually } from '../support/processes.js';
import { LEAVER, PAGES, TOMAS } from '../support/sample.js';
import { localStage, type Stage } from '../support/stage.js';

const REF = refOf('ledger', PAGES);
const git = (s: Stage, ...args: string[]) => execFileSync('git', args, { cwd: s.root }).toString();
const isSaved = (s: Stage, state: string) =>
  eventually(async () => expect(await savedLapses(s.config)).toMatchObject([{ page: 'dispatch', state }]));

test.concurrent('either copy of the ledger, or the watcher, can be destroyed, and the clock goes on', async (t) => {
  const s = await localStage(t);
  await s.client.offboard([
    { ...LEAVER, manager: 'lena@example.com', github: 'mara-at-home' },
    { email: 'noor@example.com' },
  ]);
  const { deadline } = await s.until('counting');
  await isSaved(s, 'counting');
  expect(git(s, 'log', '-p', REF)).not.toMatch(/lena@|noor@|at-home/);

  git(s, 'update-ref', '-d', REF);
  await isSaved(s, 'counting');
  const { client, taskQueue } = s.temporal;
  for (const id of [bookId(taskQueue, 'ledger'), watcherId(taskQueue)]) await client.workflow.getHandle(id).terminate();
  expect(await s.client.claim('dispatch', { owner: 'noor@example.com' })).toMatchObject({ result: 'refused' });
  expect(await s.client.claim('dispatch', { owner: TOMAS })).toMatchObject({ status: { state: 'claiming', deadline } });
  await isSaved(s, 'claiming');

  await eventually(async () => {
    const tip = git(s, 'rev-parse', REF);
    await setTimeout(3500);
    expect(git(s, 'rev-parse', REF)).toBe(tip);
  });
});

/** A fact of 3 kB. */
const undo = (index: number): Fact => ({
  type: 'undo',
  id: `undo-${index}`,
  at: 1,
  since: 1,
  by: 'a test',
  reason: '語'.repeat(1000),
});

test.concurrent('a book that has grown past 4 MB while no worker ran is read from its history', async (t) => {
  const s = await localStage(t, { worker: false });
  const facts = Array.from({ length: 1600 }, (_, index) => undo(index));
  await booksOf(s.temporal).strangers.append(facts);
  expect(await factsInBook(s.temporal, 'strangers')).toEqual(facts);
});

test.concurrent('a book of several megabytes is read whole, and then only what is new', async (t) => {
  const s = await localStage(t);
  const facts = Array.from({ length: 1200 }, (_, index) => undo(index));
  const [writer, reader] = [booksOf(s.temporal).strangers, booksOf(s.temporal).strangers];
  await writer.append(facts.slice(0, 100));
  expect(await reader.readNew()).toHaveLength(100);
  await writer.append(facts.slice(100));
  await eventually(async () =>
    expect(
      (await s.temporal.client.workflow.count(`WorkflowType = 'volume' AND TaskQueue = '${s.temporal.taskQueue}'`))
        .count,
    ).toBeGreaterThan(1),
  );
  expect(new Set((await reader.readNew()).map(({ id }) => id).slice(-1100)).size).toBe(1100);
  expect([await reader.readNew(), await booksOf(s.temporal).strangers.readNew()]).toEqual([[], facts]);
});

test.concurrent('a cancel that is stored behind its notice takes it back, and a late refusal reaches the squad', async (t) => {
  const s = await localStage(t, { worker: false });
  await Promise.allSettled([
    s.client.offboard(LEAVER),
    eventually(async () => expect((await s.histories()).map(({ run }) => run.type)).toContain('offboarding')).then(() =>
      Promise.allSettled([
        s.client.cancel('dispatch', { reason: 'Staying' }),
        s.client.cancel('billing', { reason: 'Staying' }),
      ]),
    ),
  ]);
  await s.startWorker();
  await s.until('cancelled');
  await eventually(() => expect(s.said.join('\n')).toContain('billing: Refused to cancel'));
});
