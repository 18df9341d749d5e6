/** Stories in which a fact could be overwritten, forgotten or laid at the wrong page's door. */

import { expect, test } from 'vitest';
import { DAY } from '../../config/duration.js';
import { situationOf } from '../../lifecycle/situation.js';
import { planRestore } from '../../register/plans/claim.js';
import { registerOf } from '../register/in-memory.js';
import type { Changes } from '../support/processes.js';
import { FROZEN, LEAVER, MARA, PAGES, page, pathOf, ROSTER, roster, TOMAS, YUNA } from '../support/sample.js';
import { type Simulation, simulation } from './simulation.js';

const [DISPATCH, RADAR] = [pathOf('dispatch'), pathOf('radar')];
const standing = (s: Simulation, slug?: string) => [s.state(slug), s.deadlineDay(slug)];
const rewrite = (s: Simulation, from: string, to: string) =>
  s.repository.commit({ [DISPATCH]: s.repository.read(DISPATCH).replace(from, to) });

async function onDay(day: number, options?: Parameters<typeof simulation>[0]) {
  const s = simulation(options);
  await s.notice(LEAVER);
  await s.wait(day);
  return s;
}

async function frozen(options?: Parameters<typeof simulation>[0]) {
  const s = await onDay(30, options);
  s.repository.merge();
  await s.wait(1);
  return s;
}

async function restore(s: Simulation, days: number) {
  const { register } = registerOf({ [ROSTER]: s.repository.read(ROSTER), [DISPATCH]: s.repository.read(DISPATCH) });
  const { files } = planRestore(register, 'dispatch', {
    date: '2027-04-01',
    until: s.now() + days * DAY,
    reason: 'INC-1',
  });
  s.repository.commit(Object.fromEntries(files.map(({ path, content }) => [path, content])));
  await s.wait(1);
}

test("a reprieve that was answered does not cut the next owner's thirty days", async () => {
  const s = await frozen();
  await restore(s, 7);
  rewrite(s, 'unassigned', TOMAS);
  await s.wait(68);
  await s.notice({ github: 'tbrandt' });
  rewrite(s, TOMAS, 'unassigned');
  await s.wait(2);
  expect([...standing(s), s.repository.open(), s.said.filter(({ text }) => /drifted/.test(text))]).toEqual([
    'counting',
    130,
    [],
    [],
  ]);
});

test('a freeze that was answered no longer lets another page take the shared client', async () => {
  const s = await frozen({ files: { [RADAR]: page({ owner: `${YUNA}, Radar` }) } });
  for (const [from, to] of [
    ['unassigned', TOMAS],
    [TOMAS, 'unassigned'],
  ]) {
    rewrite(s, from, to);
    await s.wait(1);
  }
  await s.notice({ github: 'ypark' });
  await s.wait(30);
  while (s.repository.merge()) await s.wait(1);
  expect([s.state('radar'), s.repository.read(ROSTER)]).toEqual(['lapsed', roster({ billing: '[trips:read]' })]);
});

test.each([1, 0])('a new system under a name that was deleted %i days before has no clock', async (days) => {
  const s = await onDay(31);
  s.repository.commit({ [DISPATCH]: null });
  if (days) await s.wait(days);
  s.edit({ owner: 'unassigned, Robotics', principals: '`billing`' });
  await s.wait(40);
  expect([s.state(), s.repository.open()]).toEqual(['retired', []]);
});

test('a page that keeps its leaver and lists other clients gives those the whole grace', async () => {
  const s = await onDay(31);
  s.edit({ principals: '`billing`' });
  await s.wait(1);
  expect([...standing(s), s.repository.open()]).toEqual(['counting', 62, []]);
});

test.each([
  ['moved into a subfolder', { [DISPATCH]: null, [`${PAGES}/old/dispatch.mdx`]: page() }, 'is in a subfolder'],
  ["made its folder's index", { [DISPATCH]: null, [pathOf('dispatch/index')]: page() }, 'is in a subfolder'],
  [
    "emptied as it is made its folder's index",
    { [DISPATCH]: null, [pathOf('dispatch/index')]: '' },
    'is in a subfolder',
  ],
  [
    "made its folder's index, with no Kind field",
    { [DISPATCH]: null, [pathOf('dispatch/index')]: page().replace('Kind', 'Type') },
    'is in a subfolder',
  ],
  ['emptied', { [DISPATCH]: '' }, 'has no Kind field'],
])('a page that is %s is unreadable, and not deleted', async (_, changes, why) => {
  const s = await onDay(5);
  s.repository.commit(changes);
  await s.wait(30);
  expect([...standing(s), s.repository.open(), s.run().blocked?.reason]).toEqual([
    'due',
    30,
    [],
    expect.stringContaining(why),
  ]);
});

test('an undo wakes a page that has its notice, and has not recorded anything of it yet', async () => {
  const s = simulation();
  await s.act({ type: 'start', reason: 'disbanded' });
  await s.wait(1);
  const batch = { id: 'late', at: s.now(), feed: 'notice', notices: [{ person: LEAVER, source: 'a feed' }] };
  await s.activities().admit({ batch, now: s.now(), receipt: 'late', dryRun: false });
  await s.undo(s.now() - 1000);
  expect(s.run().receipts.map(({ id }) => id)).toContainEqual(expect.stringMatching(/^undo/));
  expect(s.status().rows).toMatchObject([{ page: 'dispatch', state: 'counting', leavers: [] }]);
});

test('an undo takes back what was entered since, and nothing older', async () => {
  const s = simulation();
  await s.notice(LEAVER, { lastDay: '2027-03-10' });
  await s.wait(1);
  await s.notice(LEAVER);
  await s.act({ type: 'start', reason: 'disbanded' }, 'billing');
  expect(await s.undo(s.now() - 1000)).toMatchObject([{ page: 'billing' }, { page: 'dispatch' }]);
  expect([s.state(), s.state('billing')]).toEqual(['watching', 'cancelled']);
  await s.wait(10);
  expect(standing(s)).toEqual(['counting', 39.5]);
});

test('a cancel names the clocks that go on, and ends the watch where none runs', async () => {
  const files = {
    [RADAR]: page({ principals: 'none' }),
    [pathOf('gates')]: page({ owner: `${MARA} and ${YUNA}, Gates`, principals: 'none' }),
  };
  const s = await onDay(1, { files });
  expect(await s.cancel()).toMatchObject({
    otherPages: ['radar'],
    message: expect.stringContaining('go on for radar'),
  });
  expect(['dispatch', 'radar', 'gates'].map((slug) => s.state(slug))).toEqual(['cancelled', 'counting', 'cancelled']);
});

test("a cancel takes back a claimant's departure, which was told last, and the clock goes on", async () => {
  const s = await onDay(5);
  await s.claim(TOMAS);
  await s.notice({ github: 'tbrandt' });
  expect([...standing(s), s.repository.open()]).toEqual(['counting', 30, []]);
  await s.cancel();
  expect([...standing(s), (await s.claim(TOMAS))?.result]).toEqual(['counting', 30, 'accepted']);
});

test('a hand start tells the owner whom the page names, and its pull request names them', async () => {
  const s = simulation();
  await s.act({ type: 'start', reason: 'disbanded' });
  await s.wait(30);
  expect(s.said.filter(({ to }) => to === 'colleague:mara@example.com')).toHaveLength(7);
  expect(s.repository.body()).toContain('The page names Mara Lindqvist');
});

test('identifiers that one page gives together reach the pages that give only one of them', async () => {
  const files = {
    [RADAR]: page({ owner: 'mara@example.com, Radar', principals: 'none' }),
    [pathOf('gates')]: page({ owner: 'Mara Lindqvist, Gates', principals: 'none' }),
  };
  const results = await simulation({ files }).offboard({ github: 'mlindqvist' });
  expect(results.map(({ page, result }) => `${page} ${result}`)).toEqual([
    'dispatch started',
    'gates started',
    'radar started',
  ]);
});

test('a possible match that the squad confirms waits for its co-owner, and no advice says to start it by hand', async () => {
  const s = simulation({ owner: `Mara L. and ${TOMAS}, Routing` });
  const leaver = { name: 'Mara Lindqvist', ...LEAVER };
  expect(await s.notice(leaver)).toMatchObject({
    result: 'possible-match',
    message: expect.not.stringContaining('lapse start'),
  });
  await s.act({ type: 'match', leaver });
  await s.wait(40);
  expect(s.state()).toBe('watching');
  s.loseTemporal();
  await s.recover();
  await s.notice({ github: 'tbrandt' });
  expect(standing(s)).toEqual(['counting', 70]);
});

test("after a recovery, a notice whose address the repository may not hold is still not a namesake's", async () => {
  const s = simulation({ owner: 'Mara Holm, Routing' });
  await s.notice({ name: 'Mara Holm', email: 'private@example.com' });
  expect(JSON.stringify(s.saved())).not.toContain('private@');
  s.loseTemporal();
  await s.recover();
  s.edit({ owner: 'Mara Holm (other@example.com), Billing', principals: '`billing`' }, 'billing');
  await s.wait(2);
  expect([s.state(), s.state('billing')]).toEqual(['counting', undefined]);
});

test('a restore is not live because its freeze was', async () => {
  const s = await frozen({ settings: { deployment: { environments: ['prod'] } } });
  await s.deploy('prod');
  expect(s.run().view.deployed).toMatchObject([{ environment: 'prod' }]);
  await s.claim(TOMAS);
  s.repository.merge();
  await s.wait(1);
  expect(s.run().view).toMatchObject({ state: 'claimed', deployed: [] });
  await s.deploy('prod');
  expect(s.said.at(-1)?.text).toContain('The restore is live in prod');
});

test('a file that lists the same leaver each day adds nothing to the ledger', async () => {
  const s = simulation();
  await s.notice(LEAVER, { feed: 'file' });
  const facts = s.ledger().all().length;
  await s.wait(1);
  expect(await s.notice(LEAVER, { feed: 'file' })).toMatchObject({ result: 'unchanged' });
  expect(s.ledger().all()).toHaveLength(facts);
});

const ROUTING = pathOf('routing');
const NEWCOMER = page({ owner: 'unassigned, Routing', principals: '`billing`' });

test("a renamed page's clock goes with it, though a page of the same team takes its name", async () => {
  const s = simulation();
  await s.notice(LEAVER, { pages: ['dispatch'] });
  await s.wait(5);
  s.repository.commit({ [DISPATCH]: NEWCOMER, [ROUTING]: page() });
  const claim = await s.claim(TOMAS);
  await s.wait(2);
  expect([claim?.result, s.state(), ...standing(s, 'routing')]).toEqual(['refused', undefined, 'counting', 30]);
});

test("a page that takes over a deleted page's client does not take over its clock", async () => {
  const s = await onDay(5);
  s.repository.commit({ [DISPATCH]: null });
  await s.wait(100);
  s.repository.commit({ [ROUTING]: page({ owner: 'unassigned, Routing' }) });
  await s.wait(40);
  expect([s.state('routing'), s.repository.open()]).toEqual([undefined, []]);
});

test("deleting one of two sharers leaves the other's clock alone", async () => {
  const s = await onDay(1);
  s.repository.commit({ [ROUTING]: page({ owner: `${TOMAS}, Routing` }) });
  await s.notice({ github: 'tbrandt' }, { pages: ['routing'] });
  s.repository.commit({ [DISPATCH]: null });
  await s.wait(2);
  expect([s.state(), ...standing(s, 'routing')]).toEqual(['retired', 'counting', 31]);
});

test('new clients get the whole grace, also by way of none', async () => {
  const s = await onDay(25);
  for (const principals of ['none', '`billing`']) {
    s.edit({ principals });
    await s.wait(1);
  }
  expect(standing(s)).toEqual(['counting', 57]);
});

test('a cancel does not take back a notice that was stored behind it', async () => {
  const s = simulation();
  await s.act({ type: 'start', reason: 'disbanded' });
  s.send({ type: 'cancel', reason: 'a mistake' });
  s.outage(1);
  await s.notice(LEAVER, { lastDay: '2027-09-30' });
  expect([s.state(), s.run().view.byHand]).toEqual(['watching', undefined]);
});

test('a backdated notice does not shorten the grace of a page whose co-owner was just taken off', async () => {
  const s = simulation({ owner: `${MARA} and ${TOMAS}, Routing` });
  await s.notice(LEAVER, { lastDay: '2027-09-30' });
  await s.cancel();
  s.edit({});
  await s.wait(1);
  await s.notice(LEAVER, { learnedAt: s.now() - 40 * DAY });
  expect(s.deadlineDay()).toBeGreaterThanOrEqual(30);
});

test('identifiers that one notice gives together let the next notice give either', async () => {
  const s = simulation({ owner: '@ml77, Routing' });
  await s.notice({ ...LEAVER, github: 'ml77' }, { lastDay: '2027-03-10' });
  await s.notice(LEAVER, { lastDay: '2027-09-30' });
  await s.wait(60);
  expect(s.state()).toBe('watching');
});

test('after a recovery, the leaver is known by an address that the repository may not hold', async () => {
  const s = simulation({ owner: 'Mara Lindqvist, Routing' });
  await s.notice({ name: 'Mara Lindqvist', ...LEAVER });
  s.loseTemporal();
  await s.recover();
  expect(await s.claim('Mara Lindqvist (mara@example.com)')).toMatchObject({ result: 'refused' });
});

test('a move that meets an unreadable page outlives a lost Temporal and a rename', async () => {
  const s = simulation({ files: { [DISPATCH]: page({ kind: 'Actuaton' }) } });
  await s.notice(LEAVER, { pages: ['dispatch'] });
  s.loseTemporal();
  await s.wait(3);
  s.repository.commit({ [DISPATCH]: null, [ROUTING]: page() });
  await s.wait(1);
  expect(standing(s, 'routing')).toEqual(['counting', 30]);
});

test('a claim that is made in an outage is not taken for an older one that is merged', async () => {
  const text = `${page({ owner: `${MARA} and ${TOMAS}, Routing` })}* 2026-03-01 v1: counterpart ownership claimed by Tomas Brandt.\n`;
  const s = await onDay(1, { files: { [DISPATCH]: text } });
  s.outages.add('repository');
  await s.claim(TOMAS);
  s.outages.clear();
  await s.wait(1);
  expect([s.state(), s.repository.open().length]).toEqual(['claiming', 1]);
});

test('a page that comes to name a leaver loosely is asked about, once', async () => {
  const s = simulation({ owner: `${TOMAS}, Routing` });
  await s.notice({ name: 'Mara Lindqvist', ...LEAVER });
  s.edit({ owner: 'Mara L. (Routing)' });
  await s.wait(5);
  expect([s.state(), s.said.map(({ text }) => text)]).toEqual([undefined, ['An offboarding notice needs a look']]);
});

test('a reprieve that ran out while Temporal was lost still leaves the least notice', async () => {
  const s = await frozen();
  s.loseTemporal();
  s.outages.add('repository');
  await restore(s, 7);
  await s.wait(18);
  s.outages.clear();
  await s.wait(1);
  expect([...standing(s), s.repository.open()]).toEqual(['counting', 58, []]);
});

test.each([
  ['renamed', 'routing', { [DISPATCH]: null, [ROUTING]: page() }],
  ['made exempt', 'dispatch', { [DISPATCH]: page({ kind: 'Custody' }) }],
  ['given a doubtful owner', 'dispatch', { [DISPATCH]: page({ owner: 'Tomas, Routing' }) }],
])('a decline counts though the page is %s before the next look', async (_, slug, changes) => {
  const s = await onDay(31);
  s.repository.close();
  s.repository.commit(changes);
  await s.wait(1);
  s.edit({}, slug);
  await s.wait(40);
  expect([s.state(slug), s.repository.open()]).toEqual(['declined', []]);
});

test('a corrected log line does not revive an old departure years later', async () => {
  const s = await onDay(1);
  await s.claim(TOMAS);
  s.repository.merge();
  await s.wait(1);
  rewrite(s, '2027-03-02', '2027-03-03');
  await s.wait(1);
  rewrite(s, `:** ${TOMAS}`, ':** unassigned');
  await s.wait(1);
  expect([s.state(), s.status().drift]).toEqual(['claimed', []]);
});

test('undoing a notice that woke a declined page leaves it declined', async () => {
  const s = await onDay(31);
  s.repository.close();
  await s.wait(1);
  await s.notice(LEAVER, { lastDay: '2027-09-30' });
  await s.undo(s.now() - 1);
  expect(s.state()).toBe('declined');
});

test('a backdated notice for an owner whom lapse has not seen yet leaves the least notice', async () => {
  const s = await onDay(29);
  s.edit({ owner: `${TOMAS}, Routing` });
  await s.notice({ github: 'tbrandt' }, { learnedAt: s.now() - 40 * DAY });
  expect(s.deadlineDay()).toBeGreaterThanOrEqual(36);
});

test('in an outage, a cancel waits for the notice that was stored before it', async () => {
  const s = await onDay(1, { owner: `${MARA} and ${TOMAS}, Routing` });
  s.outages.add('repository');
  s.waitingNotices.push({
    runId: 'run',
    at: s.now(),
    input: { by: 'a test', feed: 'notice', notices: [{ person: { github: 'tbrandt' }, source: 'a feed' }] },
  });
  expect(await s.cancel()).toBeUndefined();
  s.outages.clear();
  await s.wait(1);
  expect([s.state(), s.status().rows[0].leavers]).toEqual(['watching', [MARA]]);
});

test('an owner edit that is undone brings back a confirmed match, and is drift after a hand start', async () => {
  const leaver = { name: 'Mara Lindqvist', ...LEAVER };
  const [matched, started] = [simulation({ owner: 'Mara L. (Routing)' }), simulation({ owner: 'Mara L. (Routing)' })];
  await matched.notice(leaver);
  await matched.act({ type: 'match', leaver });
  await started.act({ type: 'start', reason: 'disbanded' });
  for (const s of [matched, started]) {
    for (const owner of [`${TOMAS}, Routing`, 'Mara L. (Routing)']) {
      s.edit({ owner });
      await s.wait(1);
    }
  }
  expect([standing(matched), started.status().drift]).toEqual([
    ['counting', 32],
    [{ page: 'dispatch', text: expect.stringContaining('reverted') }],
  ]);
});

test("a second Temporal that sees the first one's withdrawal does not make it a decline", async () => {
  const s = await onDay(31);
  const [branch] = s.repository.open();
  const n = s.ledger().ofPage('dispatch').length + 1;
  await s.claim(TOMAS);
  s.ledger().add([{ type: 'settled', id: 'theirs', at: s.now(), page: 'dispatch', n, branch, outcome: 'closed' }]);
  s.repository.close();
  await s.wait(1);
  expect(standing(s)).toEqual(['proposed', 30]);
});

const cutShort = (text: string) => text.slice(0, text.indexOf('## Enforcement'));

test.each([
  ['emptied', ''],
  ['cut short', cutShort(page({ owner: YUNA }))],
])('a sharer that is %s holds the freeze back, and is spared once it is mended', async (_, text) => {
  const s = await onDay(29, { files: { [RADAR]: page({ owner: YUNA }) } });
  s.repository.commit({ [RADAR]: text });
  await s.wait(3);
  expect([s.state(), s.repository.open(), s.run().blocked?.reason]).toEqual([
    'due',
    [],
    expect.stringContaining('radar shared a client'),
  ]);
  s.repository.commit({ [RADAR]: page({ owner: YUNA }) });
  await s.wait(1);
  expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, roster()]);
});

test.for<[string, (string | null)[]]>([
  ['emptied', ['']],
  ['cut to its title, in two steps', ['---\ntitle: Radar', '# Radar\n']],
  ['cut above its Kind field', ['# Radar\n\nIt reads the vans.\n\n* **Ki']],
  ['cut below its owner', [page({ owner: YUNA }).replace(/## What breaks.*/s, '')]],
  ['left with no Principal field', [page({ owner: YUNA }).replace(/.*Principal.*/, '')]],
  ['emptied, deleted and put back', ['', null, '']],
])('a sharer that was %s before the notice keeps the client', async ([, versions]) => {
  const s = simulation({ files: { [RADAR]: page({ owner: YUNA }) } });
  for (const text of versions) s.repository.commit({ [RADAR]: text });
  await s.notice(LEAVER);
  await s.wait(31);
  expect(s.repository.body()).toMatch(/partial.*radar/s);
  expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, roster()]);
});

const LISTS_TWO = page({ owner: YUNA, principals: '\n  * `billing`\n  * `dispatch`' });
const CUT_IN_LIST = LISTS_TWO.slice(0, LISTS_TWO.indexOf('  * `dispatch`'));
const [SONAR, OLD_RADAR] = [pathOf('sonar'), `${PAGES}/old/radar.mdx`];

test.for<[string, Changes[]]>([
  ['cut in the middle of its list', [{ [RADAR]: CUT_IN_LIST }]],
  ['cut in its list, and edited above the cut', [{ [RADAR]: CUT_IN_LIST.replace('Version:** 1', 'Version:** 2') }]],
  [
    'cut in its list, and then renamed',
    [{ [RADAR]: CUT_IN_LIST }, { [RADAR]: null, [SONAR]: CUT_IN_LIST.replace('Version:** 1', 'Version:** 2') }],
  ],
  [
    'cut in its list, and reworded as it was renamed',
    [{ [RADAR]: CUT_IN_LIST }, { [RADAR]: null, [SONAR]: CUT_IN_LIST.replace('Vans get', 'Sonar gets') }],
  ],
  [
    'emptied, and renamed with a placeholder',
    [
      { [RADAR]: '', [pathOf('app')]: '' },
      { [RADAR]: null, [pathOf('app')]: null, [SONAR]: '', [pathOf('web')]: '' },
    ],
  ],
  ['cut in its list, and then emptied', [{ [RADAR]: CUT_IN_LIST }, { [RADAR]: '' }]],
  ['emptied as it was renamed', [{ [RADAR]: null, [SONAR]: '' }]],
  ['cut to its title as it was renamed', [{ [RADAR]: null, [SONAR]: '# Sonar\n' }]],
  [
    'emptied as it was renamed, and renamed again',
    [
      { [RADAR]: null, [pathOf('app')]: '' },
      { [pathOf('app')]: null, [SONAR]: '' },
    ],
  ],
  ['cut in its list, and emptied as it was renamed', [{ [RADAR]: CUT_IN_LIST }, { [RADAR]: null, [SONAR]: '' }]],
  [
    'emptied as it was renamed, beside a page that was empty already',
    [
      { [pathOf('app')]: page({ owner: YUNA, principals: 'none' }) },
      { [pathOf('app')]: '' },
      { [RADAR]: null, [pathOf('app')]: null, [SONAR]: '', [pathOf('web')]: '' },
    ],
  ],
  [
    'emptied as it was renamed, and then half mended',
    [{ [RADAR]: null, [SONAR]: '' }, { [SONAR]: '# Sonar\n\n* **Kind:** Actuation\n' }],
  ],
  ['renamed, and left as a stub', [{ [RADAR]: null, [SONAR]: '# Sonar\n\nTODO\n' }]],
  [
    'reworded and cut above its list as it was renamed',
    [{ [RADAR]: null, [SONAR]: cutShort(LISTS_TWO).replace('Yuna Park', 'Yuna J. Park') }],
  ],
  [
    'reworded and cut in its list as it was renamed',
    [{ [RADAR]: null, [SONAR]: CUT_IN_LIST.replace('Vans get', 'Sonar gets') }],
  ],
  ['emptied, and then renamed', [{ [RADAR]: '' }, { [RADAR]: null, [SONAR]: '' }]],
  ['cut short as it was renamed', [{ [RADAR]: null, [SONAR]: cutShort(LISTS_TWO).replace('A counterpart', 'Sonar') }]],
  [
    'emptied, and renamed with other pages',
    [
      { [RADAR]: '', [pathOf('app')]: page({ owner: YUNA, principals: 'none' }) },
      { [RADAR]: null, [pathOf('app')]: null, [SONAR]: '' },
    ],
  ],
  ["made its folder's index", [{ [RADAR]: null, [pathOf('radar/index')]: LISTS_TWO }]],
  ["emptied as it was made its folder's index", [{ [RADAR]: null, [pathOf('radar/index')]: '' }]],
  [
    "made its folder's index, and then lost its Kind field",
    [
      { [RADAR]: null, [pathOf('radar/index')]: LISTS_TWO },
      { [pathOf('radar/index')]: LISTS_TWO.replace('Kind', 'Type') },
    ],
  ],
  ['moved into a subfolder, and then emptied', [{ [RADAR]: null, [OLD_RADAR]: LISTS_TWO }, { [OLD_RADAR]: '' }]],
])('a sharer that was %s keeps the client', async ([, commits]) => {
  const s = simulation({ files: { [RADAR]: LISTS_TWO } });
  for (const changes of commits) s.repository.commit(changes);
  await s.notice(LEAVER);
  await s.wait(31);
  expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, roster()]);
});

test.for([
  ['billing, dispatch', 'atch\n'],
  ['`billing`\n* **Mechanism:** OAuth.\n* **Principal:** `dispatch`', '* **Principal:** `dispatch`'],
  ['`billing`\n\n### Reroutes\n\n* **Principal:** `dispatch`', '* **Principal:** `dispatch`'],
  ['the dispatch client', '#'],
  ['see `chart/values.yaml`\n* **Mechanism:** OAuth as `dispatch`', '#'],
  ['`billing`, and the dispatch client', '#'],
])('a sharer that lists %j and is cut at %j keeps the client', async ([principals, cut]) => {
  const text = page({ owner: YUNA, principals });
  const s = simulation({ files: { [RADAR]: text } });
  s.repository.commit({ [RADAR]: text.slice(0, text.indexOf(cut)) });
  await s.notice(LEAVER);
  await s.wait(31);
  expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, roster()]);
});

test.each([
  ['old/dispatch', page()],
  ['dispatch/index', page()],
  ['old/dispatch', page().replace('Kind', 'Type')],
  ['dispatch/index', page().replace('Kind', 'Type')],
  ['dispatch', ''],
])('a notice is shown and kept for a page that has become the file %s (%#)', async (name, text) => {
  for (const details of [{}, { pages: ['dispatch'] }]) {
    const s = simulation();
    s.repository.commit({ [DISPATCH]: null, [pathOf(name)]: text });
    const { result, message } = await s.notice(LEAVER, details);
    expect([result, message]).toEqual(['possible-match', expect.stringContaining('the notice is kept')]);
    expect(message.includes('If you rename it too')).toBe('pages' in details);
    s.repository.commit({ [pathOf(name)]: null, [DISPATCH]: page() });
    await s.wait(1);
    expect(standing(s)).toEqual(['counting', 30]);
  }
});

test("a new page gets the whole grace, though somebody else's archived page has its name", async () => {
  const s = simulation({ files: { [OLD_RADAR]: page({ owner: YUNA, principals: '`old-radar`' }) } });
  await s.notice(LEAVER);
  await s.wait(60);
  s.repository.commit({ [RADAR]: page({ principals: '`radar`' }) });
  await s.wait(20);
  expect(s.state('radar')).toBe('counting');
});

test("other people's archived pages do not hide an emptied one from a move or a daily file", async () => {
  const names = [...Array.from({ length: 50 }, (_, index) => `page-${index}`), 'radar'];
  const archive = names.map((name) => [pathOf(`archive/${name}`), page({ owner: YUNA, principals: 'none' })]);
  const s = simulation({ files: { ...Object.fromEntries(archive), [RADAR]: page({ principals: '`radar`' }) } });
  s.repository.commit({ [RADAR]: '' });
  const daily = async () => (await s.offboard(LEAVER, { feed: 'file' })).map(({ page }) => page);
  expect([await daily(), await daily()]).toEqual([['radar', 'dispatch'], ['dispatch']]);
  expect((await s.notice(LEAVER, { pages: ['radar'] })).message).toContain('the notice is kept');
});

test('a daily file speaks once of an emptied page, also where its leaver has another with the same client', async () => {
  const s = simulation({ files: { [RADAR]: page() } });
  s.repository.commit({ [RADAR]: '' });
  const daily = async () => (await s.offboard(LEAVER, { feed: 'file' })).map(({ page, result }) => `${page} ${result}`);
  expect(await daily()).toEqual(['radar possible-match', 'dispatch started']);
  await s.wait(1);
  expect(await daily()).toEqual(['dispatch unchanged']);
});

test('a move of another page does not keep a file from speaking of an emptied one', async () => {
  const s = simulation({ files: { [RADAR]: page({ principals: 'none' }) } });
  s.repository.commit({ [DISPATCH]: '' });
  await s.notice(LEAVER, { pages: ['radar'] });
  expect(await s.offboard(LEAVER, { feed: 'file' })).toContainEqual(
    expect.objectContaining({ page: 'dispatch', result: 'possible-match' }),
  );
});

test.for(['Routing Team', 'Routing team (disbanded)', 'The Routing squad'])(
  "a team's page that comes back as %j has its clock again",
  async (owner) => {
    const s = simulation({ owner: 'Routing team' });
    await s.act({ type: 'start', reason: 'disbanded' });
    s.repository.commit({ [DISPATCH]: null });
    await s.wait(2);
    s.repository.commit({ [DISPATCH]: page({ owner }) });
    await s.wait(1);
    expect(standing(s)).toEqual(['counting', 30]);
  },
);

test.for([[['* **Version']], [['* **Version', '#']]])(
  'a page that is cut at %j, above its owner, is still known as theirs',
  async ([cuts]) => {
    const text = page({ principals: 'none' });
    const s = simulation({ files: { [DISPATCH]: text } });
    for (const cut of cuts) s.repository.commit({ [DISPATCH]: text.slice(0, text.indexOf(cut)) });
    expect(await s.offboard(LEAVER)).toMatchObject([{ page: 'dispatch', result: 'possible-match' }]);
  },
);

test("a team's clock does not pass to another team whose page takes its name with other clients", async () => {
  const s = simulation({ owner: 'Routing team' });
  await s.act({ type: 'start', reason: 'disbanded' });
  s.edit({ owner: 'Fleet team', principals: '`billing`' });
  await s.wait(35);
  expect(s.repository.open()).toEqual([]);
});

test('a placeholder that became a sharer, and is emptied again, keeps the client', async () => {
  const s = simulation({ files: { [RADAR]: '' } });
  for (const text of [LISTS_TWO, '']) {
    await s.wait(1);
    s.repository.commit({ [RADAR]: text });
  }
  await s.notice(LEAVER);
  await s.wait(31);
  expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, roster()]);
});

test.for(['A counterpart', 'Radar'])(
  'a placeholder does not spare the clients of a page that its commit only renamed, to the title %j',
  async (title) => {
    const s = await onDay(10);
    s.repository.commit({ [DISPATCH]: null, [RADAR]: page().replace('A counterpart', title), [SONAR]: '' });
    await s.wait(21);
    expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, FROZEN]);
  },
);

test('if two pages are alike and only one comes whole through a rename, the other keeps the client', async () => {
  const s = simulation({ files: { [RADAR]: page() } });
  s.repository.commit({ [DISPATCH]: null, [RADAR]: null, [ROUTING]: page(), [SONAR]: '' });
  await s.notice(LEAVER);
  await s.wait(31);
  expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, roster()]);
});

test('a page that is deleted as a placeholder for another is added has ended', async () => {
  const s = await onDay(10);
  s.repository.commit({ [DISPATCH]: null, [SONAR]: '' });
  await s.wait(1);
  expect(s.state()).toBe('retired');
});

test("a team's deleted page does not pass its clock to another team that takes its name and client", async () => {
  const s = simulation({ owner: 'Routing team' });
  await s.act({ type: 'start', reason: 'disbanded' });
  s.repository.commit({ [DISPATCH]: null });
  await s.wait(5);
  s.repository.commit({ [DISPATCH]: page({ owner: 'Fleet team' }) });
  await s.wait(35);
  expect([s.state(), s.repository.open()]).toEqual(['retired', []]);
});

test('a sharer that is mended and emptied again between two looks keeps the client that it gained', async () => {
  const s = simulation({ files: { [RADAR]: page({ owner: YUNA, principals: '`billing`' }) } });
  s.repository.commit({ [RADAR]: '' });
  await s.notice(LEAVER);
  for (const text of [LISTS_TWO, '']) s.repository.commit({ [RADAR]: text });
  await s.wait(31);
  expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, roster()]);
});

test('a page that has always ended with its list of clients can give up the last one', async () => {
  const s = simulation({ files: { [RADAR]: `${CUT_IN_LIST}  * \`dispatch\`\n` } });
  s.repository.commit({ [RADAR]: CUT_IN_LIST });
  await s.notice(LEAVER);
  await s.wait(31);
  expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, FROZEN]);
});

test.for([
  ['emptied', ''],
  ['cut short', cutShort(page())],
])('a page that is %s and then renamed keeps its deadline', async ([, text]) => {
  const s = await onDay(10);
  s.repository.commit({ [DISPATCH]: text });
  await s.wait(1);
  s.repository.commit({ [DISPATCH]: null, [SONAR]: text });
  await s.wait(2);
  expect([...standing(s), s.run().blocked?.reason]).toEqual(['counting', 30, expect.stringContaining(SONAR)]);
  s.repository.commit({ [SONAR]: page() });
  await s.wait(1);
  expect(standing(s, 'sonar')).toEqual(['counting', 30]);
});

test.for([
  'This is now [Sonar](sonar.mdx).\n',
  '# Dispatch\n\n> Moved to [Sonar](sonar.mdx).\n',
  '---\nurl: /sonar\n---\n',
  '',
])('a page that is renamed, and leaves %j in its place, takes its clock along', async (note) => {
  const s = await onDay(10);
  s.repository.commit({ [DISPATCH]: note, [SONAR]: page() });
  await s.wait(1);
  expect([s.state(), ...standing(s, 'sonar')]).toEqual(['retired', 'counting', 30]);
});

test.for([
  ['emptied', ''],
  ['cut short', cutShort(page())],
  ['written over', 'TODO\n'],
  ['without its top', page().slice(page().indexOf('* **Version'))],
])('a notice that meets its own page %s is shown to the squad, and counts from its day', async ([, text]) => {
  const s = simulation();
  s.repository.commit({ [DISPATCH]: text });
  expect(await s.offboard(LEAVER)).toMatchObject([
    { page: 'dispatch', result: 'possible-match', message: expect.stringContaining('cut short') },
  ]);
  await s.wait(10);
  s.repository.commit({ [DISPATCH]: page() });
  await s.wait(1);
  expect(standing(s)).toEqual(['counting', 30]);
});

test('an emptied page that never listed the client spares nothing, and the reviewer is told of it', async () => {
  const s = simulation();
  s.repository.commit({ [pathOf('billing')]: '', [pathOf('README')]: '# Pages\n' });
  await s.notice(LEAVER);
  await s.wait(31);
  expect(s.repository.body()).toContain(`loses a scope here: ${pathOf('billing')}.`);
  expect([s.repository.merge(), s.repository.read(ROSTER)]).toEqual([true, FROZEN]);
});

test('a page that is cut short is unreadable, and its lapse does not end with nothing to remove', async () => {
  const s = await onDay(10);
  s.repository.commit({ [DISPATCH]: cutShort(page()) });
  await s.wait(25);
  expect([s.state(), s.repository.open(), s.run().blocked?.reason]).toEqual([
    'due',
    [],
    expect.stringContaining('Principal field'),
  ]);
});

test('a cancel reaches a page that is deleted, so that it comes back with no clock', async () => {
  const s = await onDay(1, { files: { [RADAR]: page({ principals: 'none' }) } });
  s.repository.commit({ [RADAR]: null });
  await s.wait(1);
  await s.cancel();
  s.repository.commit({ [RADAR]: page({ principals: 'none' }) });
  await s.wait(60);
  expect([s.state('radar'), s.repository.open()]).toEqual(['cancelled', []]);
});

test('a move of two pages is a repeat on the one where it was cancelled', async () => {
  const s = simulation({ files: { [RADAR]: page({ principals: 'none' }) } });
  const move = () => s.offboard(LEAVER, { pages: ['dispatch', 'radar'] });
  await move();
  await s.cancel();
  await s.wait(1);
  expect([(await move()).map(({ page, result }) => `${page} ${result}`), s.state()]).toEqual([
    ['dispatch resting', 'radar unchanged'],
    'cancelled',
  ]);
});

test('a client that is listed just before the deadline gets the least notice', async () => {
  const s = await onDay(29);
  s.edit({ principals: '`dispatch`, `billing`' });
  await s.wait(1);
  expect(standing(s)).toEqual(['counting', 37]);
});

test('a page that is unassigned and has its client renamed in one edit keeps a clock', async () => {
  const s = await onDay(10);
  s.edit({ owner: 'unassigned, Routing', principals: '`dispatch-v2`' });
  await s.wait(1);
  expect(standing(s)).toEqual(['counting', 41]);
});

test.each([
  ['is emptied', '', [{ [DISPATCH]: page() }], 'dispatch'],
  [
    'names them loosely',
    page({ owner: 'Mara L., Routing' }),
    [{ [DISPATCH]: null, [ROUTING]: page({ owner: 'Mara L., Routing' }) }, { [ROUTING]: page() }],
    'routing',
  ],
])('a move for a page that %s is kept for it', async (_, text, commits, slug) => {
  const s = simulation({ files: { [DISPATCH]: text } });
  await s.notice({ name: 'Mara Lindqvist', ...LEAVER }, { pages: ['dispatch'] });
  for (const changes of commits) {
    s.repository.commit(changes);
    await s.wait(1);
  }
  expect(s.state(slug)).toBe('counting');
});

test('an open claim keeps an owner whose notice is taken back', async () => {
  const s = await onDay(1);
  await s.claim(TOMAS);
  await s.cancel(undefined, LEAVER);
  s.repository.merge();
  expect(s.repository.read(DISPATCH)).toContain(`${MARA} and ${TOMAS}`);
});

test("cancelling a claimant's mistaken last day leaves their claim open", async () => {
  const s = await onDay(31);
  await s.claim(TOMAS);
  await s.notice({ github: 'tbrandt' }, { lastDay: '2027-09-30' });
  await s.cancel();
  expect(s.state()).toBe('claiming');
});

test('a daily file does not resume a lost clock', async () => {
  const s = simulation({ owner: 'mara@example.com, Routing' });
  await s.notice(LEAVER, { feed: 'file' });
  s.loseTemporal();
  await s.wait(1);
  await s.notice(LEAVER, { feed: 'file' });
  expect([s.state(), s.status().lost]).toEqual([undefined, ['dispatch']]);
});

test('a notice that is sent again every night moves no deadline, and adds nobody to compare owners with', async () => {
  const s = simulation();
  for (let night = 0; night < 20; night += 1) {
    await s.notice(LEAVER);
    await s.wait(1);
  }
  const [departure, ...others] = situationOf(s.ledger(), 'dispatch', s.now()).departures;
  expect([departure.notices.length, departure.knownAs.length, others, s.deadlineDay()]).toEqual([20, 1, [], 30]);
});
