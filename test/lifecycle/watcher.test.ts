import { expect, test } from 'vitest';
import { DAY } from '../../config/duration.js';
import { FROZEN, LEAVER, MARA, page, pathOf, ROSTER, RULES, roster, TOMAS, YUNA } from '../support/sample.js';
import { simulation } from './simulation.js';

async function onDay(day: number, options?: Parameters<typeof simulation>[0]) {
  const s = simulation(options);
  await s.notice(LEAVER);
  await s.wait(day);
  return s;
}
type Simulation = ReturnType<typeof simulation>;
const standing = (s: Simulation, slug?: string) => [s.state(slug), s.deadlineDay(slug)];
const timesSaid = (s: Simulation, words: RegExp) => s.said.filter(({ text }) => words.test(text)).length;
const proposedRoster = (s: Simulation) =>
  s.repository.diff(s.repository.open()[0] ?? '').find(({ path }) => path === ROSTER)?.after;
const [OLD, NEW] = [pathOf('dispatch'), pathOf('routing')];

test.each([
  ['protecting a client', { roster: { ...RULES.roster, protected: ['dispatch'] } }],
  ['calling a scope a read', { scopes: { read: ['vans:*'] } }],
])('%s refreshes the open freeze', async (_, settings) => {
  const s = await onDay(30);
  expect(proposedRoster(s)).toBe(FROZEN);
  s.configure(settings);
  await s.wait(1);
  expect([s.state(), s.repository.open().length, proposedRoster(s)]).toEqual(['proposed', 1, undefined]);
});

test.each([
  ['deleted, then added under a new name', 'routing', [{ [OLD]: null }, { [NEW]: page() }]],
  ['added under a new name, then deleted', 'routing', [{ [NEW]: page() }, { [OLD]: null }]],
  ['deleted and put back', 'dispatch', [{ [OLD]: null }, { [OLD]: page() }]],
])('a page that is %s keeps its deadline', async (_, slug, commits) => {
  const s = await onDay(10);
  for (const changes of commits) {
    s.repository.commit(changes);
    await s.wait(3);
  }
  expect(standing(s, slug)).toEqual(['counting', 30]);
});

test("a new page that shares only the template does not inherit a deleted page's clock", async () => {
  const s = await onDay(29);
  s.repository.commit({ [OLD]: null, [NEW]: page({ principals: '`billing`' }) });
  await s.wait(2);
  expect([s.state(), ...standing(s, 'routing')]).toEqual(['retired', 'counting', 60]);
});

test("a cancel keeps a co-owner's departure", async () => {
  const s = await onDay(1, { owner: `${MARA} and ${TOMAS}, Routing` });
  await s.notice({ github: 'tbrandt' });
  await s.cancel();
  expect(await s.claim(MARA)).toMatchObject({ result: 'refused' });
  s.edit({ owner: `${MARA}, Routing` });
  await s.wait(1);
  expect(standing(s)).toEqual(['counting', 32]);
});

test('a notice that meets an unreadable field is kept, with its own date', async () => {
  const s = await onDay(5, { files: { [OLD]: page({ kind: 'Actuaton' }) } });
  expect(s.state()).toBeUndefined();
  s.edit({});
  await s.wait(1);
  expect(standing(s)).toEqual(['counting', 30]);
});

test.each([true, false])(
  'a claim and a notice that wait together both count (the claim first: %s)',
  async (isFirst) => {
    const s = simulation();
    if (isFirst) await s.claim(TOMAS);
    else s.send({ type: 'claim', owner: TOMAS });
    await s.notice(LEAVER);
    expect([s.state(), s.repository.open()]).toEqual(['claiming', [expect.stringContaining('-claim-')]]);
    await s.wait(1);
    s.repository.close();
    await s.wait(1);
    // No reminder has gone out for a clock that a claim kept from starting, so that one gets its whole grace.
    expect(standing(s)).toEqual(['counting', isFirst ? 32 : 30]);
  },
);

test('an abandoned claim keeps the deadline of an unassigned page, though the claimant has a last day ahead', async () => {
  const s = await onDay(5);
  s.edit({ owner: 'unassigned, Routing' });
  await s.claim(TOMAS);
  await s.notice({ github: 'tbrandt' }, { lastDay: '2027-06-30' });
  s.repository.close();
  await s.wait(1);
  expect(standing(s)).toEqual(['counting', 30]);
});

test('a page with no clock can be claimed, and an abandoned claim leaves nothing', async () => {
  const s = simulation();
  await s.claim(TOMAS);
  expect([s.state(), s.repository.open().length]).toEqual(['claiming', 1]);
  s.repository.close();
  await s.wait(40);
  expect([s.status().rows, s.isOpen(), s.repository.open()]).toEqual([[], false, []]);
});

test('a known leaver who is edited in gets a whole clock, and cannot claim any page', async () => {
  const s = await onDay(10);
  expect(await s.claim(MARA, 'billing')).toMatchObject({ result: 'refused' });
  s.edit({ principals: '`billing`' }, 'billing');
  await s.wait(1);
  expect(standing(s, 'billing')).toEqual(['counting', 41]);
});

test.each([
  ['before the clock began', true, 30],
  ['while it ran', false, 56],
])('a running clock whose page is handed to someone who left %s', async (_, isEarlier, deadline) => {
  const s = simulation();
  if (isEarlier) await s.notice({ github: 'tbrandt' });
  await s.notice(LEAVER);
  await s.wait(25);
  if (!isEarlier) await s.notice({ github: 'tbrandt' });
  s.edit({ owner: `${TOMAS}, Routing` });
  await s.wait(1);
  expect(standing(s)).toEqual(['counting', deadline]);
});

test('someone who has given notice cannot claim', async () => {
  const s = await onDay(1);
  await s.notice({ github: 'tbrandt' }, { lastDay: '2027-06-30' });
  expect(await s.claim(TOMAS)).toMatchObject({ result: 'refused' });
  expect(standing(s)).toEqual(['counting', 30]);
});

test.each([0, 1])('two sharers that lapse together lose the client, with %i days between the merges', async (days) => {
  const s = await onDay(30, { files: { [NEW]: page() } });
  expect(s.repository.open()).toHaveLength(2);
  for (const pause of [days, 1, 1]) {
    s.repository.merge();
    await s.wait(pause);
  }
  expect([s.repository.read(ROSTER), s.repository.open(), s.status().drift]).toEqual([FROZEN, [], []]);
});

test.each([
  ['is drift, told once', 'unassigned', ['lapsed', ['dispatch'], 1]],
  ['is no drift if it comes with an owner', YUNA, ['claimed', [], 0]],
])('a write that comes back to a frozen page %s', async (_, owner, expected) => {
  const s = await onDay(30);
  s.repository.merge();
  await s.wait(1);
  s.repository.commit({ [ROSTER]: roster(), [OLD]: s.repository.read(OLD)?.replace('unassigned', owner) ?? '' });
  await s.wait(5);
  expect([s.state(), s.status().drift.map(({ page }) => page), timesSaid(s, /drifted/)]).toEqual(expected);
});

test('a freeze that is reverted whole names the leaver again, and gets a new clock', async () => {
  const s = await onDay(30);
  s.repository.merge();
  await s.wait(1);
  s.repository.commit({ [ROSTER]: roster(), [OLD]: page() });
  await s.wait(1);
  expect([...standing(s), timesSaid(s, /drifted/)]).toEqual(['counting', 62, 1]);
});

test.each(['cancel', 'claim'] as const)('a reopened freeze is drift, and a %s closes it', async (command) => {
  const s = await onDay(30);
  s.repository.close();
  await s.wait(1);
  const branch = s.repository.reopen();
  await s.wait(1);
  expect(s.status().drift).toEqual([{ page: 'dispatch', text: expect.stringContaining(`${branch} is open`) }]);
  await (command === 'cancel' ? s.cancel() : s.claim(TOMAS));
  await s.wait(1);
  expect(s.repository.open()).not.toContain(branch);
  expect(s.status().drift).toEqual([]);
});

test.each([
  [360, 'counting'],
  [366, undefined],
])('a leaver who is edited in after %i days leaves the page %s', async (days, state) => {
  const s = await onDay(0, { owner: `${TOMAS}, Routing` });
  s.outage(days);
  s.edit({});
  await s.wait(1);
  expect(s.state()).toBe(state);
});

test('a burst of separate notices is announced once, and its clocks all run', async () => {
  const emails = Array.from({ length: 9 }, (_, index) => `owner${index}@example.com`);
  const s = simulation({
    files: Object.fromEntries(emails.map((email, index) => [pathOf(`p${index}`), page({ owner: email })])),
  });
  const told: number[] = [];
  for (const email of emails) {
    await s.notice({ email });
    told.push(timesSaid(s, /Many clocks/));
  }
  expect(told).toEqual([0, 0, 0, 0, 0, 1, 1, 1, 1]);
  expect(s.status().rows.map(({ state }) => state)).toEqual(emails.map(() => 'counting'));
});

test.each([
  [10, 'counting', 30],
  [27, 'counting', 36],
  [31, 'proposed', 30],
])('a clock that is lost on day %i waits to be recovered, and is then %s until day %i', async (day, ...expected) => {
  const s = await onDay(day);
  const open = s.repository.open();
  s.loseTemporal();
  await s.wait(2);
  expect([s.status(), timesSaid(s, /lapse recover/)]).toEqual([{ rows: [], drift: [], lost: ['dispatch'] }, 1]);
  await s.recover();
  await s.wait(1);
  expect([...standing(s), s.repository.open(), s.status().lost]).toEqual([...expected, open, []]);
  expect(await s.claim(MARA, 'billing')).toMatchObject({ result: 'refused' });
});

test('a page that is renamed and renamed back keeps its deadline', async () => {
  const s = await onDay(5);
  for (const [from, to] of [
    [OLD, NEW],
    [NEW, OLD],
  ]) {
    s.repository.commit({ [from]: null, [to]: page() });
    await s.wait(2);
  }
  expect([...standing(s), s.state('routing')]).toEqual(['counting', 30, 'retired']);
});

test('a frozen page is frozen under its new name, and a claim there is no drift', async () => {
  const s = await onDay(31);
  s.repository.merge();
  await s.wait(2);
  s.repository.commit({ [OLD]: null, [NEW]: s.repository.read(OLD) });
  await s.wait(2);
  expect([s.state(), s.state('routing')]).toEqual(['retired', 'frozen']);
  await s.claim(TOMAS, 'routing');
  s.repository.merge();
  await s.wait(2);
  expect([s.state('routing'), s.repository.read(ROSTER), s.status().drift]).toEqual(['claimed', roster(), []]);
});

test('a write that comes back after its frozen page was deleted is drift', async () => {
  const s = await onDay(31);
  s.repository.merge();
  await s.wait(2);
  s.repository.commit({ [OLD]: null, [ROSTER]: roster() });
  await s.wait(2);
  expect(s.status().drift).toEqual([{ page: 'dispatch', text: expect.stringContaining('vans:write') }]);
});

test.each([
  ['@mlindqvist', { github: 'mlindqvist' }, 'Mara Lindqvist (mara@example.com)'],
  ['Mara Lindqvist', { name: 'Mara Lindqvist' }, 'mara.lindqvist@example.com'],
])('writing the leaver %s in another way ends no clock', async (owner, leaver, tidied) => {
  const s = simulation({ owner: `${owner}, Routing` });
  await s.notice(leaver);
  s.edit({ owner: `${tidied}, Routing` });
  await s.wait(31);
  expect([...standing(s), s.repository.open(), timesSaid(s, /It is not clear whether/)]).toEqual(['due', 30, [], 1]);
});

async function lostOnDay(day: number) {
  const s = await onDay(day);
  s.loseTemporal();
  await s.wait(2);
  return s;
}

test.each([
  [10, 'counting'],
  [31, 'proposed'],
])('a second notice does not restart a clock that was lost on day %i', async (day, state) => {
  const s = await lostOnDay(day);
  const open = s.repository.open();
  await s.notice(LEAVER);
  await s.wait(1);
  expect([...standing(s), s.repository.open(), s.status().lost]).toEqual([state, 30, open, []]);
  expect(timesSaid(s, /Temporal had lost this lapse/)).toBe(1);
});

test('an abandoned claim gives back the deadline of a lost clock', async () => {
  const s = await lostOnDay(10);
  expect(await s.claim(MARA)).toMatchObject({ result: 'refused' });
  expect(await s.claim(TOMAS)).toMatchObject({ result: 'accepted' });
  s.repository.close();
  await s.wait(2);
  expect(standing(s)).toEqual(['counting', 30]);
});

test('a cancel ends a lost clock, and closes its freeze', async () => {
  const s = await lostOnDay(31);
  await s.cancel();
  await s.wait(2);
  expect([s.state(), s.repository.open()]).toEqual(['cancelled', []]);
});

test('a lapse is not woken to hear of the departure that started it', async () => {
  expect((await onDay(2)).turns()).toBe(1);
});

test('an idle or resting lapse is never run, whatever happens to other pages', async () => {
  const s = await onDay(1);
  async function runsWithin(days: number) {
    const before = s.turns();
    s.edit({ owner: `${YUNA}, Team ${s.now() / DAY}`, principals: '`billing`' }, 'billing');
    await s.wait(days);
    return s.turns() - before;
  }
  expect(await runsWithin(5)).toBe(0);
  await s.cancel();
  await s.wait(1);
  expect(await runsWithin(400)).toBe(0);
});
