import { expect, test } from 'vitest';
import { parseOwner } from '../../register/page/owner.js';
import { leaverKeys, matchOwner, ownerInLapse, ownerKeys, ownerWhoMayBe } from '../../register/page/owner-match.js';

const MARA = 'Mara Holm (mara@acme.test)';

test.each([
  [MARA, { email: 'mara+depot@acme.test' }, 'perhaps'],
  ['mara+depot@acme.test', { name: 'Mara Holm', email: 'mara@acme.test' }, 'perhaps'],
  [MARA, { name: 'Mara Holm', email: 'mh@acme.test' }, 'perhaps'],
  [MARA, { name: 'Archive - Mara Holm', email: 'x17@acme.test' }, 'perhaps'],
  [MARA, { name: 'Mara Holm (left)', email: 'x17@acme.test' }, 'perhaps'],
  [MARA, { name: 'Former Employee', email: 'archive.mara@acme.test' }, 'perhaps'],
  ['mara@acme.test', { email: 'mara_old@acme.test' }, 'perhaps'],
  ['mara@acme.test', { email: 'mara@former.acme.test' }, 'perhaps'],
  ['mara@acme.test', { email: `${'0f'.repeat(16)}mara@acme.test` }, 'perhaps'],
  ['Jörg Müller', { name: 'Joerg Mueller' }, 'perhaps'],
  ['Cai Müller (cai@acme.test)', { email: 'cai.mueller@acme.test' }, 'perhaps'],
  ['Catherine Holm', { name: 'Katherine Holm' }, 'perhaps'],
  ['Mara Lindqvist', { name: 'Mara Lindquist' }, 'perhaps'],
  ['Eva García', { name: 'Eva María García López' }, 'perhaps'],
  ['Eva María García López (eva@acme.test)', { name: 'García, Eva', email: 'eg@acme.test' }, 'perhaps'],
  ['mholm@acme.test', { name: 'Mara Holm', email: 'mara.holm@acme.test' }, 'perhaps'],
  [MARA, { email: 'mholm@acme.test' }, 'perhaps'],
  ['Mary Ann Smith (mas@acme.test)', { name: 'Maryann Smith', email: 'm.smith@acme.test' }, 'perhaps'],
  ['Søren Bø', { name: 'Soeren Boe' }, 'perhaps'],
  [MARA, { name: 'Mara Berg', email: 'mara.berg@acme.test' }, 'no'],
  [MARA, { name: 'Lee Holm', email: 'lee@acme.test' }, 'no'],
  [MARA, { email: 'tamara@acme.test' }, 'no'],
  ['Owner No1 (u1@acme.test)', { name: 'Owner No2', email: 'u12@acme.test' }, 'no'],
])('whether %s means %j: %s', (text, leaver, answer) => {
  const owner = parseOwner(`${text}, Routing`);
  expect(matchOwner(owner, leaver)).toBe(answer);
  if (answer !== 'no') expect(ownerKeys(owner).some((key) => leaverKeys(leaver).includes(key))).toBe(true);
});

test.each(['Jörg Mueller, Routing', 'jm+depot@acme.test, Routing'])('%s is no sure successor of the leaver', (text) => {
  const leavers = [{ name: 'Jörg Müller', email: 'jm@acme.test' }];
  expect(ownerInLapse(parseOwner(text), { leavers, teams: [] }).unsure).toHaveLength(1);
});

test('a near miss cannot answer for the owner', () => {
  expect(ownerWhoMayBe(parseOwner('Mara Holm, Routing'), { name: 'Sara Holm' })).toBeUndefined();
});
