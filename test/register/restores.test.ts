import { expect, test } from 'vitest';
import { markOf, pagesLike } from '../../register/page/rename.js';
import { owedTo } from '../../register/plans/owed.js';
import { findPage, requirePage } from '../../register/register.js';
import { BILLING, FROZEN, page, pathOf, ROSTER, roster, TOMAS } from '../support/sample.js';
import { registerOf } from './in-memory.js';

type Sample = Pick<ReturnType<typeof registerOf>, 'texts' | 'register'>;
const SHARING = BILLING.replace('`billing`', '`dispatch`');
const frozen = registerOf().freeze().after;
const shared = registerOf({ [pathOf('billing')]: SHARING })
  .freeze()
  .after.freeze('billing').after;
const owed = ({ register }: Sample) => owedTo(register, findPage(register, 'dispatch'));
const logged = ({ texts }: Sample, slug: string, entry: string) =>
  registerOf({ ...texts, [pathOf(slug)]: `${texts[pathOf(slug)]}* ${entry}\n` });

test.each([
  ['its own page', frozen, 'dispatch', '2027-04-01 v3: vans:write is revoked for good.'],
  ['a typed claim', frozen, 'dispatch', '2027-04-01 v3: counterpart ownership claimed by Tomas, without `vans:write`.'],
  ['the page that took it', shared, 'billing', '2027-04-01 v3: `vans:write` must stay out.'],
  ['a sharer, on the same day', shared, 'dispatch', '2027-03-31 v3: `vans:write` must stay out.'],
])('a scope that a later entry names, on %s, is left to a person, once', (_where, before, slug, entry) => {
  const { restored, flags, after } = logged(before, slug, entry).claim();
  expect([restored, after.texts[ROSTER], owed(after)]).toEqual([[], FROZEN, []]);
  expect(flags).toMatchObject([{ detail: expect.stringMatching(/vans:write back, because a later entry/) }]);
});

test.each(['counterpart ownership claimed by Tomas Brandt.', 'new owner.', 'asked for vans:write-all.'])(
  'a page that was claimed by editing it, with the entry %j, is still restored',
  (words) => {
    const edited = {
      ...frozen.texts,
      [pathOf('dispatch')]: frozen.texts[pathOf('dispatch')].replace('unassigned', TOMAS),
    };
    const { after } = logged(registerOf(edited), 'dispatch', `2027-04-01 v3: ${words}`).claim();
    expect([after.texts[ROSTER], owed(after)]).toEqual([roster(), []]);
  },
);

test('a scope that came back, by a claim or by hand, and was then taken away is not granted again', () => {
  const byHand = registerOf({ ...frozen.texts, [ROSTER]: roster() });
  expect(owed(byHand)).toEqual([]);
  for (const before of [frozen, byHand, shared])
    expect(registerOf({ ...before.claim().after.texts, [ROSTER]: FROZEN }).claim().restored).toEqual([]);
});

test('what a deleted sharer took is named, and not guessed', () => {
  const { restored, flags, after } = registerOf({ ...shared.texts, [pathOf('billing')]: BILLING }).claim();
  expect([restored, owed(after)]).toEqual([[], []]);
  expect(flags).toMatchObject([{ detail: expect.stringContaining('dispatch does not get vans:write back') }]);
});

test('a client that a sharer froze under its other id is restored', () => {
  const mapped = 'oauth:\n  clients:\n    dispatch:\n      id: dispatch-prod\n      scopes: [vans:read, vans:write]\n';
  const files = { [ROSTER]: mapped, [pathOf('billing')]: BILLING.replace('`billing`', '`dispatch-prod`') };
  const both = registerOf(files).freeze().after.freeze('billing').after;
  expect(both.texts[ROSTER]).not.toContain('vans:write');
  expect(both.claim().after.texts[ROSTER]).toBe(mapped);
});

const NONE = page({ principals: 'none' });
const OWN = NONE.replace('Vans get no routes.', 'The night shift gets no rota.');
test.each([
  ['the same principals', page(), page({ owner: TOMAS }).replace('Vans', 'Lorries'), true],
  ['other principals', page(), page({ principals: '`radar`' }), false],
  ['one principal in common', page(), page({ principals: '`dispatch`, `radar`' }), false],
  ['none, unchanged', NONE, NONE, true],
  ['none, with the rename logged', NONE, `${NONE.replace('** 1', '** 2')}* 2027-03-02 v2: renamed.\n`, true],
  ['none, with a longer title', NONE, NONE.replace('# A counterpart', '# A counterpart API'), true],
  ['none, with its own words and a new title', OWN, OWN.replace('# A counterpart', '# Radar'), true],
  ['none, the template with another title', NONE, NONE.replace('# A counterpart', '# Radar'), false],
  ['none, the template with another owner', NONE, page({ principals: 'none', owner: TOMAS }), false],
])('a new page with %s', (_what, before, after, isSame) => {
  const pageIn = (text: string) => {
    const { register } = registerOf({ [pathOf('dispatch')]: text });
    return { register, page: requirePage(register, 'dispatch') };
  };
  const added = pageIn(after);
  expect(pagesLike(added.register, markOf(pageIn(before).page)).includes(added.page)).toBe(isSame);
});
