import { expect, test } from 'vitest';
import { MEMO_BYTES, memoOf } from '../../lifecycle/memo.js';
import { bytesOf } from '../../lifecycle/size.js';
import { statusOf } from '../../lifecycle/status.js';
import { LEAVER } from '../support/sample.js';
import { simulation } from './simulation.js';

test.each([
  [1, 'a'],
  [50, '語'.repeat(2000)],
  [2000, 'a'],
  [200, '\u0001😀'.repeat(300)],
])('a status with %i of everything fits the memo, and keeps what a run needs', async (count, text) => {
  const s = simulation();
  await s.notice(LEAVER);
  const status = statusOf(s.ledger().all(), s.now());
  const many = <Item>(make: (at: number) => Item) => Array.from({ length: count }, (_, at) => make(at));
  const rows = many((at) => ({ principal: `client-${at}`, scopes: [text, 'vans:write'] }));
  const people = many((at) => ({ name: text, email: `${at}@example.com` }));
  status.timeline = many((at) => ({ at, type: 'extended', text, by: text }));
  status.receipts = many((at) => ({ id: `r${at}`, result: 'accepted', message: text }));
  status.held = many((at) => `h${at}`);
  Object.assign(status.facts?.stakes ?? {}, { removed: rows, kept: rows, surviving: rows });
  Object.assign(status.facts?.owner ?? {}, { people, text });
  Object.assign(status.lapse ?? {}, {
    departures: people.map((person) => ({ person, source: text, receivedAt: 1, leftAt: 1 })),
    threads: Object.fromEntries(people.map(({ email }) => [`person:${email}`, null])),
    byHand: { by: text, reason: text },
  });
  const whole = JSON.stringify(status);

  const memo = memoOf(status);
  expect(bytesOf(memo)).toBeLessThanOrEqual(MEMO_BYTES);
  expect(memo).toMatchObject({ state: 'counting', read: status.read, lapse: { clock: status.lapse?.clock } });
  expect([memo.receipts.at(-1)?.id, memo.timeline.at(-1)?.at]).toEqual([`r${count - 1}`, count - 1]);
  expect(JSON.stringify(status)).toBe(whole);
  expect(JSON.stringify(memo) === whole).toBe(count === 1);
});
