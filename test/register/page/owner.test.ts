import { expect, test } from 'vitest';
import { checkRegister } from '../../../register/check/check.js';
import { parseOwner } from '../../../register/page/owner.js';
import { leaverKeys, matchOwner, ownerInLapse, ownerKeys } from '../../../register/page/owner-match.js';
import { matchPerson } from '../../../register/person.js';
import { MARA, page, pathOf, TOMAS, YUNA } from '../../support/sample.js';
import { registerOf } from '../in-memory.js';

test.each([
  ['unassigned, Routing (repository `acme/routes`)', { who: 'unassigned', team: 'Routing' }],
  ['@acme/routing', { who: 'team' }],
  ['Night shift squad (#nights)', { who: 'team', channel: '#nights' }],
  ['TBD', { who: 'unreadable' }],
  ['Mara Lindqvist / Tomas Brandt', { who: 'unreadable' }],
  ['Mara Lindqvist <mara@example.com>, Routing', { people: [{ name: 'Mara Lindqvist', email: 'mara@example.com' }] }],
  ['[Mara Lindqvist](https://github.com/mlindqvist)', { people: [{ name: 'Mara Lindqvist', github: 'mlindqvist' }] }],
  [
    '@mlindqvist & tomas@example.com, Search and Rescue',
    { people: [{ github: 'mlindqvist' }, { email: 'tomas@example.com' }] },
  ],
])('reads the owner %s', (text, owner) => {
  expect(parseOwner(text)).toMatchObject(owner);
});

test.each([
  [{ name: 'Zoë Müller' }, { name: 'MULLER, Zoe' }, 'name'],
  [{ name: 'Mara Lindqvist-Holm' }, { name: 'Mara Lindqvist' }, undefined],
  [{ email: 'tamara@example.com' }, { email: 'mara@example.com' }, undefined],
  [{ name: 'Mara L', email: 'a@example.com' }, { name: 'Mara L', email: 'b@example.com' }, undefined],
  [{ name: 'Mara', github: 'MLindqvist' }, { name: 'Other', github: 'mlindqvist' }, 'github'],
])('matches %o with %o by %s', (named, leaver, by) => {
  expect(matchPerson(named, leaver)).toBe(by);
});

test('a leaver in the notes is a possible match, never an owner', () => {
  const owner = parseOwner('Tomas Brandt (backup: mara@example.com), Routing (was Yuna Park)');
  expect(owner.people).toEqual([{ name: 'Tomas Brandt' }]);
  const leavers = [{ email: 'mara@example.com' }, { name: 'Yuna Park' }, { name: 'Oskar Holm' }];
  expect(leavers.map((leaver) => matchOwner(owner, leaver))).toEqual(['perhaps', 'perhaps', 'no']);
});

const names = (text: string) => parseOwner(text).people.map(({ name, email }) => name ?? email);

test.each([
  [`${MARA}, ${TOMAS} and ${YUNA}, Routing`, ['Mara Lindqvist', 'Tomas Brandt', 'Yuna Park']],
  [`${MARA}, ${TOMAS}, and ${YUNA}`, ['Mara Lindqvist', 'Tomas Brandt', 'Yuna Park']],
  ['Mara Lindqvist, Tomas Brandt & Yuna Park, Routing', ['Mara Lindqvist', 'Tomas Brandt', 'Yuna Park']],
  ['Mara Lindqvist, Tomas Brandt, Routing', ['Mara Lindqvist', 'Tomas Brandt']],
  ['mara@example.com, tomas@example.com', ['mara@example.com', 'tomas@example.com']],
  [`${MARA} and the Routing team`, ['Mara Lindqvist']],
  [`Routing team, ${MARA}`, ['Mara Lindqvist']],
  [`Depot Operations — ${MARA}`, ['Mara Lindqvist']],
  [`${MARA} - Routing`, ['Mara Lindqvist']],
  [`${MARA}, Blue Harbour, #harbour`, ['Mara Lindqvist']],
  [`${MARA}, Depot Services, Logistics`, ['Mara Lindqvist']],
  [`${MARA}, Routing, backup ${TOMAS}`, ['Mara Lindqvist']],
  [`${MARA}, Routing; backup: ${TOMAS}`, ['Mara Lindqvist']],
  [`${MARA}, Routing; ${TOMAS} knows more`, ['Mara Lindqvist']],
  [`${MARA}, Routing, routing@example.com`, ['Mara Lindqvist']],
  [`${MARA}, Routing; ${TOMAS}, Billing`, ['Mara Lindqvist', 'Tomas Brandt']],
  [`${MARA}, Routing, ${TOMAS}, Billing`, ['Mara Lindqvist', 'Tomas Brandt']],
  ['Mara Lindqvist, Routing and Tomas Brandt, Billing', ['Mara Lindqvist', 'Tomas Brandt']],
  ['Mara Lindqvist, Routing; Tomas Brandt, Billing', ['Mara Lindqvist', 'Tomas Brandt']],
  [`${MARA} with ${TOMAS}, Routing`, ['Mara Lindqvist', 'Tomas Brandt']],
  [`${MARA}<br/>${TOMAS}`, ['Mara Lindqvist', 'Tomas Brandt']],
  [`${MARA}, Routing<br />${TOMAS}, Billing`, ['Mara Lindqvist', 'Tomas Brandt']],
  [`unassigned, Routing; ${TOMAS}, Billing`, ['Tomas Brandt']],
  [`~~${MARA}~~ ${TOMAS}, Routing`, ['Tomas Brandt']],
  ['~~Mara Lindqvist~~ Tomas Brandt, Routing', ['Tomas Brandt']],
  ['No owner, Routing', []],
  ['Not assigned', []],
  ['Team Routing', []],
  [', Routing', []],
])('the people in %s', (text, people) => {
  expect([names(text), parseOwner(text).who === 'unreadable']).toEqual([people, false]);
});

test.each([
  ['Mara Lindqvist (Routing)', 'yes'],
  ['Mara L. (Routing)', 'perhaps'],
  ['M. Lindqvist, Routing', 'perhaps'],
  ['Mara, Routing', 'perhaps'],
  ['Depot Services — Mara', 'perhaps'],
  ['Depot Services — Mara Lindqvist', 'perhaps'],
  ['@mara.lindqvist, Routing team', 'perhaps'],
  ['@mlindqvist, Routing', 'perhaps'],
  ['Mara Lindqvist-Holm, Routing', 'perhaps'],
  ['Dr. Mara Lindqvist, Routing', 'perhaps'],
  ['Routing team (ask Mara)', 'perhaps'],
  ['Mara Berg, Routing', 'no'],
  ['Mara B. (Routing)', 'no'],
  ['Tamara, Routing', 'no'],
  ['Depot Operations, #mara', 'no'],
  ['Mara L (other@example.com), Routing', 'no'],
])('whether %s means the leaver: %s', (text, answer) => {
  const [owner, leaver] = [parseOwner(text), { name: 'Mara Lindqvist', email: 'mara.lindqvist@example.com' }];
  expect(matchOwner(owner, leaver)).toBe(answer);
  if (answer !== 'no') expect(ownerKeys(owner).some((key) => leaverKeys(leaver).includes(key))).toBe(true);
});

test.each([
  ['Mara L. (Routing)', 'unassigned, Routing'],
  ['Mara Lindqvist (mara@example.com, Routing)', 'unassigned, Routing'],
  [`${MARA} — Routing`, 'unassigned, Routing'],
  [`${MARA} and the Routing team`, 'unassigned, the Routing team'],
  [`${MARA}, ${TOMAS} and ${YUNA}, Routing (#routing)`, 'unassigned, Routing (#routing)'],
  ['Depot Operations, #depot', 'unassigned, Depot Operations, #depot'],
  ['Depot Services — Mara', 'unassigned, Depot Services — Mara'],
  ['Routing (repository `acme/routes`)', 'unassigned, Routing (repository `acme/routes`)'],
  ['No owner, Routing', 'unassigned, Routing'],
  [`${MARA}, Routing; ${TOMAS}, Billing`, 'unassigned, Routing, Billing'],
  ['Mara Lindqvist, Routing and Tomas Brandt, Billing', 'unassigned, Routing, Billing'],
  [`${MARA}, Routing<br/>${TOMAS}`, 'unassigned, Routing'],
  [`${MARA}, Routing and ${TOMAS}, Billing`, 'unassigned, Routing, Billing'],
  [`~~${YUNA}~~ ${MARA}, Routing`, 'unassigned, Routing'],
])('a freeze turns %s into %s', (owner, frozen) => {
  const { after } = registerOf({ [pathOf('dispatch')]: page({ owner }) }).freeze();
  expect(after.register.pages.get('dispatch')?.owner).toMatchObject({ text: frozen, who: 'unassigned' });
});

test.each([
  ['Mara L. (Routing)', 1],
  ['Depot Operations, #depot', 1],
  ['@mara.lindqvist, Routing', 1],
  [`${MARA} and Tomas, Routing`, 1],
  ['Mara Lindqvist, Routing', 0],
  ['Billing', 0],
])('check warns of %s %i times', (owner, times) => {
  const { register, config } = registerOf({ [pathOf('dispatch')]: page({ owner }) });
  expect(checkRegister(register, config).filter(({ code }) => code === 'unmatchable-owner')).toHaveLength(times);
});

test.each([
  [`${MARA}, Routing; ${YUNA}, Billing`, `${TOMAS}, Routing; ${YUNA}, Billing`],
  [`${YUNA}, Billing; ${MARA}, Routing`, `${YUNA} and ${TOMAS}, Billing, Routing`],
  [`${MARA}\n  ${YUNA}, Billing`, `${YUNA} and ${TOMAS}, Billing`],
])('a claim on %s keeps the co-owner who stays', (owner, claimed) => {
  const { after } = registerOf({ [pathOf('dispatch')]: page({ owner }) }).claim();
  expect(after.register.pages.get('dispatch')?.owner.text).toBe(claimed);
});

test.each([
  [`${TOMAS}, Billing`, ['unreadable-owner']],
  [`Contact: ${TOMAS}`, []],
  ['Ask in #routing', []],
])('under the owner, the item %s gives %j', (item, codes) => {
  const { register } = registerOf({ [pathOf('dispatch')]: page({ owner: `${MARA}, Routing\n  * ${item}` }) });
  expect(register.pages.get('dispatch')?.problems.map(({ code }) => code)).toEqual(codes);
});

test.each([
  ['routing@example.com, Routing', false],
  ['Routing (routing@example.com)', false],
  ['routing-team@example.com', false],
  ['@routing-oncall, Depot', false],
  ['On-Call (on-call@example.com), Routing', false],
  ['Position Vacant, Routing', false],
  ['Awaiting Assignment, Routing', false],
  ['Mara Lindqvist-Berg, Routing', false],
  ['Mara Berg, Routing', true],
  ['@tomas-ops, Routing', true],
  ['Tomas Brandt (routing@example.com), Routing', true],
])('whether %s is beyond doubt a successor of the leaver: %s', (text, isSure) => {
  const { people, unsure } = ownerInLapse(parseOwner(text), { leavers: parseOwner(MARA).people, teams: ['Routing'] });
  expect([people.length, unsure?.length]).toEqual([1, isSure ? 0 : 1]);
});

test.each([
  ['@Pia Lund, Routing', { name: 'Pia Lund' }],
  ['@pia lund, Routing', { name: 'pia lund' }],
  ['**@Pia van der Lund** (pia@example.com)', { name: 'Pia van der Lund', email: 'pia@example.com' }],
  ['[@Pia Lund](https://wiki.example.com/people/12), Routing', { name: 'Pia Lund' }],
  ['@Zoë O’Neil, Routing', { name: 'Zoë O’Neil' }],
  ['@Pia L., Routing', { name: 'Pia L' }],
  ['@Pia Lund (@plund)', { name: 'Pia Lund', github: 'plund' }],
  ['@plund Pia Lund', { name: 'Pia Lund', github: 'plund' }],
  ['Pia Lund (@PLund on GitHub)', { name: 'Pia Lund', github: 'PLund' }],
  ['@PLund pia@example.com', { email: 'pia@example.com', github: 'PLund' }],
])('the mention in %s', (text, person) => {
  expect(parseOwner(text).people).toEqual([person]);
  expect(matchOwner(parseOwner(text), { github: 'pia' })).not.toBe('yes');
});

test.each(['@plund from Routing', '@plund until June, Routing', 'Pia Lund @PLund since May, Routing'])(
  'a note does not make a name of the handle in %s',
  (text) => expect(matchOwner(parseOwner(text), { github: 'plund' })).toBe('yes'),
);

test.each(['Pia Lund @PLund Routing', '@plund und @tbrandt'])('a handle that may begin a name is shown: %s', (text) =>
  expect(matchOwner(parseOwner(text), { github: 'plund' })).not.toBe('no'),
);

test.each([
  ['Pia Lund ([@pia](https://acme.slack.com/team/U1)), Routing', 'perhaps'],
  ['[@pia](https://gitlab.com/pia), Routing', 'perhaps'],
  ['Pia Lund ([@pia](https://github.com/pia)), Routing', 'yes'],
  ['[@pia](https://github.example.com/pia), Routing', 'yes'],
])('whether the link in %s leaves a GitHub login: %s', (text, match) =>
  expect(matchOwner(parseOwner(text), { github: 'pia' })).toBe(match),
);
