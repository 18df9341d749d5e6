import { expect, test } from 'vitest';
import { lapsesOf, listWorkflows } from '../client/lapses.js';
import { booksOf } from '../client/ledger.js';
import { inParallel } from '../client/parallel.js';
import { DAY } from '../config/duration.js';
import { bytesOf } from '../config/size.js';
import type { Fact } from '../lifecycle/facts.js';
import { Ledger } from '../lifecycle/ledger.js';
import { openRepository } from '../services/open-repository.js';
import { simulation } from '../test/lifecycle/simulation.js';
import { eventually } from '../test/support/processes.js';
import { LEAVER, TOMAS } from '../test/support/sample.js';
import { localStage } from '../test/support/stage.js';
import { volumeQuery } from '../workflows/messages.js';
import { manyPages, median, ownerEmail, report, seconds } from './measure.js';

test('a notice with 10,000 remembered leavers, against one with ten', async (t) => {
  const stages = [];
  for (const count of [10, 10_000]) {
    const s = await localStage(t, { files: manyPages(24), clock: {} });
    const strangers = Array.from({ length: count }, (_, index) => ({
      name: `Gone No${index}`,
      email: `gone${index}@example.com`,
    }));
    await s.client.offboard(strangers, { confirm: true });
    stages.push({ s, times: [] as number[] });
  }
  for (let index = 0; index < 15; index += 1) {
    for (const { s, times } of stages)
      times.push(await seconds(() => s.client.offboard({ email: ownerEmail(index) }, { confirm: true })));
  }
  const [few, many] = stages.map(({ times }) => median(times));
  report('a notice with 10,000 remembered leavers / with ten, seconds', many, { of: few, most: 1.5 });
});

/** Each of 240 pages loses its owner three times in ten years, is frozen after all its reminders, and is then claimed. */
async function tenYears(): Promise<Fact[]> {
  const s = simulation();
  await s.notice(LEAVER);
  await s.wait(30);
  for (const step of [() => s.repository.merge(), () => s.claim(TOMAS), () => s.repository.merge()])
    await Promise.resolve(step()).then(() => s.wait(1));
  const one = JSON.stringify(s.saved());
  return Array.from({ length: 720 }, (_, lapse): Fact[] =>
    JSON.parse(
      one.replaceAll('dispatch', `page-${lapse % 240}`).replace(/mara|tomas|lindqvist|brandt/gi, `$&${lapse}`),
    ).map((fact: Fact) => ({
      ...fact,
      id: `${fact.id}-${lapse}`,
      at: fact.at - s.now() + Date.now() - (720 - lapse) * 5 * DAY,
    })),
  ).flat();
}

test('reading the ledger of ten years', async (t) => {
  const s = await localStage(t, { clock: {}, worker: false });
  const facts = await tenYears();
  await (await openRepository(s.config, s.env)).store.add(facts);
  await booksOf(s.temporal).ledger.append(facts);
  await s.spawn('worker').saying('Ready');
  // The worker first moves all this into volumes, and looks at each page once.
  await eventually(async () => {
    const runs = await lapsesOf(s.temporal).list();
    expect([runs.length >= 240, runs.filter(({ isRunning }) => isRunning)]).toEqual([true, []]);
  }, 300_000);
  report('facts in it', facts.length);
  report('its size, MB', bytesOf(facts) / 2 ** 20);

  const readers = {
    Temporal: () => booksOf(s.temporal).ledger.readNew(),
    git: async () => (await (await openRepository(s.config, s.env)).store.read()).files.flat(),
  };
  for (const [name, read] of Object.entries(readers)) {
    const times = [];
    for (let run = 0; run < 5; run += 1)
      times.push(
        await seconds(async () => expect(new Ledger(await read()).all().length).toBeGreaterThanOrEqual(facts.length)),
      );
    report(`a first read from ${name}, seconds`, median(times), { most: 1 });
  }
  const { workflow } = s.temporal.client;
  const inputs = await inParallel(await listWorkflows(s.temporal, "WorkflowType = 'volume'"), async ({ workflowId }) =>
    bytesOf(await workflow.getHandle(workflowId).query(volumeQuery)),
  );
  report('the largest payload, MB', Math.max(...inputs) / 2 ** 20, { most: 2 });
});
