import { expect, test } from 'vitest';
import { LEAVER, MARA, pathOf, TOMAS, YUNA } from '../support/sample.js';
import { simulation } from './simulation.js';

test.each([
  [{}, undefined, `${MARA} and ${YUNA} and ${TOMAS}, Routing`],
  [{}, true, `${TOMAS}, Routing`],
  [{}, LEAVER, `${YUNA} and ${TOMAS}, Routing`],
  [{ kind: 'Custody' }, true, `${TOMAS}, Routing`],
])('with no clock, a claim on a page %o that replaces %o names %s', async (fields, replace, owner) => {
  const s = simulation();
  s.edit({ owner: `${MARA} and ${YUNA}, Routing`, ...fields });
  expect(await s.act({ type: 'claim', owner: TOMAS, replace, by: 'Lena Moss' })).toMatchObject({
    message: expect.stringContaining(`Lena Moss claimed the page for ${TOMAS}`),
  });
  s.repository.merge();
  await s.wait(1);
  expect(s.state()).toBe('claimed');
  expect(s.repository.read(pathOf('dispatch'))).toContain(`Counterpart owner:** ${owner}\n`);
  expect(s.repository.read(pathOf('dispatch'))).toContain(`claimed by ${TOMAS}, as recorded by Lena Moss.`);
});

test.for([true, false])(
  'a repeated step proposes nothing once its claim has ended (a clock runs: %s)',
  async (runs) => {
    const s = simulation();
    if (runs) await s.notice(LEAVER);
    const activities = s.activities();
    const { proposals } = s.repository;
    const [{ act }, { open, push }] = [activities, proposals];
    const titles: string[] = [];
    proposals.push = (change, replacing) => {
      titles.push(change.title);
      return push(change, replacing);
    };
    // The claimant leaves while the pull request is being opened, and then the step's reply is lost.
    proposals.open = async (...args) => {
      const notices = [{ person: { email: 'tomas@example.com' }, source: 'a notice' }];
      const batch = { id: 'late', at: s.now(), feed: 'notice', by: 'a test', notices };
      await activities.admit({ batch, now: s.now(), receipt: 'late', dryRun: false });
      return open(...args);
    };
    activities.act = (input) => act(input).then(() => act(input));
    await s.claim(TOMAS);
    expect([titles, s.repository.open()]).toEqual([['Record the new owner of dispatch'], []]);
  },
);
