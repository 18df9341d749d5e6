import { expect, test } from 'vitest';
import { checkRegister } from '../../../register/check/check.js';
import { PAGES, page, pathOf, ROSTER, roster, YUNA } from '../../support/sample.js';
import { registerOf, type Texts } from '../in-memory.js';

const own = (principals: string) => registerOf({ [pathOf('dispatch')]: page({ principals }) });
const other = (principals: string) => page({ owner: `${YUNA}, Billing`, principals });
const codes = ({ register, config }: ReturnType<typeof registerOf>) =>
  checkRegister(register, config).map(({ code }) => code);
const REMOVED = [{ principal: 'dispatch', scopes: ['vans:write'] }];
const BILLING = pathOf('billing');

test.each([
  'one:\n\n  | Client | Use |\n  | - | - |\n  | `dispatch` | billing |',
  '\n\n| Team | Client |\n| - | - |\n| billing | dispatch |',
  'one client.\n\n  It is `dispatch`, and not billing.',
  '\n* `dispatch`\n* Tests call `billing`',
  '`dispatch`\n* `billing` is not ours',
  '~~`billing`~~ <del>`billing`</del> dispatch',
])('the field %j lists dispatch alone', (principals) => {
  expect(own(principals).freeze()).toMatchObject({ removed: REMOVED, flags: [] });
});

test.each(['the dispatch client', 'TBD', '', '~~`dispatch`~~', '`vans:write`'])(
  'the field %j is unreadable',
  (text) => {
    const { removed, flags, surviving, entry, after } = own(text).freeze();
    expect([removed, flags.map(({ reason, principal }) => [reason, principal])]).toEqual([
      [],
      [['unreadable-principals', undefined]],
    ]);
    expect(entry).toContain('partial: the page does not say which clients are its own');
    expect(after.register.pages.get('dispatch')?.standingFreeze?.surviving).toEqual(surviving);
    expect(codes(after)).toEqual(expect.arrayContaining(['no-principal', 'unlisted-client']));
  },
);

test('live writes are reported once an unreadable field is put right after its lapse', () => {
  const frozen = own('TBD').freeze().after.texts[pathOf('dispatch')] ?? '';
  expect(codes(registerOf({ [pathOf('dispatch')]: frozen.replace('TBD', '`dispatch`') }))).toContain(
    'unassigned-with-writes',
  );
});

test.each<[string, Texts]>([
  ['plain words', { [BILLING]: other('`billing`, and at night Dispatch.') }],
  ['a second paragraph', { [BILLING]: other('`billing`\n\n  Also dispatch.') }],
  ['none of its own', { [BILLING]: other('none of its own; it uses dispatch') }],
  ['a second label', { [BILLING]: other('`billing`\n\n**Principal:** dispatch') }],
  ['a heading', { [BILLING]: other('`billing`\n\n## Principals\n\n### Night\n\ndispatch') }],
  ['an unclosed fence', { [BILLING]: `\`\`\`\n${other('`dispatch`')}` }],
  ['an unclosed comment', { [BILLING]: `<!--\n${other('`dispatch`')}` }],
  ['an unreadable field', { [BILLING]: other('see above').replace('Vans', 'dispatch') }],
  ['a misspelt label', { [BILLING]: other('`dispatch`').replace('Principal', 'Principle') }],
  ['another label', { [BILLING]: other('`dispatch`').replace('Principal', 'OAuth client') }],
  ['no Kind', { [BILLING]: 'Principal: dispatch' }],
  ['a subfolder', { [`${PAGES}/a/b/dispatch.md`]: other('`dispatch`') }],
  ["a page that has become a subfolder's index", { [`${PAGES}/a/index.md`]: other('`dispatch`') }],
  ['a huge file', { [BILLING]: 'words '.repeat(200_000) + other('`dispatch`') }],
])('a client is shared through %s', (_name, files) => {
  expect(registerOf(files).freeze()).toMatchObject({ removed: [], flags: [{ reason: 'shared-principal' }] });
});

test.each<[string, Texts]>([
  ['longer names', { [BILLING]: other('`billing`, `dispatch-ui`, `old_dispatch`, `dispatch:read`') }],
  ['prose outside the field', { [BILLING]: other('`billing`').replace('Vans', '`dispatch`') }],
  ['the index', { [`${PAGES}/index.md`]: other('`dispatch`') }],
  ["a subfolder's index", { [`${PAGES}/a/index.md`]: '# Vans\n\nPrincipal: `dispatch`\n' }],
  ["a subfolder's template", { [`${PAGES}/a/template.md`]: other('`dispatch`') }],
  ['an exempt page without the label', { [BILLING]: page({ kind: 'Custody' }).replace('Principal', 'See') }],
  ['a file without the label', { [pathOf('notes')]: 'About `dispatch`.' }],
])('a client is not shared through %s', (_name, files) => {
  expect(registerOf(files).freeze().removed).toEqual(REMOVED);
});

test('check reports files that look like pages', () => {
  const found = codes(
    registerOf({ [`${PAGES}/a/x.md`]: other('none'), [pathOf('y')]: 'Principal: none', [pathOf('z')]: 'Hi' }),
  );
  expect(found.filter((code) => code === 'not-a-page')).toHaveLength(2);
});

test('a frozen sharer is passed over only while it names nobody', () => {
  const { after } = registerOf({ [BILLING]: other('`dispatch`') }).freeze('billing');
  expect(after.freeze().removed).toEqual(REMOVED);
  const edited = after.texts[BILLING]?.replace('unassigned', YUNA) ?? '';
  expect(registerOf({ [BILLING]: edited }).freeze().removed).toEqual([]);
});

test.each([
  [roster({ dispatch: '[locks:write]' }), [{ principal: 'dispatch', scopes: ['locks:write'] }]],
  ['a: [dispatch\n}', [{ principal: 'dispatch', scopes: [] }]],
  ['a: [other\n}', []],
  ['name: dispatch', []],
])('beside the roster, %j leaves %j', (text, surviving) => {
  const files = registerOf({ [ROSTER.replace('.yaml', '-eu.yaml')]: text });
  expect(files.freeze()).toMatchObject({
    removed: REMOVED,
    surviving,
    flags: surviving.map(() => ({ reason: 'unlisted-overlay' })),
  });
  expect(codes(files).includes('unlisted-overlay')).toBe(surviving.length > 0);
});
