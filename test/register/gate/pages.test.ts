import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CHECK_CODES } from '../../../config/check-rules.js';
import { packageFile } from '../../../config/package.js';
import { BILLING, MARA, page, pathOf, ROSTER, RULES, roster, TOMAS, YUNA } from '../../support/sample.js';
import { type Edits, registerOf } from '../in-memory.js';
import { bumped, findingsOf, verdict } from './judge.js';

const DISPATCH = pathOf('dispatch');
const start = registerOf();
const MORE = roster({ dispatch: '[vans:read, vans:write, locks:write]' });
const SONAR = `${roster()}    - id: sonar\n      scopes: [vans:read]\n`;
const reachable = (fields = {}) => page({ owner: `${TOMAS}, Yard (#yard)`, principals: '`sonar`', ...fields });

test.each<[string, Edits, string[]]>([
  ['a scope gained', { [ROSTER]: MORE }, ['error page-not-updated dispatch']],
  ['a scope lost', { [ROSTER]: roster({ billing: '[trips:write]' }) }, ['error page-not-updated billing']],
  ['a scope with its version and entry', { [ROSTER]: MORE, [DISPATCH]: bumped(page()) }, []],
  [
    'a scope with prose alone',
    { [ROSTER]: MORE, [DISPATCH]: `${page()}\nLocks.` },
    ['error page-not-updated dispatch'],
  ],
  ['a version with no entry', { [DISPATCH]: page().replace('** 1', '** 2') }, ['error entry-missing dispatch']],
  [
    'an entry for another version',
    { [DISPATCH]: bumped(page()).replace('v2', 'v1') },
    ['error entry-missing dispatch'],
  ],
  ['an entry that gives no version', { [DISPATCH]: bumped(page()).replace(' v2', '') }, []],
  [
    'an entry and no version',
    { [ROSTER]: MORE, [DISPATCH]: `${page()}* 2027-04-05 v2: locks.\n` },
    ['error page-not-updated dispatch'],
  ],
  ['a kind that still lapses', { [DISPATCH]: page({ kind: 'Projection' }) }, ['error version-not-bumped dispatch']],
  ['an exempt kind', { [DISPATCH]: bumped(page({ kind: 'Custody' })) }, ['warning kind-now-exempt dispatch']],
  [
    'an owner, prose and a review',
    { [DISPATCH]: page({ owner: `${TOMAS}, Routing\n* **Last reviewed:** 2027-04-01` }) },
    [],
  ],
  ['a note in the Principal field', { [DISPATCH]: page({ principals: '`dispatch` (holds `vans:write`)' }) }, []],
  [
    'a principal dropped',
    { [DISPATCH]: page({ principals: 'none' }) },
    ['error client-without-page', 'error version-not-bumped dispatch'],
  ],
  ['a page deleted', { [DISPATCH]: null }, ['error client-without-page']],
  ['a page emptied', { [DISPATCH]: '' }, ['error client-without-page', 'warning not-a-page']],
  [
    'a page deleted with its client',
    { [DISPATCH]: null, [ROSTER]: roster().replace(/ {4}- id: dispatch.*?\]\n/s, '') },
    [],
  ],
  ['a new reader with no page', { [ROSTER]: SONAR }, ['error client-without-page']],
  ['a new reader with its page', { [ROSTER]: SONAR, [pathOf('sonar')]: reachable() }, []],
  [
    'a new page with no entry',
    { [ROSTER]: SONAR, [pathOf('sonar')]: reachable().replace(/\* 2026.*/, '') },
    ['error entry-missing sonar'],
  ],
  [
    'a renamed page whose client gains',
    { [ROSTER]: MORE, [DISPATCH]: null, [pathOf('routing')]: page() },
    ['error page-not-updated routing'],
  ],
  ['an owner that cannot be read', { [DISPATCH]: page({ owner: 'TBD' }) }, ['error unreadable-owner dispatch']],
  ['a broken roster', { [ROSTER]: 'oauth: [' }, ['error unreadable-roster']],
])('%s', (_, edits, expected) => {
  expect(verdict(start, start.edited(edits))).toEqual(expected);
});

test('each page of a shared client needs its version', () => {
  const shared = registerOf({ [pathOf('billing')]: BILLING.replace('`billing`', '`billing`, `dispatch`') });
  expect(verdict(shared, shared.edited({ [ROSTER]: MORE, [DISPATCH]: bumped(page()) }))).toEqual([
    'error page-not-updated billing',
  ]);
});

test('a writer that moves to an exempt page is warned of', () => {
  const before = registerOf({ [pathOf('yard')]: page({ kind: 'Custody', principals: 'none' }) });
  const after = before.edited({ [DISPATCH]: null, [pathOf('yard')]: bumped(page({ kind: 'Custody' })) });
  expect(verdict(before, after)).toEqual(['warning kind-now-exempt yard']);
});

test('a page that is renamed with its client is the same page, and needs a version', () => {
  const after = start.edited({
    [DISPATCH]: null,
    [pathOf('planner')]: page({ principals: '`planner`' }),
    [ROSTER]: roster().replace('dispatch', 'planner'),
  });
  expect(verdict(start, after)).toEqual(['error page-not-updated planner', 'error version-not-bumped planner']);
});

test('a protected client needs no page, until it loses its protection', () => {
  const guarded = { roster: { ...RULES.roster, protected: ['sonar'] } };
  expect(verdict(start, registerOf({ [ROSTER]: SONAR }, guarded))).toEqual([]);
  expect(verdict(registerOf({ [ROSTER]: SONAR }, guarded), registerOf({ [ROSTER]: SONAR }))).toEqual([
    'error client-without-page',
  ]);
});

test.each([
  ['as it is', page()],
  ['with its version in code', page().replace('** 1', '** `1` (draft)')],
  ['with no log', page().replace(/\n## Change log.*/s, '')],
  ['with dashes and CRLF', page().replace(/^\* /gm, '- ').replaceAll('\n', '\r\n')],
])('writing what the remedy says mends a page %s', (_, text) => {
  const before = registerOf({ [DISPATCH]: text });
  const [finding] = findingsOf(before, before.edited({ [ROSTER]: MORE }));
  const [version, ...added] = finding?.remedy.match(/(?<=^ {2}).*/gm) ?? [];
  expect(added.at(-1)).toBe(`${text.includes('\r') ? '-' : '*'} 2027-04-05 v2: \`dispatch\` gains \`locks:write\`.`);
  expect(finding).toMatchObject({ file: DISPATCH, line: 4, cause: { file: ROSTER, line: 3 } });
  const mended =
    text
      .split('\n')
      .with(3, version ?? '')
      .join('\n') + added.join('\n');
  expect(verdict(before, before.edited({ [ROSTER]: MORE, [DISPATCH]: mended }))).toEqual([]);
});

describe('old debt', () => {
  const DEBT = `${roster({ dispatch: '[vans:read, vans:write, admin]' })}    - id: stray\n      scopes: [a:write, b:write]\n`;
  const ghost = page({ owner: 'unassigned, Routing', principals: '`dispatch`, `ghost`' });
  const indebted = registerOf({ [ROSTER]: DEBT, [DISPATCH]: ghost, [pathOf('billing')]: BILLING.replace(YUNA, 'TBD') });

  test.each<[string, Edits]>([
    ['lines that move', { [ROSTER]: `# Clients\n\n${DEBT}`, [DISPATCH]: `Intro.\n\n${ghost}` }],
    ['a renamed page', { [DISPATCH]: null, [pathOf('routing')]: ghost }],
    ['debt that shrinks', { [ROSTER]: DEBT.replace('a:write, ', '') }],
  ])('is not reported for %s', (_, edits) => {
    expect(verdict(indebted, indebted.edited(edits))).toEqual([]);
  });

  test('is reported when it grows', () => {
    expect(verdict(indebted, indebted.edited({ [ROSTER]: DEBT.replace('a:write', 'c:write') }))).toEqual([
      'warning unlisted-client',
    ]);
  });

  test('does not fall on whoever mends a broken roster, nor on a change that leaves the roster alone', () => {
    const broken = indebted.edited({ [ROSTER]: 'oauth: [' });
    expect(verdict(broken, indebted)).toEqual(['note not-compared']);
    expect(verdict(broken, broken.edited({ [DISPATCH]: `${ghost}\nMore.` }))).toEqual([]);
    expect(verdict(broken, broken.edited({ [ROSTER]: 'oauth: [more' }))).toEqual(['error unreadable-roster']);
  });
});

describe('a frozen page', () => {
  const frozen = start.freeze().after;
  const text = frozen.texts[DISPATCH] ?? '';
  const gaining = (edits: Edits, scopes = '[vans:read, locks:write]') =>
    verdict(frozen, frozen.edited({ [ROSTER]: roster({ dispatch: scopes }), ...edits })).filter((it) =>
      it.includes('frozen'),
    );
  const owned = (who: string) => bumped(text.replace('unassigned', who));
  const REFUSED = ['error frozen-gains-write dispatch'];

  test.each<[string, Edits, string[]]>([
    ['with a new version alone', { [DISPATCH]: bumped(text) }, REFUSED],
    ['under a team', { [DISPATCH]: owned('Routing team') }, REFUSED],
    ['under somebody in doubt', { [DISPATCH]: owned('Tomas B.') }, REFUSED],
    ['under the leaver', { [DISPATCH]: owned(MARA) }, REFUSED],
    ['by becoming exempt', { [DISPATCH]: bumped(text.replace('Actuation', 'Custody')) }, REFUSED],
    ['by a new name', { [DISPATCH]: null, [pathOf('routing')]: bumped(text) }, ['error frozen-gains-write routing']],
    [
      'by a fresh page that names nobody',
      { [DISPATCH]: null, [pathOf('routing')]: page({ owner: 'unassigned, Routing' }) },
      REFUSED,
    ],
    ['by a fresh page that names the leaver', { [DISPATCH]: null, [pathOf('routing')]: page() }, REFUSED],
    ['by a fresh page that names a successor', { [DISPATCH]: null, [pathOf('routing')]: page({ owner: TOMAS }) }, []],
    ['inside a revert that never took it', { [DISPATCH]: page() }, REFUSED],
    ['under the leaver, spelt another way', { [DISPATCH]: owned('mara k. lindqvist (@mlindqvist)') }, REFUSED],
    ["under the advice's own example", { [DISPATCH]: owned('Name (@handle, email)') }, REFUSED],
    ['under a successor', { [DISPATCH]: owned(TOMAS) }, []],
    ['with a claim typed by hand', { [DISPATCH]: bumped(text, 'counterpart ownership claimed by Tomas Brandt.') }, []],
  ])('gains a write %s', (_, edits, expected) => {
    expect(gaining(edits)).toEqual(expected);
  });

  test.each([
    ['Mara Lindqvist (mara@example.com)', '@mlindqvist', REFUSED],
    ['Mara Lindqvist (mara@example.com)', '@mara-lindqvist', REFUSED],
    ['Mara Lindqvist (@mara-l)', 'mara.lindqvist@example.com', REFUSED],
    ['@mlindqvist', 'Mara Lindqvist (mara@example.com)', REFUSED],
    [MARA, 'routing-oncall@example.com', REFUSED],
    ['Mara Lindqvist (mara@example.com)', '@tbrandt', []],
    ['@mlindqvist', TOMAS, []],
  ])('that %s left gains a write under %s', (leaver, named, expected) => {
    const before = start.edited({ [DISPATCH]: page({ owner: `${leaver}, Routing` }) }).freeze().after;
    const after = before.edited({
      [ROSTER]: roster({ dispatch: '[vans:read, locks:write]' }),
      [DISPATCH]: bumped((before.texts[DISPATCH] ?? '').replace('unassigned', named)),
    });
    expect(verdict(before, after).filter((it) => it.includes('frozen'))).toEqual(expected);
  });

  test('does not get its writes back by losing its entry', () => {
    expect(gaining({ [DISPATCH]: bumped(text.replace(/\* 2027.*\n/, '')) }, '[vans:read, vans:write]')).toEqual(
      REFUSED,
    );
  });

  test('is warned of a writer that moves onto it', () => {
    const listing = bumped(text.replace('** `dispatch`', '** `dispatch`, `billing`'));
    expect(verdict(frozen, frozen.edited({ [DISPATCH]: listing, [pathOf('billing')]: null }))).toEqual([
      'warning frozen-gains-write dispatch',
    ]);
  });

  test('may gain a read, and is warned of a scope that may write', () => {
    expect(gaining({ [DISPATCH]: bumped(text) }, '[vans:read, locks:read]')).toEqual([]);
    expect(gaining({ [DISPATCH]: bumped(text) }, '[vans:read, admin]')).toEqual([
      'warning frozen-gains-write dispatch',
    ]);
  });
});

test('check.rules turns a rule down, up or off', () => {
  const rules = { 'page-not-updated': 'warning', 'access-changed': 'off', 'unclassified-scope': 'error' };
  const after = registerOf({ [ROSTER]: roster({ dispatch: '[admin]' }) }, { check: { rules } });
  expect(findingsOf(start, after).map(({ severity, code }) => `${severity} ${code}`)).toEqual([
    'error unclassified-scope',
    'warning page-not-updated',
  ]);
});

test('the manual describes every code', () => {
  const manual = readFileSync(packageFile('docs/check.md'), 'utf8');
  expect(CHECK_CODES.filter((code) => !manual.includes(`\`${code}\``))).toEqual([]);
});
