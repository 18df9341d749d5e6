import { expect, test } from 'vitest';
import { survey } from '../../activities/survey.js';
import { DAY } from '../../config/duration.js';
import { unanswered } from '../../lifecycle/asking.js';
import { capped } from '../../lifecycle/reports.js';
import { askingOutcome } from '../../wording/review-outcome.js';
import { reviewPost } from '../../wording/review-summary.js';
import { FROZEN, LEAVER, MARA, page, pathOf, ROSTER, YUNA } from '../support/sample.js';
import { type Simulation, simulation } from './simulation.js';

const DANA = { name: 'Dana Reyes', email: 'dana@example.com' };
const reviewed = (owner: string, day = '2026-10-01') =>
  page({ owner }).replace('\n\n## What', `\n* **Last reviewed:** ${day}\n\n## What`);
const dayOn = (s: Simulation, slug = 'dispatch') =>
  /reviewed:\*\* (\S+)/.exec(s.repository.read(pathOf(slug)) ?? '')?.[1];
const confirm = (s: Simulation, ...pages: string[]) =>
  s.activities().proposeReviewDates({
    confirmed: pages.map((page) => ({ page, person: DANA, at: s.now() })),
  });

test.each([
  ['DC Operations, #dc-ops', []],
  ['Platform Services — Dana', []],
  ['routing-oncall@example.com, Routing', []],
  ['Routing team', []],
  ['Dana, Routing', ['Dana']],
  [`Platform Services and ${MARA}`, ['Mara Lindqvist']],
])('for "%s" the review asks %j, or else invites an owner', async (owner, asked) => {
  const { asks, unowned } = await simulation({ owner }).activities().listOwners();
  expect(asks.filter(({ pages }) => pages.includes('dispatch')).map(({ person }) => person.name)).toEqual(asked);
  expect(unowned).toEqual(asked.length > 0 ? [] : ['dispatch']);
});

test.each([
  ['Dana Reyes (dana@example.com), Routing', DANA, false],
  ['Dana Reyes, Routing', DANA, false],
  ['Dana Reyes, Routing', { email: 'dana@example.com' }, true],
  ['Platform Services — Dana', DANA, true],
  ['Dana R., Routing', DANA, true],
  ['Dana, Routing', { name: 'Dana', email: 'dana@example.com' }, true],
  // The billing page shows whose handle this is, and which address goes with this name.
  ['@ypark, Routing', { email: 'yuna@example.com' }, false],
  ['Yuna Park, Routing', { name: 'Yuna Park', email: 'another.yuna@example.com' }, true],
])('on "%s", whether the answer of %j needs the squad\'s word: %s', async (owner, person, isUnsure) => {
  const { findOwner } = simulation({ owner }).activities();
  const answer = { id: 'a', at: 0, page: 'dispatch', by: 'a test', person, answer: 'not-mine' } as const;
  expect(await findOwner(answer)).toMatchObject({ isUnsure });
  expect(await findOwner({ ...answer, squad: 'vouches' })).toMatchObject({ isUnsure: false });
});

test('a leaver may hand over until their last day is over, and may never confirm', async () => {
  const s = simulation();
  const person = { email: 'mara@example.com' };
  await s.notice(person, { lastDay: '2027-03-05' });
  const isTaken = async (answer: 'mine' | 'hand-over') =>
    'owner' in
    (await s.activities().findOwner({ id: answer, at: s.now(), page: 'dispatch', by: 'a test', person, answer }));
  expect([await isTaken('hand-over'), await isTaken('mine')]).toEqual([true, false]);
  await s.wait(5);
  expect(await isTaken('hand-over')).toBe(false);
});

test("the review's pull request outlives a corrected name, is shown, and is nudged weekly", async () => {
  const s = simulation({ files: { [pathOf('dispatch')]: reviewed('Dana R., Routing') } });
  await confirm(s, 'dispatch', 'billing');
  s.repository.commit({ [pathOf('dispatch')]: reviewed('Dana Reyes (dana@example.com), Routing') });
  expect(s.repository.merge()).toBe(false);
  await s.wait(15);
  expect(s.said.map(({ day, text }) => [day, text.includes('still waiting')])).toEqual([
    [7, true],
    [14, true],
  ]);
  expect(s.waiting()).toEqual([expect.stringContaining('open for review since 2027-03-01')]);
  expect(s.repository.merge()).toBe(true);
  expect([dayOn(s), dayOn(s, 'billing')]).toEqual(['2027-03-01', '2027-03-01']);
  expect(s.repository.read(pathOf('dispatch'))).toContain('dana@example.com');
});

test('later confirmations join the open pull request, and a newer day takes the place of an older', async () => {
  const s = simulation();
  await confirm(s, 'dispatch');
  s.outage(2);
  await confirm(s, 'billing');
  s.outage(90);
  await confirm(s, 'dispatch');
  expect(s.repository.open()).toHaveLength(1);
  s.repository.merge();
  expect([dayOn(s), dayOn(s, 'billing')]).toEqual(['2027-06-01', '2027-03-03']);
});

test('a closed one stays closed, and one with nothing left to record is closed', async () => {
  const s = simulation();
  await confirm(s, 'dispatch');
  s.repository.close();
  await confirm(s, 'billing');
  expect(s.repository.diff(s.repository.open()[0]).map(({ path }) => path)).toEqual([pathOf('billing')]);
  s.repository.commit({
    [pathOf('billing')]: reviewed(`${YUNA}, Billing`, new Date(s.now() + DAY).toISOString().slice(0, 10)),
  });
  await s.wait(2);
  expect([s.repository.open(), s.waiting()]).toEqual([[], []]);
});

test('a name that two known people have is asked in the channel, and neither answers for it unvouched', async () => {
  const namesake = (email: string) => page({ owner: `Omar Khan (${email}), Finance`, principals: 'none' });
  const files = { [pathOf('one')]: namesake('omar@example.com'), [pathOf('two')]: namesake('okhan@example.com') };
  const { listOwners, findOwner } = simulation({ owner: 'Omar Khan, Routing, #routing', files }).activities();
  expect((await listOwners()).asks.find(({ pages }) => pages.includes('dispatch'))).toMatchObject({
    to: 'channel:#routing',
    pages: ['dispatch'],
  });
  const person = { name: 'Omar Khan', email: 'omar@example.com' };
  expect(await findOwner({ id: 'a', at: 0, page: 'dispatch', by: 'a test', person, answer: 'not-mine' })).toMatchObject(
    { isUnsure: true },
  );
});

test.each([
  ['nothing', true],
  ['her own correction', false],
  ['her claim', false],
  ["another Dana's answer", true],
  ["another Dana's answer that was vouched for", false],
])('after %s, the squad can still vouch for an earlier "not mine": %s', async (since, isTaken) => {
  const s = simulation({ owner: 'Dana, Routing' });
  let answers = 0;
  const answer = (more: object) => {
    s.outage(1);
    return s.activities().findOwner({
      id: `${++answers}`,
      at: s.now(),
      page: 'dispatch',
      by: 'a test',
      person: DANA,
      answer: 'not-mine',
      ...more,
    });
  };
  await answer({});
  const givenAt = s.now();
  if (since === 'her own correction') await answer({ answer: 'mine' });
  if (since === 'her claim') await s.claim('Dana Reyes (dana@example.com)');
  const person = { name: 'Dana Holm', email: 'dholm@example.com' };
  if (since.startsWith('another'))
    await answer({ answer: 'mine', person, squad: since.includes('vouched') ? 'vouches' : undefined });
  expect('owner' in (await answer({ squad: 'vouches', givenAt }))).toBe(isTaken);
  expect(JSON.stringify(s.saved())).not.toContain('dholm@');
});

test('a confirmation outlives a rename and a broken page, and mends a date in the future', async () => {
  const text = reviewed(`${MARA}, Routing`, '2072-01-01');
  const s = simulation({ files: { [pathOf('dispatch')]: text } });
  await confirm(s, 'dispatch');
  s.repository.commit({ [pathOf('dispatch')]: '' });
  await s.wait(1);
  s.repository.commit({ [pathOf('dispatch')]: null, [pathOf('vans')]: text });
  await s.wait(1);
  expect([s.repository.merge(), dayOn(s, 'vans')]).toEqual([true, '2027-03-01']);
});

test('two confirmations at once share one pull request', async () => {
  const s = simulation();
  await Promise.all([confirm(s, 'dispatch'), confirm(s, 'billing')]);
  await s.wait(1);
  expect(s.repository.open().map((branch) => s.repository.diff(branch).length)).toEqual([2]);
});

const given = { id: 'a', at: 0, page: 'dispatch', by: 'a test', answer: 'not-mine' } as const;

test('an owner with a name and a handle is not a namesake with an email', async () => {
  const files = { [pathOf('billing')]: page({ owner: 'Omar Khan (omar@example.com), Finance', principals: 'none' }) };
  const { listOwners, findOwner } = simulation({ owner: 'Omar Khan (@okhan), Routing', files }).activities();
  expect((await listOwners()).asks.map(({ pages }) => pages)).toEqual([['billing'], ['dispatch']]);
  expect(await findOwner({ ...given, person: { name: 'Omar Khan', email: 'omar@example.com' } })).toMatchObject({
    isUnsure: true,
  });
});

test.each(['Dana (@dholm)', 'Dana H.', '@tbrandt', 'Tomas Brandt (@tbrandt)'])(
  "the squad's word for Dana does not land on her successor %s",
  async (successor) => {
    const s = simulation({ owner: 'Dana, Routing' });
    const person = { email: 'dana@example.com' };
    await s.activities().findOwner({ ...given, person });
    s.edit({ owner: `${successor}, Routing` });
    expect(await s.activities().findOwner({ ...given, id: 'b', at: 1, person, squad: 'vouches' })).toHaveProperty(
      'refusal',
    );
  },
);

test('a page that is renamed before the review closes gets its date, and one that is broken is named', async () => {
  const s = simulation();
  await s.activities().findOwner({ ...given, answer: 'mine', person: { email: 'mara@example.com' } });
  const another = page({ owner: 'Dana, Yard', principals: 'none' });
  s.repository.commit({ [pathOf('dispatch')]: another, [pathOf('vans')]: page(), [pathOf('billing')]: '' });
  expect(await confirm(s, 'dispatch', 'billing')).toMatchObject({ unreadable: ['billing'] });
  expect(s.repository.diff(s.repository.open()[0]).map(({ path }) => path)).toEqual([pathOf('vans')]);
});

test.each([
  ['Finance', 'not-mine', true],
  ['Finance', 'mine', false],
  ['Routing', 'not-mine', false],
] as const)(
  "a bare name whose address is on a page of %s: whether %s needs the squad's word: %s",
  async (team, answer, isUnsure) => {
    const files = { [pathOf('billing')]: page({ owner: `Omar Khan (omar@example.com), ${team}`, principals: 'none' }) };
    const { findOwner } = simulation({ owner: 'Omar Khan, Routing', files }).activities();
    expect(
      await findOwner({ ...given, answer, person: { name: 'Omar Khan', email: 'omar@example.com' } }),
    ).toMatchObject({ isUnsure });
  },
);

test("a button does nothing once its answer is not on record, and works once the giver's name is written in full", async () => {
  const s = simulation({ owner: 'Dana, Routing' });
  const vouch = { ...given, id: 'b', at: 9, person: DANA, squad: 'vouches', givenAt: 5 } as const;
  expect(await s.activities().findOwner(vouch)).toHaveProperty('refusal');
  await s.activities().findOwner({ ...given, at: 5, person: DANA });
  s.edit({ owner: 'Dana Reyes (dana@example.com), Routing' });
  expect(await s.activities().findOwner(vouch)).toMatchObject({ isUnsure: false });
});

test('an owner whom pages name in different ways has answered once they have confirmed them all', async () => {
  const files = { [pathOf('archive')]: page({ owner: 'Yuna Park (yuna@example.com), Billing', principals: 'none' }) };
  const { asks } = await simulation({ owner: '@ypark, Billing', files }).activities().listOwners();
  const answers = Object.entries({
    archive: { email: 'yuna@example.com' },
    billing: { email: 'yuna@example.com' },
    dispatch: { github: 'ypark' },
  });
  expect(asks).toHaveLength(1);
  expect(
    unanswered({
      id: '',
      startedAt: 0,
      until: 0,
      asks,
      answers: answers.map(([page, person]) => ({ ...given, page, person })),
    }),
  ).toEqual([]);
});

test('a broken page holds up no other confirmation', async () => {
  const s = simulation();
  await confirm(s, 'dispatch', 'billing');
  s.edit({ kind: 'Actuation / Projection' });
  await s.wait(1);
  expect(s.repository.body()).toContain('left out until it can be read: `dispatch`');
  expect(s.repository.merge()).toBe(true);
});

test.each([
  ['`dispatch`', 'it has no write access'],
  ['`dispatch`, `dispatch-v2`', 'its access could not be listed'],
])(
  'an owner whose page lists %s, where only the first is in the roster and only reads, is told that %s',
  async (principals, words) => {
    const s = simulation({ files: { [ROSTER]: FROZEN, [pathOf('dispatch')]: page({ principals }) } });
    const content = {
      person: DANA,
      to: 'colleague:dana@example.com',
      pages: ['dispatch'],
      until: 0,
      isReminder: false,
    };
    await s.activities().postQuestion({ key: 'a', since: 0, isRepeat: false, content });
    expect(s.said[0].body).toContain(words);
  },
);

test('an owner who leaves during the review is not reminded of that page, and does not count as silent', async () => {
  const s = simulation({ files: { [pathOf('gates')]: page({ principals: 'none' }) } });
  const { listOwners, postQuestion, proposeReviewDates } = s.activities();
  const asks = (await listOwners()).asks.map((ask) => ({ ...ask, sent: 1 }));
  const [mara] = asks.filter(({ pages }) => pages.includes('gates'));
  async function remind() {
    const before = s.said.length;
    await postQuestion({ key: 'a', since: 0, isRepeat: false, content: { ...mara, until: 0, isReminder: true } });
    return JSON.stringify(s.said.slice(before));
  }
  await s.notice(LEAVER, { pages: ['gates'] });
  expect(await remind()).toContain('dispatch');
  expect(await remind()).not.toContain('gates');
  await s.notice(LEAVER);
  expect(await remind()).toBe('[]');

  const asking = { id: 'a', startedAt: 0, until: 0, asks, answers: [] };
  const outcome = askingOutcome(asking, await proposeReviewDates({ confirmed: [], awaited: asks }));
  expect(outcome.headline).toContain('1 silent');
  expect(outcome.sections.map(({ heading, lines }) => `${heading} ${lines}`)).toEqual([
    `Has left or moved on since being asked (2) dispatch: ${MARA},gates: ${MARA}`,
    expect.stringMatching(/^Silent.*billing: Yuna/),
  ]);
});

test('a page counts as having an owner who is still here if a co-owner stays, but not if only a mover is active', async () => {
  const s = simulation({ owner: `${MARA} and ${YUNA}, Routing` });
  async function confirmed(...active: string[]) {
    const ask = async ({ name = '' }) => ({
      standing: active.includes(name) ? ('present' as const) : ('departed' as const),
      answers: [],
    });
    const input = { ...(await s.activities().overview()), runId: 'a', from: 0, size: 10 };
    const found = await survey((await s.world()).register, { ask, failures: [] }, input);
    return found.confirmed.find(({ page }) => page === 'dispatch')?.message;
  }
  expect(await confirmed('Yuna Park')).toBe(YUNA);
  await s.notice(LEAVER, { pages: ['dispatch'] });
  expect(await confirmed('Yuna Park', 'Mara Lindqvist')).toBe(YUNA);
  expect(await confirmed('Mara Lindqvist')).toBeUndefined();
});

test("the review's post goes by what was found, whatever words a page holds", async () => {
  const s = simulation({
    files: {
      [pathOf('broken')]: page({ kind: 'Teleportation', principals: 'none' }),
      [pathOf('feed')]: page({ kind: 'Observation', owner: 'unassigned, THE TEAM HAS LEFT', principals: 'none' }),
      [pathOf('sensors')]: page({ kind: 'Observation', principals: 'none' }),
    },
  });
  const overview = await s.activities().overview();
  const ask = async () => ({ standing: 'departed' as const, answers: [] });
  const input = { ...overview, runId: 'a', from: 0, size: 10 };
  const { exempt } = await survey((await s.world()).register, { ask, failures: [] }, input);
  const none = capped([]);
  const rest = {
    by: 'a test',
    dryRun: false,
    started: 0,
    failures: [],
    pages: none,
    confirmed: none,
    unverified: none,
  };
  expect(reviewPost({ ...overview, ...rest, exempt: capped(exempt) }).sections[0].lines).toEqual(
    expect.arrayContaining([
      'Replace a leaver, though nothing will freeze: sensors',
      expect.stringMatching(/^Mend what cannot be read: .*broken/),
    ]),
  );
});
