/** A leaver who has several addresses, or a namesake who is still here. */
import { expect, test } from 'vitest';
import { simulation } from './simulation.js';

const RENAMED = { email: 'mara.berg@example.com', aliases: ['mara@example.com', 'ml@example.com'] };

async function counting(person: object, owner = 'mara@example.com, Routing') {
  const s = simulation({ owner });
  await s.notice(person);
  await s.wait(5);
  expect(s.state()).toBe('counting');
  return s;
}

test.each(['mara.berg@example.com', 'ml@example.com'])("an edit to the leaver's %s keeps the clock", async (email) => {
  const s = await counting(RENAMED);
  await s.notice({ email: 'mara@example.com' });
  s.edit({ owner: `${email}, Routing` });
  await s.wait(1);
  expect([s.state(), s.deadlineDay()]).toEqual(['counting', 30]);
  expect(await s.claim(email)).toMatchObject({ result: 'refused' });
});

test("a cancel may give the notice's address where the page gives another", async () => {
  const s = await counting(RENAMED);
  await s.cancel(undefined, { email: RENAMED.email });
  await s.wait(1);
  expect(s.state()).toBe('cancelled');
});

const CLOSED = { name: 'Mara Holm', email: 'ext@example.com', hasNamesake: true };

test("a leaver's namesake may claim", async () => {
  const s = await counting(CLOSED, 'ext@example.com, Routing');
  expect(await s.claim('Mara Holm (@mholm)')).toMatchObject({ result: 'accepted' });
});

test('a page that is edited to the shared name alone keeps its clock, and is not frozen', async () => {
  const s = await counting(CLOSED, 'ext@example.com, Routing');
  s.edit({ owner: 'Mara Holm, Routing' });
  await s.wait(30);
  expect([s.deadlineDay(), s.repository.open()]).toEqual([30, []]);
});
