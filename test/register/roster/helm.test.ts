import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { describe, expect, test } from 'vitest';
import { checkRegister } from '../../../register/check/check.js';
import { unifiedDiff } from '../../../register/plans/diff.js';
import { freezeEffectOf } from '../../../register/plans/effect.js';
import { rosterOf } from '../../../register/register.js';
import { preloadRoster } from '../../../register/roster/parts.js';
import { ROSTER } from '../../support/sample.js';
import { registerOf } from '../in-memory.js';

const BOTH = '[vans:read, vans:write]';
const later = (clients: string) => `---\noauth:\n  clients: ${clients}\n`;
const others = (count: number) =>
  Array.from({ length: count }, (_, index) => `    other-${index}:\n      scopes: ${BOTH}\n`).join('');

/** The client's own lines start at line 6. */
const rosterWith = (own: string[], count = 0, tail = '') =>
  `a: &a {scopes: ${BOTH}}\nb: &b {scopes: [trips:read, trips:write]}\noauth:\n  clients:\n    dispatch:\n` +
  `${own.map((line) => `      ${line}\n`).join('')}${others(count)}${tail}`;

describe.each([0, 30])('beside %i other clients', (count) => {
  test.each([
    ['the last of two merge keys', ['<<: *a', '<<: *b'], ['<<: *a', '<<: *b', 'scopes: ["trips:read"]']],
    ['the first of a merged list', ['<<: [*a, *b]'], ['<<: [*a, *b]', 'scopes: ["vans:read"]']],
    ['an under-indented list', ['scopes: [\nvans:read, # kept\nvans:write\n]'], ['scopes: [\nvans:read, # kept\n]']],
    ['an under-indented string', ['scopes: "vans:write\nvans:read"'], ['scopes: "vans:read"']],
  ])('%s is edited', (_, own, wanted) => {
    const { after, flags } = registerOf({ [ROSTER]: rosterWith(own, count) }).freeze();
    expect(after.texts[ROSTER]?.replaceAll('"', '')).toBe(rosterWith(wanted, count).replaceAll('"', ''));
    expect(flags).toEqual([]);
  });

  test.each([
    'server:\n  args: [\n  "a",\n  "b"\n  ]\n  motd: "two\n  lines"\n',
    later(`{billing: {scopes: ${BOTH}}}`),
    later('{dispatch: {audience: depot}}'),
    later('{dispatch: {scopes: [vans:read]}}'),
  ])('%j keeps its bytes, with no flag', (tail) => {
    const { after, flags } = registerOf({ [ROSTER]: rosterWith([`scopes: ${BOTH}`], count, tail) }).freeze();
    expect([after.texts[ROSTER], flags]).toEqual([rosterWith(['scopes: [vans:read]'], count, tail), []]);
  });

  test.each([
    ['merge key', ['scopes: [vans:read]', '<<: *a'], '', 6],
    ['later YAML document', ['scopes: [vans:read]'], later(`{dispatch: {scopes: ${BOTH}}}`), 9 + 2 * count],
    ['another id', [`scopes: ${BOTH}`], later('{dispatch: {id: gates}}'), 6],
  ])('the plan, the reminders and check all name the %s and its line', (cause, own, tail, line) => {
    const text = rosterWith(own, count, tail);
    const { register, config, freeze } = registerOf({ [ROSTER]: text });
    const { after, flags, surviving } = freeze();
    expect(after.texts[ROSTER]).toBe(text);
    expect(flags).toMatchObject([
      { reason: 'cannot-edit', detail: expect.stringMatching(`^${ROSTER}:${line}: .*${cause}`) },
    ]);
    expect(surviving).toEqual([{ principal: 'dispatch', scopes: ['vans:write'] }]);
    expect(freezeEffectOf(register, 'dispatch')).toMatchObject({ flags, surviving, removed: [] });
    const findings = checkRegister(register, config).filter(({ code }) => code === 'cannot-edit');
    expect(findings).toMatchObject([{ page: 'dispatch', file: ROSTER, line }]);
  });
});

test.each([
  ['vans:write 12', '"12"'],
  ['1e3, vans:write', '"1e3"'],
  ['vans:write on', '"on"'],
  ['vans:write null', '"null"'],
  ['vans:write * vans:read', '"* vans:read"'],
  ['vans:write vans:* 12', 'vans:* 12'],
  ["'vans:write 12'", "'12'"],
])('what is left of the string %s is still a string', (scopes, left) => {
  const { after } = registerOf({ [ROSTER]: rosterWith([`scopes: ${scopes}`]) }).freeze();
  expect(after.texts[ROSTER]).toBe(rosterWith([`scopes: ${left}`]));
});

test('a large roster is read on a thread, and so is a fault in it', async () => {
  const preloaded = async (tail: string) => {
    const sample = registerOf({ [ROSTER]: rosterWith([`scopes: ${BOTH}`], 11_000, tail) });
    await preloadRoster(sample.register.files.rosters, sample.config.roster[0]);
    return sample;
  };
  expect((await preloaded('')).freeze().after.texts[ROSTER]).toBe(rosterWith(['scopes: [vans:read]'], 11_000));
  const { register } = await preloaded('x: *missing\n');
  expect(() => rosterOf(register)).toThrow(`${ROSTER}:22007: The file is not valid YAML.`);
});

test.each([0, 3])('a diff with %i lines of context is that of the whole file', (context) => {
  const before = others(20);
  const options = { context, headerOptions: FILE_HEADERS_ONLY };
  for (const content of [`# top\n${before}`, before.replace('other-9', 'nine'), before.trimEnd(), `${before}end\n`]) {
    const whole = createTwoFilesPatch('a/x', 'b/x', before, content, undefined, undefined, options);
    expect(unifiedDiff([{ path: 'x', before, content }], context)).toBe(whole);
  }
});

const listOfClients = (tail: string) =>
  `oauth:\n  clients:\n    - id: billing\n${tail}    - id: dispatch\n      scopes: ${BOTH}\n`;

test.for(['        -\n', '        - # later\n\n', '        - a:read\r\n        -\r\n'])(
  'a list that ends in %j is named, and hides no client',
  (items) => {
    const { freeze } = registerOf({ [ROSTER]: listOfClients(`      scopes:\n${items}`) });
    expect(freeze).toThrow(new RegExp(`:${items.includes('a:read') ? 6 : 5}\\b.*ends in an item with no value`));
  },
);

test.for([
  '      note: |\n        - todo\n        -\n',
  '      uris:\n        -\n        - a\n',
  '      uris:\n        - null\n',
])('%j does not stand in the way of a freeze', (tail) => {
  const { after, flags } = registerOf({ [ROSTER]: listOfClients(tail) }).freeze();
  expect([after.texts[ROSTER], flags]).toEqual([listOfClients(tail).replace(BOTH, '[vans:read]'), []]);
});

test('a client that stands deep in long lists, with entries after it in each, is frozen', () => {
  const notes = `notes: ${'x'.repeat(400)}`;
  const text = `groups:
- jobs:
  - clients:
      dispatch:
        scopes: ${BOTH}
    ${notes}
  - name: later
- name: later
`;
  const { after, flags } = registerOf(
    { [ROSTER]: text },
    { roster: { files: [ROSTER], clients: 'groups.0.jobs.0.clients' } },
  ).freeze();
  expect([after.texts[ROSTER], flags]).toEqual([text.replace(BOTH, '[vans:read]'), []]);
});
