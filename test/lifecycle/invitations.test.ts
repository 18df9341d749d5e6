import { expect, test } from 'vitest';
import { openInvitations } from '../../lifecycle/invitations.js';
import { pathOf, TOMAS } from '../support/sample.js';
import { type Simulation, simulation } from './simulation.js';

const nominee = { email: 'tomas@example.com' };
const invite = (s: Simulation, key = 'first') =>
  s
    .activities()
    .postInvitation({ key, since: s.now(), isRepeat: false, content: { page: 'dispatch', by: 'Lena', nominee } });
const open = async (s: Simulation) => openInvitations(await s.world()).map(({ id }) => id);

test.for<[string, (s: Simulation) => unknown]>([
  ['anybody claims the page', (s) => s.claim('Noor Haddad (noor@example.com)')],
  ['the page is given an owner by editing', (s) => s.edit({ owner: `${TOMAS}, Routing` })],
  ['the page is deleted', (s) => s.repository.commit({ [pathOf('dispatch')]: null })],
  ['the nominee leaves', (s) => s.notice(nominee)],
  [
    'the nominee says no',
    (s) => s.ledger().add([{ type: 'turnedDown', id: 'no', at: s.now(), slug: 'dispatch', person: nominee }]),
  ],
  ['a quarter has passed', (s) => s.wait(93)],
])('an invitation is open until %s', async ([, happen]) => {
  const s = simulation({ owner: 'unassigned, Routing' });
  await invite(s);
  await s.wait(1);
  await invite(s, 'second');
  expect(await open(s)).toEqual(['second']);
  expect(JSON.stringify(s.saved())).not.toContain('tomas');
  await happen(s);
  expect(await open(s)).toEqual([]);
});

test('an invitation stays open while its page or the register cannot be read', async () => {
  const s = simulation({ owner: 'unassigned, Routing' });
  await invite(s);
  s.repository.commit({ [pathOf('dispatch')]: '' });
  expect(await open(s)).toEqual(['first']);
  expect(openInvitations({ ...(await s.world()), register: undefined })).toHaveLength(1);
});
