import { expect, test } from 'vitest';
import { FROZEN, LEAVER, ROSTER, RULES, roster, TOMAS } from '../support/sample.js';
import { localStage, SHORT } from '../support/stage.js';

const API = 'https://depot.example.com';
const grant = (audience: string, ...scope: string[]) =>
  `${JSON.stringify({ client_id: 'dispatch', audience, scope }, null, 2)}\n`;
const identity = (verbs: string) => `systemAccounts:
  dispatch: dispatcher
roles:
  dispatcher:
    protected: true
    scopes:
      global:
        depot:routes: [${verbs}]
`;

test('a principal in all three rosters loses its writes in one proposal, and gets them back in another', async (t) => {
  const files = {
    [ROSTER]: roster(),
    'grants/depot.json': grant(API, 'read:vans', 'update:vans'),
    'grants/payroll.json': grant('https://payroll.example.com', 'create:payslips'),
    'identity/values.yaml': identity('read, update'),
    'identity/Chart.yaml': 'name: identity\n',
  };
  const rosters = [
    RULES.roster,
    { format: 'auth0', files: ['grants/*.json'], audience: API },
    { format: 'uni-identity', files: ['identity/values.yaml'] },
  ];
  const s = await localStage(t, { clock: SHORT, files, settings: { roster: rosters } });
  const onMain = () => Object.fromEntries(Object.keys(files).map((path) => [path, s.git('show', `main:${path}`)]));

  await s.client.offboard(LEAVER);
  const { branch } = await s.until('proposed');
  expect(s.git('log', '-1', '--format=%B', branch)).toMatch(/tokens.*expire/i);
  s.git('merge', '--ff-only', branch);
  expect(await s.until('frozen')).toMatchObject({ partial: false });
  expect(onMain()).toEqual({
    ...files,
    [ROSTER]: FROZEN,
    'grants/depot.json': grant(API, 'read:vans'),
    'identity/values.yaml': identity('read'),
  });

  await s.client.claim('dispatch', { owner: TOMAS });
  s.git('merge', '--ff-only', (await s.until('claiming')).branch);
  await s.until('claimed');
  expect(onMain()).toEqual(files);
});
