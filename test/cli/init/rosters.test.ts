import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { scratch } from '../../support/processes.js';
import { FILES, page, pathOf, ROSTER } from '../../support/sample.js';

const API = 'https://vans.example.com';
const grant = (audience: string) => ({ client_id: 'dispatch', audience, scope: ['update:vans'] });
const rosterIn = (root: string, file = 'lapse.yaml') => parse(readFileSync(join(root, file), 'utf8')).roster;

test('init asks which audience is ours, and then lists a roster of each format', async (t) => {
  const { root, lapse } = scratch(t, {
    ...FILES,
    'auth0/grants/vans.json': JSON.stringify(grant(API)),
    'auth0/grants/invoices.json': JSON.stringify(grant('https://invoices.example.com')),
  });
  expect(await lapse('init')).toMatchObject({ code: 2, stderr: expect.stringMatching(/--audience '?https:..vans/) });
  expect(await lapse('init', '--audience', 'typo')).toMatchObject({ code: 2, stderr: expect.stringContaining('typo') });
  expect((await lapse('init', '--audience', API)).code).toBe(0);
  expect(rosterIn(root)).toMatchObject([
    { files: [ROSTER], clients: 'oauth.clients' },
    { format: 'auth0', files: ['auth0/grants/*.json'], audience: API },
  ]);
  await lapse('init', '--config', 'named.yaml', '--roster', 'auth0/grants/vans.json', ROSTER);
  expect(rosterIn(root, 'named.yaml')).toMatchObject([{ files: [ROSTER] }, { files: ['auth0/grants/vans.json'] }]);
});

test('init never takes Auth0 grants for plain clients, and writes one roster in the single form', async (t) => {
  const { root, lapse } = scratch(t, {
    [pathOf('dispatch')]: page(),
    'tenant.yaml': stringify({ clientGrants: [grant(API)] }),
  });
  expect((await lapse('init')).stdout).toContain(`tenant.yaml as auth0 for ${API}`);
  expect(rosterIn(root)).toEqual({ format: 'auth0', files: ['tenant.yaml'], audience: API, protected: [] });
});

test('init lists the base before an overlay with a shorter name', async (t) => {
  const role = (verbs: string[]) => ({ driver: { protected: true, scopes: { global: { vans: verbs } } } });
  const { root, lapse } = scratch(t, {
    [pathOf('dispatch')]: page(),
    'identity/values.yaml': stringify({ systemAccounts: { dispatch: 'driver' }, roles: role(['read']) }),
    'identity/Chart.yaml': 'name: identity\n',
    'identity/prod.yaml': stringify({ roles: role(['read', 'update']) }),
  });
  expect((await lapse('init')).code).toBe(0);
  expect(rosterIn(root)).toMatchObject({
    format: 'uni-identity',
    files: ['identity/values.yaml', 'identity/prod.yaml'],
  });
  expect((await lapse('plan', 'dispatch')).stdout).toContain('vans:update');
});
