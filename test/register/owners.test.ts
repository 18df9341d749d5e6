import { expect, test } from 'vitest';
import { checkRegister } from '../../register/check/check.js';
import { staleBefore } from '../../register/check/stale-review.js';
import { clientLines } from '../../register/owners/client-lines.js';
import { candidatesOf, suggestionsOf } from '../../register/owners/suggest.js';
import { rosterOf } from '../../register/register.js';
import { page, pathOf, ROSTER } from '../support/sample.js';
import { registerOf } from './in-memory.js';

test.for([
  ['0 9 1 1,4,7,10 *', '2026-09-15'],
  ['0 9 1 */3 *', '2026-09-15'],
  ['0 9 1 JAN,jul *', '2026-03-15'],
  ['0 9 * * 1', '2027-01-15'],
  ['@yearly', '2025-03-15'],
  // Forms that Temporal takes, and croner refuses or reads otherwise.
  ['0 9 1 january,July *', '2026-03-15'],
  ['0 9 1 2/3 *', '2026-09-15'],
  ['0 9 1 */13 *', '2025-03-15'],
  ['0 9 1 1,7 * 2027', '2026-03-15'],
  ['0 0 9 1 1,7 * *', '2026-03-15'],
  ['CRON_TZ=Asia/Tokyo 0 9 1 1,7 * # twice a year', '2026-03-15'],
  ['@every 36h', '2027-01-15'],
])('under %s, a review before %s is stale', ([cron, day]) => expect(staleBefore(cron, '2027-03-15')).toBe(day));

test('check warns of a stale review at its line', () => {
  const text = page().replace('* **Depot', '* **Last reviewed:** 2026-09-15\n* **Depot');
  const { register, config } = registerOf({ [pathOf('dispatch')]: text });
  const on = (day: string) => checkRegister(register, config, day).filter(({ code }) => code === 'stale-review');
  expect(on('2027-03-15')).toEqual([]);
  expect(on('2027-03-16')).toMatchObject([{ severity: 'warning', page: 'dispatch', line: 5 }]);
});

test.for([1, 500])(
  "a client's lines stop before the next one's comment and the next key (ids of %i letters)",
  (size) => {
    const id = 'a'.repeat(size);
    for (const clients of [
      `  - id: ${id}\n    scopes: [a]\n\n  # Billing\n  - id: b\n    scopes: [a]\n`,
      `    ${id}:\n      scopes: [a]\n\n    # Billing\n    b:\n      scopes: [a]\n`,
    ]) {
      const { register } = registerOf({ [ROSTER]: `oauth:\n  clients:\n${clients}  other:\n      deep: 1\n` });
      expect(clientLines(register.files.rosters[0], rosterOf(register).clients)).toEqual([
        { id, from: 3, to: 4 },
        { id: 'b', from: 7, to: 8 },
      ]);
    }
  },
);

test('three are suggested at most, a sweep of many clients is no evidence, and a move counts for its pages only', () => {
  const { register } = registerOf({
    [ROSTER]: `oauth:\n  clients:\n${['dispatch', 'b', 'c', 'd'].map((id) => `    - id: ${id}\n`).join('')}`,
  });
  const commit = (name: string, index: number) => ({
    sha: `${name}${index}`,
    author: { name, email: `${name}@example.com` },
    day: `2026-01-0${index + 1}`,
    byLapse: false,
    isFirst: false,
  });
  const candidates = candidatesOf(register, {
    pages: new Map([[pathOf('dispatch'), ['ann', 'ann', 'bo', 'cy', 'di'].map(commit)]]),
    rosters: new Map([[ROSTER, { blame: [{ from: 1, to: 6, commit: commit('squad', 8) }], edits: [] }]]),
    notes: [],
  });
  const afterMove = (from: string) =>
    suggestionsOf(candidates, [{ person: { email: 'di@example.com' }, pages: [from] }])
      .get('dispatch')
      ?.map(({ name }) => name);
  expect(afterMove('billing')).toEqual(['ann', 'di', 'cy']);
  expect(afterMove('dispatch')).toEqual(['ann', 'cy', 'bo']);
});
