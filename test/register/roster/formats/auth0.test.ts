import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { checkRegister } from '../../../../register/check/check.js';
import { readRosters } from '../../../../register/roster/roster.js';
import { page, pathOf } from '../../../support/sample.js';
import { registerOf, type Texts } from '../../in-memory.js';
import { keepsTheContract } from './contract.js';

const API = 'https://vans.example.com/api';
const IDS = ['dispatch', 'dispatch-ui', 'billing'];
const SLOTS = IDS.flatMap((client_id) => [
  { client_id, audience: API },
  { client_id, audience: API, subject_type: 'user' },
  { client_id, audience: `${API}/v2` },
]);
const scopes = fc.shuffledSubarray(['read:vans', 'update:vans', 'delete:locks', 'read:trips', 'create:##THING##']);
const grants = fc
  .tuple(fc.shuffledSubarray(SLOTS, { minLength: 7 }), fc.array(scopes, { minLength: 9, maxLength: 9 }))
  .map(([slots, lists]) => slots.map((slot, index) => ({ ...slot, scope: lists[index] })));
const layouts = [0, 2, '\t'].flatMap((indent) => [
  (all: object[]): Texts => ({ 'auth0/tenant.json': JSON.stringify({ clientGrants: all }, null, indent) }),
  (all: object[]): Texts =>
    Object.fromEntries(all.map((grant, index) => [`auth0/g${index}.json`, JSON.stringify(grant, null, indent)])),
  (all: object[]): Texts => ({ 'auth0/tenant.yaml': stringify({ clientGrants: all }) }),
]);

keepsTheContract(
  'auth0',
  fc
    .tuple(grants, fc.constantFrom(...layouts), fc.subarray(IDS, { minLength: 1 }))
    .map(([all, layout, principals]) => ({
      files: layout(all),
      roster: { format: 'auth0', files: ['auth0/*'], audience: API },
      principals,
    })),
  (texts, { files }) => {
    const access: Record<string, string[]> = {};
    for (const path of Object.keys(files)) {
      const data = (path.endsWith('.json') ? JSON.parse : parse)(texts[path] ?? '');
      for (const { client_id, audience, subject_type, scope } of data.clientGrants ?? [data]) {
        const holder = audience === API ? client_id : `${client_id} at ${audience}`;
        access[holder] = [...(access[holder] ?? []), ...['grant', ...scope].map((each) => `${subject_type} ${each}`)];
      }
    }
    return access;
  },
  (scope) => / (?:create|update|delete):/.test(scope),
);

const TENANT = 'auth0/tenant.yaml';
const tenant = (text: string, audience = API) =>
  registerOf(
    { [TENANT]: text, [pathOf('dispatch')]: page({ principals: '`dispatch`' }) },
    { roster: { format: 'auth0', files: [TENANT], audience } },
  );
const grant = (rest: string, client = 'dispatch') => `  - client_id: ${client}\n    audience: ${API}\n    ${rest}\n`;

test.for(['allow_all_scopes: true', 'scope: @@SCOPES@@', 'scope: ##SCOPES##', 'scope: "##SCOPES##"'])(
  'a grant with %s cannot be edited',
  (rest) => {
    const { flags, removed } = tenant(`clientGrants:\n${grant(rest)}`).freeze();
    expect(removed).toEqual([]);
    expect(flags).toContainEqual(expect.objectContaining({ reason: 'cannot-edit', principal: 'dispatch' }));
  },
);

test('the flag names allow_all_scopes as its cause', () => {
  const { flags } = tenant(`clientGrants:\n${grant('allow_all_scopes: true')}`).freeze();
  expect(flags[0]?.detail).toContain('because allow_all_scopes gives');
});

test('keywords are compared as written, and stay as they are', () => {
  const text = (scope: string) => `##NOTE##
tenant: {allowed_logout_urls: @@URLS@@}
clientGrants:
  - client_id: dispatch
    audience: ##API##
    scope: [##EXTRA##, ${scope}]
  - client_id: dispatch ##ENV##
    audience: ##API##
    scope: [update:vans]
`;
  const { after } = tenant(text('read:vans, update:vans'), '##API##').freeze();
  expect(after.texts[TENANT]).toBe(text('read:vans'));
  expect(after.claim().after.texts[TENANT]).toBe(text('read:vans, update:vans'));
});

test("a grant's own audience wins over a merge key below it", () => {
  const text = `base: &base {audience: "${API}"}
clientGrants:
  - {client_id: dispatch, audience: other, scope: [update:vans], <<: *base}
${grant('scope: []', 'billing')}`;
  expect(tenant(text).freeze()).toMatchObject({ removed: [], flags: [{ reason: 'not-in-roster' }] });
});

test('the reviewer learns that issued tokens outlive the change', () => {
  const plan = tenant(`clientGrants:\n${grant('scope: [update:vans]')}`).freeze();
  expect(JSON.stringify({ ...plan, after: undefined })).toContain('until they expire');
});

test.for([
  ['clients: []\n', /tenant.yaml:1: The file has no clientGrants.*roster.files/],
  ['tenant: {}\nclientGrants: @@ALL@@\n', /tenant.yaml:2: clientGrants is not a list/],
  ['tenant: {}\nclientGrants:\n  - {client_id: a, audience: b}\n', /tenant.yaml:2: No grant.*roster.audience/],
] as const)('a file that does not fit gets its line and a remedy: %j', ([text, message]) => {
  const settings = { format: 'auth0' as const, files: [TENANT], clients: '', audience: API };
  expect(() => readRosters([{ path: TENANT, bytes: Buffer.from(text) }], [settings])).toThrow(message);
});

const api = (policy?: string, identifier = API) => ({
  identifier,
  ...(policy && { subject_type_authorization: { user: { policy } } }),
});
const FOR_USERS = { client_id: 'dispatch', audience: API, subject_type: 'user', scope: ['read:vans', 'update:vans'] };

test.each([
  [[], true],
  [[api()], true],
  [[api('allow_all')], true],
  [[api('deny_all', `${API}/v2`)], true],
  [[api('deny_all')], false],
  [[api('require_client_grant')], false],
])('with the APIs %j, freezing a grant for users is partial: %s', (resourceServers, isPartial) => {
  const inOneFile = { [TENANT]: stringify({ resourceServers, clientGrants: [FOR_USERS] }) };
  const inFolders = Object.fromEntries([
    ['grants/dispatch.json', JSON.stringify(FOR_USERS)],
    ...resourceServers.map((it) => ['resource-servers/vans.json', JSON.stringify(it)]),
  ]);
  for (const files of [inOneFile, inFolders]) {
    const before = registerOf(files, { roster: { format: 'auth0', files: Object.keys(files), audience: API } });
    const { removed, surviving, flags } = before.freeze();
    expect(removed).toEqual([{ principal: 'dispatch', scopes: ['update:vans'] }]);
    expect([surviving.length > 0, flags.map(({ reason }) => reason)]).toEqual([
      isPartial,
      isPartial ? ['unenforced-grant'] : [],
    ]);
    expect(checkRegister(before.register, before.config).some(({ code }) => code === 'unenforced-grant')).toBe(
      isPartial,
    );
  }
});
