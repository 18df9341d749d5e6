/** Leaves in Temporal and git what version 0.2 would have: a clock, a stored claim, a stored notice, a leaver and a lost clock. */
import { expect } from 'vitest';
import { savedLapses } from '../../client/recover.js';
import { DAY } from '../../config/duration.js';
import { refOf } from '../../services/ledger-store.js';
import { openRepository } from '../../services/open-repository.js';
import { lapseId, offboardingId, watcherId } from '../../workflows/ids.js';
import { eventually } from '../support/processes.js';
import { LEAVER, PAGES, page, pathOf, TOMAS } from '../support/sample.js';
import type { Stage } from '../support/stage.js';

export const OLD_FILES = { [pathOf('gates')]: page({ owner: 'ivo@example.com, Gates', principals: 'none' }) };
export const OLD_REF = refOf('clocks', PAGES);
const startedAt = Date.now() - 5 * DAY;
const deadline = startedAt + 30 * DAY;

const lapseOf = (person: object) => ({
  id: 'a1b2c3d4',
  departures: [
    {
      person,
      source: 'the register review (HR: Terminated - Involuntary)',
      manager: 'lena@example.com',
      receivedAt: startedAt,
      leftAt: startedAt,
    },
  ],
  clock: { serial: 1, startedAt, deadline, extendedBy: 0, reminders: [startedAt + 7 * DAY] },
  entries: {},
  threads: { squad: { channel: 'squad', ts: '1' } },
});

export async function leaveOldState({
  temporal: { client, taskQueue },
  config,
  env,
}: Pick<Stage, 'temporal' | 'config' | 'env'>) {
  const start = (type: string, workflowId: string, input: object, memo = {}) =>
    client.workflow.start(type, { workflowId, taskQueue, args: [input], memo });
  const status = { format: 1, page: 'dispatch', state: 'counting', lapse: lapseOf(LEAVER), receipts: [], timeline: [] };
  const lapse = await start('lapse', lapseId(taskQueue, 'dispatch'), { ...status, inbox: [], held: [] }, { status });
  await lapse.signal('claim', { owner: TOMAS });
  const notice = (email: string) => ({ person: { email }, source: 'a notice', receivedAt: startedAt });
  await start('watcher', watcherId(taskQueue), { departures: [notice('noor@example.com')], retired: [], told: [] });
  await start('offboarding', offboardingId(taskQueue, 'stored'), {
    notices: [notice('yuna@example.com')],
    by: 'a test',
  });
  const clocks = [
    { page: 'dispatch', ...lapseOf(LEAVER) },
    { page: 'gates', ...lapseOf({ email: 'ivo@example.com' }) },
  ];
  const { refs } = await openRepository(config, env);
  await refs.commit(OLD_REF, undefined, 'Keep the facts', [
    { path: 'clocks.json', mode: '100644', content: JSON.stringify({ format: 1, clocks }) },
  ]);
  await eventually(async () => expect((await client.workflow.count(`TaskQueue = '${taskQueue}'`)).count).toBe(3));
}

/** Nothing was lost, and nothing was done twice. */
export async function expectUpgraded(s: Omit<Stage, 'said'>) {
  const claiming = await s.until('claiming');
  expect([
    Date.parse(claiming.deadline ?? ''),
    claiming.timeline.filter(({ type }) => type === 'claim').length,
  ]).toEqual([deadline, 1]);
  expect(
    (await s.until('counting', 'billing')).timeline.filter(({ type }) => type === 'departure' || type === 'repeat'),
  ).toHaveLength(1);
  expect(await s.client.claim('billing', { owner: 'noor@example.com' })).toMatchObject({ result: 'refused' });

  const { refs, store, proposals } = await openRepository(s.config, s.env);
  await eventually(async () => expect(await refs.tip(OLD_REF)).toBeUndefined());
  expect(await savedLapses(s.config, s.env)).toContainEqual(
    expect.objectContaining({ page: 'gates', state: 'counting', deadline }),
  );
  expect(JSON.stringify(await store.read())).not.toMatch(/lena@|Involuntary|noor@/);
  expect((await s.client.recover()).pages).toMatchObject([{ page: 'gates', result: 'accepted' }]);
  expect(await proposals.listOpen()).toEqual([claiming.branch]);
}
