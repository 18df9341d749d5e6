import fc from 'fast-check';
import { expect, it } from 'vitest';
import { matchPerson } from '../../../register/person.js';
import { lookupIn } from '../../../register/person-lookup.js';
import { parsePeople } from '../../../services/hr-files/file.js';
import { leaversIn } from '../../../services/hr-files/leavers.js';

function sort(text: string) {
  const { leavers, skipped, problems } = leaversIn(parsePeople(Buffer.from(text), 'x', { columns: {} }), '2026-03-01');
  return { taken: leavers.map((row) => row.line), skipped, reported: problems.map((problem) => problem.line) };
}

it('takes only the departed from a full export', () => {
  const text = `email,status,last day
gone@acme.test,Terminated,2026-01-01
here@acme.test,Active,
rehired@acme.test,Terminated,2020-01-01
REHIRED@acme.test,Active,2020-01-01
resigning@acme.test,Active,2026-04-01
away@acme.test,On leave,
going@acme.test,Terminated,2026-04-01`;
  expect(sort(text)).toEqual({ taken: [2, 8], skipped: 5, reported: [6, 7] });
});

it.each(['Active,soon', 'Active,,,too many', '"Active,', 'On leave,'])(
  'holds a leaver whose other row is %s',
  (rest) => {
    const text = `email,status,last day\ndana@acme.test,Terminated,2020-01-01\ndana@acme.test,${rest}`;
    expect(sort(text)).toMatchObject({ taken: [], reported: [2, 3] });
  },
);

it('tells namesakes apart by email, and reports those it cannot', () => {
  expect(sort('name,email,status\nAl Wu,a@acme.test,Terminated\nAl Wu,b@acme.test,Active').taken).toEqual([2]);
  expect(sort('name,status\nAl Wu,Terminated\nAl Wu,Active')).toEqual({ taken: [], skipped: 2, reported: [2] });
});

it('takes a file without a status as a list of leavers, but for rows that leave the last day empty', () => {
  expect(sort('name\nAl Wu\nBo Li')).toEqual({ taken: [2, 3], skipped: 0, reported: [] });
  expect(sort('name,end date\nAl Wu,2026-01-01\nBo Li,')).toEqual({ taken: [2], skipped: 1, reported: [3] });
  expect(sort('name,end date\nAl Wu,\nBo Li,9999-12-31')).toEqual({ taken: [], skipped: 2, reported: [2, 3] });
});

it('sorts an export in which everybody has one name', () => {
  const rows = Array.from({ length: 20_000 }, (_, n) => `Al Wu,p${n}@acme.test,${n % 2 ? 'Active' : 'Inactive'}`);
  expect(sort(['name,email,status', ...rows].join('\n')).taken).toHaveLength(10_000);
});

it('finds by index exactly whom a comparison with every row finds', () => {
  const person = fc.record(
    {
      name: fc.constantFrom('Zoë Li', 'zoe li', 'Al Wu'),
      email: fc.constantFrom('a@acme.test', 'A@acme.test', 'al.wu@acme.test'),
      github: fc.constantFrom('al', 'AL', 'zoe'),
      aliases: fc.subarray(['a@acme.test', 'old@acme.test']),
      hasNamesake: fc.boolean(),
    },
    { requiredKeys: [] },
  );
  const property = fc.property(fc.array(person), person, (people, sought) => {
    const items = people.map((person, index) => ({ person, index }));
    const found = [...lookupIn(items)(sought)].map(({ item }) => item).sort((a, b) => a.index - b.index);
    expect(found).toEqual(items.filter((item) => matchPerson(sought, item.person)));
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
