import { expect, test } from 'vitest';
import { DAY } from '../../config/duration.js';
import { planRestore } from '../../register/plans/claim.js';
import { registerOf } from '../register/in-memory.js';
import { FROZEN, LEAVER, pathOf, ROSTER, roster, TOMAS } from '../support/sample.js';
import { START, simulation } from './simulation.js';

async function proposed(options = {}) {
  const s = simulation(options);
  await s.notice(LEAVER);
  await s.wait(30);
  return s;
}

/** Frozen, and then restored until day 40. */
async function reprieved() {
  const s = await proposed();
  s.repository.merge();
  await s.wait(1);
  const { register } = registerOf({
    [ROSTER]: FROZEN,
    [pathOf('dispatch')]: s.repository.read(pathOf('dispatch')) ?? '',
  });
  const reason = 'INC-1; write scopes restored to `billing` (`admin`)';
  const { files } = planRestore(register, 'dispatch', { date: '2027-04-01', until: START + 40 * DAY, reason });
  s.repository.commit(Object.fromEntries(files.map(({ path, content }) => [path, content])));
  await s.wait(1);
  return s;
}

test('a reprieve is a clock, at whose end the freeze is proposed again, and a claim then restores once', async () => {
  const s = await reprieved();
  expect([s.state(), s.deadlineDay(), s.repository.read(ROSTER), s.repository.open()]).toEqual([
    'counting',
    40,
    roster(),
    [],
  ]);
  await s.wait(8);
  s.repository.merge();
  await s.wait(1);
  expect([s.state(), s.repository.read(ROSTER)]).toEqual(['frozen', FROZEN]);
  await s.claim(TOMAS);
  s.repository.merge();
  expect(s.repository.read(ROSTER)).toBe(roster());
});

test('a claim during a reprieve ends it for good', async () => {
  const s = await reprieved();
  await s.claim(TOMAS);
  s.repository.merge();
  await s.wait(30);
  expect([s.state(), s.repository.open(), s.repository.read(ROSTER)]).toEqual(['claimed', [], roster()]);
});

test('start --now ends a reprieve or repeats a declined freeze, and never shortens a first clock', async () => {
  const now = { type: 'start', reason: 'Agreed', now: true } as const;
  const [lifted, declined, first] = [await reprieved(), await proposed(), simulation()];
  declined.repository.close();
  await declined.wait(1);
  await first.notice(LEAVER);
  for (const s of [lifted, declined, first]) await s.act(now);
  expect([lifted.state(), declined.state(), first.state(), first.deadlineDay()]).toEqual([
    'proposed',
    'proposed',
    'counting',
    30,
  ]);
});

test('no freeze is opened or nudged in a blackout, and the messages give the real day', async () => {
  const blackouts = [
    { from: '2027-03-30', to: '2027-04-02' },
    { from: '2027-04-03', to: '2027-04-04' },
    { from: '2027-04-10', to: '2027-04-14' },
  ];
  const s = await proposed({ clock: { blackouts } });
  expect([s.state(), s.repository.open(), s.said.at(-1)?.text]).toEqual([
    'due',
    [],
    expect.stringContaining('proposed on 2027-04-05'),
  ]);
  await s.wait(20);
  const days = (words: RegExp) =>
    s.said.filter(({ to, text }) => to === 'squad' && words.test(text)).map(({ day }) => day);
  expect([days(/open for review/), days(/still waiting/)]).toEqual([[34.5], [48.5]]);
});

test('a freeze is not live where a claim that has since been reverted is deployed', async () => {
  const s = await proposed({ settings: { deployment: { environments: ['prod'] } } });
  const where = () => s.status().rows.map(({ deployed, notLiveIn }) => [deployed.length, notLiveIn]);
  s.repository.merge();
  await s.wait(1);
  expect(where()).toEqual([[0, ['prod']]]);
  await s.deploy('prod');
  expect(where()).toEqual([[1, []]]);
  const whileFrozen = { [ROSTER]: FROZEN, [pathOf('dispatch')]: s.repository.read(pathOf('dispatch')) ?? '' };

  await s.claim(TOMAS);
  s.repository.merge();
  await s.wait(1);
  expect(where()).toEqual([[0, ['prod']]]);
  await s.deploy('prod');
  s.repository.commit(whileFrozen);
  await s.wait(1);
  expect([s.state(), where()]).toEqual(['frozen', [[0, ['prod']]]]);
  await s.deploy('prod');
  expect(where()).toEqual([[1, []]]);
});

test('a freeze is not called live on the word of a commit whose roster cannot be read', async () => {
  const s = await proposed({ settings: { deployment: { environments: ['prod'] } } });
  s.repository.merge();
  await s.wait(1);
  s.repository.commit({ [ROSTER]: 'oauth: [' });
  await s.deploy('prod');
  s.repository.commit({ [ROSTER]: FROZEN });
  await s.wait(1);
  expect(s.status()).toMatchObject({
    rows: [{ deployed: [], notLiveIn: ['prod'] }],
    drift: [{ text: expect.stringContaining('no readable roster') }],
  });
});

test.for([
  [FROZEN, []],
  [roster(), ['prod']],
])(
  'where a deployed commit has an empty page, its roster says whether the freeze is still live',
  async ([deployed, notLiveIn]) => {
    const s = await proposed({ settings: { deployment: { environments: ['prod'] } } });
    s.repository.merge();
    await s.wait(1);
    await s.deploy('prod');
    const whole = s.repository.read(pathOf('dispatch')) ?? '';
    s.repository.commit({ [pathOf('dispatch')]: '', [ROSTER]: deployed });
    await s.deploy('prod');
    s.repository.commit({ [pathOf('dispatch')]: whole, [ROSTER]: FROZEN });
    await s.wait(1);
    expect(s.status().rows).toMatchObject([{ notLiveIn }]);
  },
);

test('a restore keeps its reason and its author as they were typed, and neither can pass for the other', async () => {
  const s = await proposed();
  s.repository.merge();
  const files = { [ROSTER]: FROZEN, [pathOf('dispatch')]: s.repository.read(pathOf('dispatch')) ?? '' };
  const said = { reason: '`POST /vans` fails. Asked for by: Mara.', by: 'L. Okafor (`on call`)' };
  const plan = planRestore(registerOf(files).register, 'dispatch', {
    date: '2027-04-01',
    until: START + 40 * DAY,
    ...said,
  });
  await s.wait(1);
  s.repository.commit(Object.fromEntries(plan.files.map(({ path, content }) => [path, content])));
  await s.wait(1);
  expect(s.run().view.reprieve).toMatchObject({ ...said, scopes: [{ principal: 'dispatch', scopes: ['vans:write'] }] });
});

test('a freeze is not live where the roster has its write back, whatever the change log says', async () => {
  const s = await proposed({ settings: { deployment: { environments: ['prod'] } } });
  const where = () => s.status().rows.map(({ state, deployed, notLiveIn }) => [state, deployed.length, notLiveIn]);
  s.repository.merge();
  await s.wait(1);
  await s.deploy('prod');
  s.repository.commit({ [ROSTER]: roster() });
  await s.deploy('prod');
  expect(where()).toEqual([['lapsed', 0, []]]);
  s.repository.commit({ [ROSTER]: FROZEN });
  await s.wait(1);
  expect(where()).toEqual([['frozen', 0, ['prod']]]);
});
