import { expect, test } from 'vitest';
import { auditRows } from '../../cli/audit/rows.js';
import { isoDay } from '../../config/dates.js';
import { DAY } from '../../config/duration.js';
import { FILES, FROZEN, LEAVER, MARA, page, pathOf, ROSTER, roster, TOMAS } from '../support/sample.js';
import { type Simulation, START, simulation } from './simulation.js';

const audit = async (s: Simulation, wanted = {}) =>
  auditRows({ world: await s.world(), reviews: [], waiting: s.waitingNotices }, wanted);
const notices = async (s: Simulation) => (await audit(s)).filter(({ event }) => event === 'notice');
const outcomes = async (s: Simulation) => (await notices(s)).map(({ page, outcome }) => `${page} ${outcome}`.trim());
const days = async (s: Simulation) => (await audit(s)).flatMap(({ days }) => days ?? []);
const owned = (owner: string, more = {}) => page({ owner: `${owner}, Yard`, principals: 'none', ...more });

async function frozen(options = {}) {
  const s = simulation(options);
  await s.notice(LEAVER);
  await s.wait(31);
  s.repository.merge();
  await s.wait(1);
  return s;
}

test('a notice has a row on each page that it concerns, and one if it concerns none', async () => {
  const s = simulation({
    files: {
      [pathOf('gates')]: owned('Mara L.'),
      [pathOf('sensors')]: owned(MARA, { kind: 'Observation' }),
      [pathOf('locks')]: owned(`${MARA} and ${TOMAS}`),
    },
  });
  await s.notice({ ...LEAVER, name: 'Mara Lindqvist' });
  await s.notice({ email: 'oskar@example.com' });
  expect((await outcomes(s)).sort()).toEqual([
    'dispatch clock',
    'gates possible-match',
    'locks watching',
    'no-page',
    'sensors exempt',
  ]);
  expect((await notices(s)).find(({ page }) => !page)).toMatchObject({
    person: 'oskar@example.com',
    source: 'temporal',
  });

  await s.act({ type: 'match', leaver: LEAVER }, 'gates');
  await s.notice({ email: 'tomas@example.com' });
  expect(await outcomes(s)).toEqual(expect.arrayContaining(['gates clock', 'locks clock']));
  expect((await audit(s, { page: 'gates' }))[0]?.text).toContain('a possible match, which a test confirmed');
});

test('a repeat says so, before a cancel and after it', async () => {
  const s = simulation();
  await s.notice(LEAVER);
  await s.wait(1);
  await s.notice(LEAVER);
  await s.cancel();
  await s.wait(1);
  await s.notice(LEAVER);
  expect(await outcomes(s)).toEqual(['dispatch clock', 'dispatch repeat', 'dispatch repeat']);
  expect((await notices(s))[0]?.text).toMatch(
    /led to a clock, with the deadline 2027-03-31 12:00 UTC\. It was cancelled at .* by a test \(a mistake\)/,
  );
});

test('the outcome follows what happens later: a last day, a page that comes to name them, a page that is mended', async () => {
  const s = simulation({ files: { [pathOf('gates')]: owned(TOMAS, { kind: 'Actuaton' }) } });
  await s.notice(LEAVER, { lastDay: isoDay(START + 3 * DAY) });
  await s.notice({ email: 'tomas@example.com' });
  await s.notice({ email: 'oskar.holm@example.com', name: 'Oskar Holm' });
  expect(await outcomes(s)).toEqual(['dispatch watching', 'gates waiting', 'no-page']);
  expect((await notices(s))[2]?.text).toContain(`It is kept until ${pathOf('gates')} can be read`);
  s.repository.commit({ [pathOf('gates')]: owned(TOMAS), [pathOf('fuel')]: owned('Oskar H.') });
  await s.wait(5);
  expect(await outcomes(s)).toEqual(['dispatch clock', 'gates clock', 'fuel possible-match']);
});

test('a move counts for its own page, and a stored notice has its row before any worker has seen it', async () => {
  const s = simulation({ files: { [pathOf('gates')]: owned(MARA) } });
  await s.notice(LEAVER, { pages: ['gates'] });
  s.waitingNotices.push({
    runId: 'r',
    at: START + 1,
    input: { by: 'HR', feed: 'okta', notices: [{ person: LEAVER, source: 'Okta' }] },
  });
  expect(await outcomes(s)).toEqual(['gates clock', 'waiting']);
});

test('a lapse reads the same once Temporal is lost, and holds no manager and none of the sender’s words', async () => {
  const s = simulation();
  await s.notice(LEAVER, { manager: 'lena@example.com', source: 'the redundancy list' });
  await s.wait(31);
  s.repository.merge();
  await s.wait(2);
  await s.claim(TOMAS);
  s.repository.merge();
  await s.wait(1);
  const before = await audit(s);
  expect(before.map(({ event }) => event)).toEqual(
    expect.arrayContaining(['notice', 'reminder', 'frozen', 'claimed', 'unowned']),
  );
  expect(JSON.stringify(before)).not.toMatch(/lena|redundancy/);
  s.loseTemporal();
  expect(await audit(s)).toEqual(before);
  await s.recover();
  expect(await audit(s)).toEqual(before);
});

test('a renamed page has each row once, and either name finds it', async () => {
  const s = simulation();
  await s.notice(LEAVER);
  s.repository.commit({ [pathOf('dispatch')]: null, [pathOf('routing')]: page() });
  await s.wait(2);
  expect(await outcomes(s)).toEqual(['routing clock']);
  expect(await audit(s, { page: 'dispatch' })).toEqual(await audit(s, { page: 'routing' }));
});

test('the days end when the freeze is merged, and run again through a reprieve', async () => {
  const s = await frozen();
  await s.wait(10);
  expect(await days(s)).toEqual([32]);
  await s.restore('INC-1');
  s.repository.merge();
  await s.wait(4);
  expect(await days(s)).toEqual([35]);
  expect((await audit(s, { since: s.now() - DAY })).map(({ event }) => event)).toContain('unowned');
});

test('they run again after a revert, and go on after a partial or a declined freeze', async () => {
  const reverted = await frozen();
  await reverted.wait(10);
  reverted.repository.commit(FILES);
  await reverted.wait(3);
  expect(await days(reverted)).toEqual([34]);

  const partial = await frozen({ files: { [ROSTER]: roster({ dispatch: '[vans:write, vans:reboot]' }) } });
  await partial.wait(10);
  partial.repository.commit({ [ROSTER]: FROZEN });
  await partial.wait(10);
  expect(await days(partial)).toEqual([43]);

  const declined = simulation();
  await declined.notice(LEAVER);
  await declined.wait(31);
  declined.repository.close();
  await declined.wait(9);
  await declined.act({ type: 'start', reason: 'again' });
  await declined.wait(5);
  expect(await days(declined)).toEqual([40, 5]);
});

test('they count from a last day that the squad learned of late, until the claim is merged', async () => {
  const s = simulation();
  await s.notice(LEAVER, { lastDay: isoDay(START - 10 * DAY) });
  await s.wait(2);
  await s.claim(TOMAS);
  await s.wait(2);
  s.repository.merge();
  await s.wait(20);
  expect(await days(s)).toEqual([14.5]);
  expect((await audit(s)).find(({ event }) => event === 'unowned')?.text).toContain(
    'The page was first read on 2027-03-01. The days before that assume',
  );
});

test('there are none while a co-owner stays or the clients only read, and a claim where nobody left is no lapse', async () => {
  const shared = simulation({ owner: `${MARA} and ${TOMAS}, Routing` });
  await shared.notice(LEAVER, { lastDay: isoDay(START - 10 * DAY) });
  await shared.claim('Noor Haddad (noor@example.com)', 'billing');
  await shared.wait(10);
  expect(await days(shared)).toEqual([0]);
  shared.edit({});
  await shared.wait(3);
  expect(await days(shared)).toEqual([2]);

  const reader = simulation({ files: { [ROSTER]: FROZEN } });
  await reader.notice(LEAVER, { learnedAt: START - 5 * DAY });
  await reader.wait(10);
  expect(await days(reader)).toEqual([0]);
  reader.repository.commit({ [ROSTER]: roster() });
  await reader.wait(4);
  expect(await days(reader)).toEqual([3]);
});

test('a rename in two commits is one lapse, whose days end', async () => {
  const s = simulation();
  await s.notice(LEAVER);
  s.repository.commit({ [pathOf('routing')]: page() });
  await s.wait(2);
  s.repository.commit({ [pathOf('dispatch')]: null });
  await s.wait(2);
  await s.claim(TOMAS, 'routing');
  s.repository.merge();
  await s.wait(20);
  expect([await outcomes(s), await days(s)]).toEqual([['routing clock'], [5]]);
});

test('a last day counts though no clock began on it: it passes under a claim, or a later notice gives it', async () => {
  const claimed = simulation();
  await claimed.notice(LEAVER, { lastDay: isoDay(START + 2 * DAY) });
  await claimed.claim(TOMAS);
  await claimed.wait(5);
  expect(await days(claimed)).toEqual([2.5]);

  const corrected = simulation();
  await corrected.notice(LEAVER);
  await corrected.wait(1);
  await corrected.notice(LEAVER, { lastDay: isoDay(START - 20 * DAY) });
  await corrected.wait(5);
  expect(await days(corrected)).toEqual([25.5]);
});

test('a notice waits only while its page cannot be read, and an emptied page is named', async () => {
  const s = simulation({ files: { [pathOf('dispatch')]: page({ kind: 'Actuaton' }), [pathOf('billing')]: '' } });
  await s.notice(LEAVER);
  await s.notice({ email: 'yuna@example.com' });
  await s.notice({ email: 'noor@example.com' }, { pages: ['dispatch'] });
  s.edit({ owner: `${TOMAS}, Routing` });
  await s.wait(1);
  expect(await outcomes(s)).toEqual(['dispatch no-page', 'no-page', 'dispatch no-page']);
  expect((await notices(s))[1]?.text).toContain(`It is kept until ${pathOf('billing')} can be read`);
});

test.for([{ kind: 'Actuaton' }, { owner: 'Mara L., Routing' }])(
  'the days count while a page with %o waits to be mended',
  async (fields) => {
    const s = simulation({ files: { [pathOf('dispatch')]: page(fields) } });
    await s.notice({ ...LEAVER, name: 'Mara Lindqvist' });
    await s.wait(10);
    s.edit({});
    await s.wait(2);
    expect(await days(s)).toEqual([12]);
  },
);
