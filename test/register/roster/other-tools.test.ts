/** Files that SOPS, Argo CD, Flux and Terraform keep, as a roster or beside one. */
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { checkRegister } from '../../../register/check/check.js';
import { FROZEN, ROSTER, RULES, roster } from '../../support/sample.js';
import { registerOf } from '../in-memory.js';

const secret = (data = 'eA==') => `ENC[AES256_GCM,data:${data},iv:aXY=,tag:dGFn,type:str]`;
const SOPS = { sops: { lastmodified: '2026-10-01T08:00:00Z', mac: secret('bWFj'), version: '3.9.1' } };
const values = (client: object = { id: 'dispatch', scopes: ['vans:read', 'depots:write'] }) => ({
  oauth: { clients: [client] },
});
const warnings = ({ register, config }: ReturnType<typeof registerOf>, code: string) =>
  checkRegister(register, config).filter((it) => it.code === code && it.page === 'dispatch');

const API = 'https://depot.example.com';
const grant = (fields: object) => ({
  clientGrants: [{ client_id: 'dispatch', audience: API, scope: ['update:vans'], ...fields }],
});
const account = (role: string, verb: string) => ({
  systemAccounts: { dispatch: role },
  additionalRoles: { driver: { protected: true, scopes: { global: { vans: [verb] } } } },
});

test.each([
  ['plain scopes', values(), {}],
  ['encrypted scopes', values({ id: 'dispatch', scopes: [secret(), secret('eQ==')] }), {}],
  ['an encrypted string', values({ id: 'dispatch', scope: secret() }), {}],
  ['an encrypted id', values({ id: secret(), scopes: [secret()] }), {}],
  ['a plain Auth0 grant', grant({}), { format: 'auth0', audience: API }],
  [
    'an encrypted Auth0 grant',
    grant({ client_id: secret(), audience: secret(), scope: [secret()] }),
    { format: 'auth0', audience: API },
  ],
  ['a plain role', account('driver', 'update'), { format: 'uni-identity' }],
  ['an encrypted role', account(secret(), secret()), { format: 'uni-identity' }],
])('a SOPS file with %s is never edited, and no ciphertext is shown', (_, data, format) => {
  for (const print of [stringify, JSON.stringify]) {
    const settings = { roster: { files: [ROSTER], ...('format' in format ? format : RULES.roster) } };
    const before = registerOf({ [ROSTER]: print({ ...data, ...SOPS }) }, settings);
    const { after, removed, flags, surviving, entry } = before.freeze();
    expect([after.texts[ROSTER], removed, surviving.length]).toEqual([before.texts[ROSTER], [], 1]);
    expect(flags).toEqual([{ reason: 'cannot-edit', principal: 'dispatch', detail: expect.stringContaining('SOPS') }]);
    expect(warnings(before, 'cannot-edit')).toMatchObject([{ remedy: expect.stringContaining('sops') }]);
    expect(JSON.stringify([entry, flags, checkRegister(before.register, before.config)])).not.toContain('ENC[');
  }
});

const SECRETS = 'chart/secrets.yaml';
const withSecrets = { roster: { ...RULES.roster, files: [ROSTER, SECRETS] } };

test('a SOPS overlay that holds only secrets, or a key named sops, does not stand in the way', () => {
  const overlay = stringify({ oauth: { clients: { dispatch: { secret: secret() } } }, ...SOPS });
  const base = 'sops: {enabled: true}\n';
  const { after, flags } = registerOf({ [ROSTER]: base + roster(), [SECRETS]: overlay }, withSecrets).freeze();
  expect([after.texts[ROSTER], flags]).toEqual([base + FROZEN, []]);
});

test.each([
  ['cannot-edit', withSecrets],
  ['unlisted-overlay', {}],
])('a SOPS overlay with encrypted ids may hold any client: %s', (reason, settings) => {
  const overlay = stringify({ ...values({ id: secret(), scopes: [secret()] }), ...SOPS });
  expect(registerOf({ [SECRETS]: overlay }, settings).freeze()).toMatchObject({ flags: [{ reason }], surviving: [{}] });
});

test('a restore does not edit a file that has been encrypted since the freeze', () => {
  const { texts } = registerOf().freeze().after;
  const { restored, flags } = registerOf({ ...texts, [ROSTER]: FROZEN + stringify(SOPS) }).claim();
  expect([restored, flags[0].detail]).toEqual([[], expect.stringContaining('SOPS')]);
});

const APP = 'chart/app.yaml';
const argo = (helm: object) =>
  stringify({ kind: 'Application', metadata: { name: 'dispatch' }, spec: { sources: [{ helm }] } });

test.each([
  ["Argo CD's string", argo({ values: stringify(values()) }), ['depots:write']],
  ["Argo CD's object", argo({ valuesObject: values() }), ['depots:write']],
  ["Argo CD's parameters", argo({ parameters: [{ name: 'oauth.clients[0].scopes[1]', value: 'depots:write' }] }), []],
  ['a template', argo({ values: 'oauth:\n  clients:\n{{- if .prod }}\n  - id: dispatch\n{{- end }}\n' }), []],
  ['Flux, in a later document', `kind: Namespace\n---\n${stringify({ spec: { values: values() } })}`, ['depots:write']],
  ['a ConfigMap of JSON', stringify({ data: { 'values.json': JSON.stringify(values()) } }), ['depots:write']],
  [
    "an umbrella's parameters",
    argo({ parameters: [{ name: 'depot.oauth.clients.dispatch.scopes[1]', value: 'x' }] }),
    [],
  ],
  [
    "Kustomize's patch",
    stringify([{ op: 'replace', path: '/spec/values/oauth/clients', value: values().oauth.clients }]),
    ['depots:write'],
  ],
  [
    "Kustomize's inline patch",
    stringify({ patches: [{ patch: '- op: add\n  path: /spec/values/oauth/clients/0/scopes/-\n' }] }),
    [],
  ],
  [
    'a patch of one line',
    stringify({ patches: [{ patch: '[{"op": "add", "path": "/spec/values/oauth/clients/0/scopes/-"}]' }] }),
    [],
  ],
  ["k3s's or Skaffold's keys", stringify({ spec: { set: { 'oauth.clients[0].scopes[1]': 'depots:write' } } }), []],
  ['an umbrella chart', stringify({ depot: values() }), ['depots:write']],
])('values nested as in %s make the freeze partial, even if the file is listed', (_, text, scopes) => {
  for (const files of [[ROSTER], [ROSTER, APP]]) {
    const before = registerOf({ [APP]: text }, { roster: { ...RULES.roster, files } });
    const { after, flags, surviving } = before.freeze();
    expect([after.texts[ROSTER], after.texts[APP]]).toEqual([FROZEN, text]);
    expect([flags, surviving]).toMatchObject([[{ reason: 'unlisted-overlay' }], [{ principal: 'dispatch', scopes }]]);
    expect(warnings(before, 'unlisted-overlay')).toMatchObject([
      { file: APP, remedy: expect.stringContaining('Move') },
    ]);
  }
});

test('check gives the line of the nested values', () => {
  const before = registerOf({ [APP]: argo({ values: stringify(values()) }) });
  expect(warnings(before, 'unlisted-overlay')).toMatchObject([{ line: 7 }]);
});

test.each([
  argo({ values: stringify(values({ id: 'billing', scopes: ['trips:write'] })) }),
  argo({ parameters: [{ name: 'oauth.clients[0].secret', value: 'x' }, { name: 'oauth.clients.billing.scopes[0]' }] }),
])("nested values that set none of this client's scopes leave the freeze whole: %#", (text) => {
  expect(registerOf({ [APP]: text }).freeze()).toMatchObject({ flags: [], surviving: [] });
});

test("Flux's values are frozen once they are a roster of their own", () => {
  const rosters = [RULES.roster, { files: [APP], clients: 'spec.values.oauth.clients' }];
  const plan = registerOf({ [APP]: stringify({ spec: { values: values() } }) }, { roster: rosters }).freeze();
  expect(plan).toMatchObject({ removed: [{ scopes: ['vans:write', 'depots:write'] }], flags: [] });
});

test('an Application that is the roster may still set a scope by a parameter or in a string', () => {
  const parameters = [{ name: 'oauth.clients[0].scopes[2]', value: 'vans:write' }];
  const flagsWith = (helm: object) =>
    registerOf(
      { 'argo/app.yaml': stringify({ spec: { helm: { valuesObject: values(), ...helm } } }) },
      { roster: { files: ['argo/app.yaml'], clients: 'spec.helm.valuesObject.oauth.clients' } },
    ).freeze().flags;
  expect(flagsWith({ parameters })).toMatchObject([{ reason: 'unlisted-overlay' }]);
  expect(flagsWith({ values: stringify(values()) })).toMatchObject([{ reason: 'unlisted-overlay' }]);
  expect(flagsWith({})).toEqual([]);
});

test.each(['clients.tf', 'prod.tfvars'])('%s is refused as Terraform', (path) => {
  const before = registerOf({ [path]: 'clients = []\n' }, { roster: { files: [path], clients: 'clients' } });
  expect(() => before.freeze()).toThrow(`${path}:1: Terraform files are not supported`);
});

test("Helmfile's templated values are an overlay too", () => {
  const text = `${stringify(values())}{{ if .prod }}\nreplicas: 2\n{{ end }}\n`;
  expect(registerOf({ 'chart/prod.yaml.gotmpl': text }).freeze().flags).toMatchObject([{ reason: 'unlisted-overlay' }]);
});
