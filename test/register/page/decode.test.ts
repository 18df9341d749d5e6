import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { checkRegister } from '../../../register/check/check.js';
import { isExempt, readPage } from '../../../register/page/page.js';
import { setLastReviewed } from '../../../register/page/reviewed.js';
import { BILLING, FROZEN, page, pathOf, ROSTER, roster } from '../../support/sample.js';
import { registerOf } from '../in-memory.js';

const PATH = pathOf('dispatch');
const read = (text: string) => readPage(PATH, text);
const MARA = { name: 'Mara Lindqvist', email: 'mara@example.com' };

test.each([
  ['Mara Lindqvist \\<mara@example.com>, Routing', [MARA]],
  ['Mara Lindqvist \\<mara\\@example.com\\>, Routing', [MARA]],
  ['Mara Lindqvist &lt;mara&#64;example.com&gt;, Routing', [MARA]],
  ['Mara Lindqvist \\<[mara@example.com](mailto:mara@example.com)>, Routing', [MARA]],
  ['Mara&nbsp;Lindqvist \\[mara@example.com], Routing', [MARA]],
  ['Mara Lindqvist \\(mara@example\\.com\\) \\| Routing', [MARA]],
  ['Mara \u202eLindqvist (mara@example.com)&#44; Routing&#x20;', [MARA]],
  ['Zo&euml; O&#39;Neil &amp; Mara Lindqvist (mara@example.com), Routing', [{ name: "Zoë O'Neil" }, MARA]],
  ['mara\\_l@example.com \\& \\@tbrandt, Routing', [{ email: 'mara_l@example.com' }, { github: 'tbrandt' }]],
])('the owner %s is read as it renders', (owner, people) => {
  const { entry, after } = registerOf({ [PATH]: page({ owner }) }).freeze();
  const { owner: found } = read(page({ owner })) ?? {};
  expect([found?.people, found?.team]).toEqual([people, 'Routing']);
  expect(entry).not.toMatch(/[\\&<\u202e]/);
  expect(after.register.pages.get('dispatch')?.owner.text).toBe('unassigned, Routing');
});

test('a page reads and freezes the same, whichever of its letters and spaces an editor writes as references', () => {
  const clean = page({ principals: 'dispatch' });
  const places = [...clean.matchAll(/(?<=[a-z:]) |[a-z@:.,()]|\d/gi)].map(({ index }) => index);
  const facts = (text: string) => {
    const { kind, version, owner, listed, problems, log, whatBreaks } = read(text) ?? {};
    return { kind, version, owner, listed, problems, log, whatBreaks };
  };
  const expected = registerOf({ [PATH]: clean }).freeze().after.texts[PATH];
  const property = fc.property(fc.subarray(places), (chosen) => {
    const saved = [...clean].map((it, at) => (chosen.includes(at) ? `&#${it.charCodeAt(0)};` : it)).join('');
    expect(facts(saved)).toEqual(facts(clean));
    const { texts } = registerOf({ [PATH]: saved }).freeze().after;
    expect([facts(texts[PATH]), texts[ROSTER]]).toEqual([facts(expected), FROZEN]);
    const edited = texts[PATH].split('\n');
    expect(saved.split('\n').filter((line) => !edited.includes(line))).toHaveLength(2);
  });
  fc.assert(property, { seed: 18, numRuns: 100 });
});

test('an edit leaves a label bold, and the references around it as they were', () => {
  const saved = page().replace(
    '**Version:** 1',
    '**Version:&#x20;**&#x31;\n* **Last&#x20;reviewed:** 2026\\-01\\-05&#x20;',
  );
  const frozen = registerOf({ [PATH]: saved }).freeze().after.texts[PATH];
  expect(frozen).toContain('**Version:&#x20;** 2\n');
  expect(JSON.stringify(fromMarkdown(frozen))).not.toContain('**');
  expect(setLastReviewed(read(saved), '2027-01-02').content).toBe(saved.replace('2026\\-01\\-05', '2027-01-02'));
});

test('a freeze entry that an editor has saved again is still restored', () => {
  const { texts } = registerOf().freeze().after;
  const saved = texts[PATH]
    .replace('v2: counterpart', 'v2\\:&#x20;counterpart')
    .replace('(`vans:write`)', '\\(`vans:write`\\)');
  expect(registerOf({ ...texts, [PATH]: saved }).claim().after.texts[ROSTER]).toBe(roster());
});

test.each([
  BILLING.replace('`billing`', 'disp&#97;tch'),
  BILLING.replace('**Principal:** `billing`', '**Princip&#97;l:&#x20;**`dispatch`'),
  BILLING.replaceAll('**', '\\*\\*').replace('`billing`', '`dispatch`'),
])('another page shares a client however that is saved: %#', (other) => {
  expect(registerOf({ [pathOf('billing')]: other }).freeze()).toMatchObject({ removed: [] });
});

test.each(['&nbsp;&nbsp;', '&#x20; ', '&emsp;', '&nbsp;\n\n&#32;&#32;'])(
  'a paragraph that opens with %j is no part of the field above it',
  (spaces) => {
    const { listed } = read(page({ principals: `\`dispatch\`\n\n${spaces}\`billing\`\n` })) ?? {};
    expect(listed).toMatchObject([{ name: 'dispatch' }]);
  },
);

test('a reference in a code span, or one that is itself escaped, is text', () => {
  const { listed, owner } = read(page({ principals: '`a&#97;`', owner: 'unassigned, R&amp;amp;D' })) ?? {};
  expect([listed, owner?.team]).toMatchObject([[{ name: 'a&#97;' }], expect.stringContaining('R&amp')]);
});

test.each([
  'Observation | Actuation | Projection | Dependency | Custody',
  'Observation \\| Actuation \\| …',
  '&lt;Observation / Actuation&gt;',
  '`Custody`, `Projection` or `Actuation`',
  'Observation (it feeds us) or Actuation (it commands us)',
  'Observation; Actuation; Projection',
  '~~Observation~~ Actuation',
  'Actuation | Projection',
  '[ ] Observation [x] Actuation',
  'Observation: reads | Actuation: writes',
  'Observation — reads only / Actuation — writes',
])('the kind %s is an error, and the page still shares its clients', (kind) => {
  const { register, config, freeze } = registerOf({ [pathOf('billing')]: page({ kind }) });
  expect(checkRegister(register, config)[0]).toMatchObject({ severity: 'error', code: 'unreadable-kind', line: 3 });
  expect(isExempt(read(page({ kind })))).toBe(false);
  expect(freeze().removed).toEqual([]);
});

test.each([
  'Actuation (was Observation)',
  'Actuation. Observation until May',
  'Actuation, not Projection',
  'Actuation, dependency on LDAP',
])('the kind %s is its first word', (kind) =>
  expect(read(page({ kind }))).toMatchObject({ kind: 'Actuation', problems: [] }),
);
