import { expect, test } from 'vitest';
import { VIEW_BYTES } from '../../activities/status.js';
import { bytesOf, cutToFit } from '../../config/size.js';
import { TIMELINE_BYTES } from '../../wording/timeline.js';
import { LEAVER } from '../support/sample.js';
import { simulation } from './simulation.js';

test.each([
  [1, 'a'],
  [50, '語'.repeat(2000)],
  [2000, 'a'],
  [200, '\u0001😀'.repeat(300)],
])('a view with %i of everything fits the memo, and keeps its state and its deadline', async (count, text) => {
  const s = simulation();
  await s.notice(LEAVER);
  const many = <Item>(make: (at: number) => Item) => Array.from({ length: count }, (_, at) => make(at));
  const rows = many((at) => ({ principal: `client-${at}`, scopes: [text, 'vans:write'] }));
  const people = many((at) => ({ name: text, email: `${at}@example.com` }));
  const { view } = s.run();
  const leavers = people.map((person) => ({ ...view.leavers[0], person, source: text }));
  const whole = { ...view, atStake: rows, surviving: rows, leavers, byHand: { by: text, reason: text, people } };

  const cut = cutToFit(whole, VIEW_BYTES);
  expect(bytesOf(cut)).toBeLessThanOrEqual(VIEW_BYTES);
  expect(cut).toMatchObject({ page: 'dispatch', state: 'counting', clock: { deadline: view.clock?.deadline } });
  expect(cut === whole).toBe(count === 1);
});

test('a long timeline is cut in the memo, routine events first, and the clock loses nothing by it', async () => {
  const s = simulation();
  await s.notice(LEAVER);
  for (let count = 0; count < 60; count += 1)
    await s.act({ type: 'extend', duration: 1, reason: 'no', by: 'x'.repeat(500) });
  expect(bytesOf(s.run().timeline)).toBeLessThanOrEqual(TIMELINE_BYTES);
  expect([s.run().timeline[0].type, s.run().timeline.at(-1)?.type, s.deadlineDay()]).toEqual([
    'departure',
    'refused',
    30,
  ]);
});
