import { expect, test } from 'vitest';
import { DAY } from '../../config/duration.js';
import { LEAVER, MARA, page, pathOf, ROSTER, ROSTER_SECRET, roster, TOMAS, YUNA } from '../support/sample.js';
import { START, simulation } from './simulation.js';

async function counting(options?: Parameters<typeof simulation>[0]) {
  const s = simulation(options);
  await s.notice(LEAVER);
  return s;
}
type Simulation = ReturnType<typeof simulation>;
const REMINDER = /^(Reminder|Last reminder),/;
const days = (s: Simulation, words: RegExp) =>
  s.said.filter(({ to, text }) => to === 'squad' && words.test(text)).map(({ day }) => day);

test('reminders go out on days 7, 14, 21, 27 and 29, the freeze on day 30, and nudges weekly', async () => {
  const s = await counting();
  await s.wait(45);
  expect(days(s, REMINDER)).toEqual([7, 14, 21, 27, 29]);
  expect(days(s, /open for review/)).toEqual([30]);
  expect(days(s, /still waiting/)).toEqual([37, 44]);
});

test('after an outage of the worker or of Slack, only the newest reminder is sent', async () => {
  const s = await counting();
  s.outage(15);
  await s.wait(1);
  s.outages.add('slack');
  await s.wait(11.5);
  s.outages.clear();
  await s.wait(1);
  expect(days(s, REMINDER)).toEqual([15, 28]);
});

test('Slack being down stops neither the clock nor a claim, and the proposal says so', async () => {
  const s = simulation();
  s.outages.add('slack');
  await s.notice(LEAVER);
  await s.wait(30);
  expect(s.state()).toBe('proposed');
  expect(s.repository.body()).toContain('No reminder was delivered, so the counterpart may not know of this.');
  expect(await s.claim(TOMAS)).toMatchObject({ result: 'accepted' });
  expect(s.repository.open()).toEqual([expect.stringContaining('-claim-')]);
});

test.each([
  ['learned ten days ago', { learnedAt: START - 10 * DAY }, 20],
  ['learned long ago, which still leaves the least notice', { learnedAt: START - 100 * DAY }, 7],
  ['left long ago, and learned today', { lastDay: '2026-01-30' }, 30],
  ['leaving on the fifth', { lastDay: '2027-03-05' }, 34.5],
])('the deadline of someone %s', async (_, notice, deadline) => {
  const s = simulation();
  await s.notice(LEAVER, notice);
  await s.wait(5);
  await s.notice(LEAVER);
  expect(s.deadlineDay()).toBe(deadline);
});

test('a notice that sat out a long outage still leaves the least notice', async () => {
  const s = simulation();
  s.outage(40);
  await s.notice(LEAVER, { at: START });
  expect(s.deadlineDay()).toBeCloseTo(47, 2);
});

test('a co-owner holds the clock until they go too', async () => {
  const s = await counting({ owner: `${MARA} and ${YUNA}, Routing` });
  await s.wait(50);
  expect(s.state()).toBe('watching');
  await s.notice({ github: 'ypark' });
  expect([s.state(), s.deadlineDay()]).toEqual(['counting', 80]);
});

test.each([
  [{ owner: `${TOMAS}, Routing` }, 'claimed'],
  [{ owner: `${MARA} and ${TOMAS}, Routing` }, 'watching'],
  [{ owner: 'unassigned, Routing' }, 'proposed'],
  [{ owner: 'Routing team' }, 'proposed'],
  [{ kind: 'Observation' }, 'retired'],
  [{ kind: 'Actuaton' }, 'due'],
  [{ owner: 'TBD' }, 'due'],
  [{ owner: 'Routing' }, 'proposed'],
  [{ owner: 'Billing, #billing' }, 'proposed'],
  [{ owner: 'No owner, Routing' }, 'proposed'],
  [{ owner: 'formerly Mara Lindqvist, Routing' }, 'proposed'],
  [{ owner: '~~Mara Lindqvist~~, Routing' }, 'proposed'],
  [{ owner: 'Tomas Brandt, Routing' }, 'claimed'],
  [{ owner: `${TOMAS} and the Routing team` }, 'claimed'],
  [{ owner: 'Tomas, Routing' }, 'due'],
  [{ owner: 'Blue Harbour' }, 'due'],
  [{ owner: 'Needs owner, Routing' }, 'due'],
  [{ owner: `${MARA} and Tomas, Routing` }, 'due'],
])('a page edited to %o is %s after the deadline', async (fields, state) => {
  const s = await counting();
  s.edit(fields);
  await s.wait(31);
  expect(s.state()).toBe(state);
  expect(s.repository.open()).toHaveLength(state === 'proposed' ? 1 : 0);
});

test('a doubtful owner closes the freeze and is asked about once, and the deadline stands', async () => {
  const s = await counting();
  await s.wait(31);
  s.edit({ owner: 'Tomas, Routing' });
  await s.wait(5);
  expect([s.repository.open(), days(s, /not clear whether "Tomas, Routing"/)]).toEqual([[], [32]]);
  s.edit({ owner: 'unassigned, Routing' });
  await s.wait(1);
  expect([s.state(), s.deadlineDay()]).toEqual(['proposed', 30]);
});

test('a claim entry with no new owner in the field changes nothing, and a first name cannot claim', async () => {
  const s = await counting();
  await s.wait(10);
  s.repository.commit({ [pathOf('dispatch')]: `${page()}* 2027-03-11 v2: counterpart ownership claimed by us.\n` });
  expect(await s.claim('Tomas')).toMatchObject({ result: 'refused' });
  expect([s.state(), s.deadlineDay()]).toEqual(['counting', 30]);
});

test('a deleted page retires, but a vanished register does not', async () => {
  const [deleted, moved] = [await counting(), await counting()];
  deleted.repository.commit({ [pathOf('dispatch')]: null });
  moved.repository.commit({ [pathOf('dispatch')]: null, [pathOf('billing')]: null });
  await Promise.all([deleted.wait(1), moved.wait(1)]);
  expect([deleted.state(), moved.state()]).toEqual(['retired', 'counting']);
  expect(moved.said.at(-1)?.text).toContain('holds no pages any more');
});

test('a broken roster blocks the freeze, is told once without its text, and the work resumes', async () => {
  const s = await counting();
  s.repository.commit({ [ROSTER]: `oauth: [${ROSTER_SECRET}\n  : :` });
  await s.wait(35);
  expect([s.state(), days(s, /Blocked/), days(s, REMINDER).length]).toEqual(['due', [1], 5]);
  expect(JSON.stringify([s.said, s.ledger().all()])).not.toContain(ROSTER_SECRET);
  s.repository.commit({ [ROSTER]: roster() });
  await s.wait(1);
  expect(s.state()).toBe('proposed');
});

test('an abandoned claim resumes the original deadline', async () => {
  const s = await counting();
  await s.claim(TOMAS);
  expect(await s.claim(YUNA)).toMatchObject({ result: 'refused' });
  await s.wait(20);
  s.repository.close();
  await s.wait(1);
  expect([s.state(), s.deadlineDay()]).toEqual(['counting', 30]);
});

test('a claim that arrives together with the deadline wins, even while the repository cannot be read', async () => {
  const s = await counting();
  s.outage(30);
  s.outages.add('repository');
  await s.claim(TOMAS);
  s.outages.clear();
  await s.wait(1);
  expect(s.repository.open()).toEqual([expect.stringContaining('-claim-')]);
});

test('a cancelled lapse rests until a later last day, and its leaver may claim', async () => {
  const s = await counting();
  await s.cancel();
  await s.wait(60);
  expect(await s.notice(LEAVER, { feed: 'file' })).toMatchObject({
    result: 'resting',
    message: expect.stringContaining('lapse start'),
  });
  expect(await s.claim(MARA)).toMatchObject({ result: 'accepted' });
  s.repository.close();
  await s.wait(1);
  expect(s.state()).toBe('cancelled');
  await s.notice(LEAVER, { lastDay: '2027-04-20' });
  expect([s.state(), s.deadlineDay()]).toEqual(['counting', 91]);
});

test('extensions are off by default, and otherwise limited in total', async () => {
  const extend = (s: Simulation, by: number) => s.act({ type: 'extend', duration: by * DAY, reason: 'holidays' });
  expect(await extend(await counting(), 1)).toMatchObject({ result: 'refused' });
  const s = await counting({ clock: { maxExtension: '10d' } });
  await s.wait(31);
  expect([(await extend(s, 7))?.result, (await extend(s, 4))?.result]).toEqual(['accepted', 'refused']);
  expect([s.state(), s.deadlineDay(), s.repository.open()]).toEqual(['counting', 37, []]);
  await s.wait(6);
  expect([s.state(), days(s, REMINDER).at(-1)]).toEqual(['proposed', 36]);
});

test('a clock is started by hand for a team, and never for an exempt page', async () => {
  const start = { type: 'start', reason: 'disbanded' } as const;
  const [team, exempt] = [simulation({ owner: 'Routing team' }), simulation()];
  exempt.edit({ kind: 'Custody' });
  expect([(await team.act(start))?.result, (await exempt.act(start))?.result]).toEqual(['accepted', 'refused']);
  await team.wait(30);
  expect([team.state(), exempt.isOpen()]).toEqual(['proposed', false]);
});

test('a page with nothing to remove ends as lapsed, with the roster untouched', async () => {
  const s = await counting();
  s.edit({ principals: 'none' });
  await s.wait(30);
  s.repository.merge();
  await s.wait(1);
  expect([s.state(), s.isOpen(), s.repository.read(ROSTER)]).toEqual(['lapsed', false, roster()]);
});

test('a merge that the base branch no longer holds is not called frozen', async () => {
  const s = await counting();
  await s.wait(30);
  s.repository.merge();
  s.repository.commit({ [ROSTER]: roster(), [pathOf('dispatch')]: page() });
  await s.wait(3);
  expect([s.state(), s.deadlineDay(), s.status().rows[0].drift]).toEqual([
    'counting',
    61,
    expect.stringContaining('reverted'),
  ]);
});
