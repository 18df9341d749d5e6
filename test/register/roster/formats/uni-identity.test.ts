import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Document, parse, visit } from 'yaml';
import { registerOf } from '../../in-memory.js';
import { keepsTheContract, passesTheGate } from './contract.js';

const [BASE, OVERLAY] = ['identity/values.yaml', 'identity/prod.yaml'];
const CHART = { 'identity/Chart.yaml': 'name: identity\n' };
const IDS = ['dispatch', 'dispatch-ui', 'billing'];
const ROLES = ['driver', 'planner', 'account-dispatch'];

const verbs = fc.subarray(['create', 'read', 'update', 'delete']);
const role = fc.record({
  protected: fc.boolean(),
  scopes: fc.record(
    { global: fc.record({ 'fleet:vans': verbs, 'fleet:vans/locks': verbs }), project: fc.record({ trips: verbs }) },
    { requiredKeys: ['global'] },
  ),
});
const roleName = fc.constantFrom(...ROLES);
const optional = { requiredKeys: [] };
const base = fc.record(
  {
    administrators: fc.subarray(ROLES, { maxLength: 1 }),
    systemAccounts: fc.record(Object.fromEntries(IDS.map((id) => [id, roleName]))),
    additionalRoles: fc.constantFrom(null, {}, { spare: { scopes: { global: { depots: ['update'] } } } }),
    roles: fc.record(Object.fromEntries(ROLES.map((name) => [name, role]))),
  },
  { requiredKeys: ['administrators', 'systemAccounts', 'roles'] },
);
const override = fc.record({
  scopes: fc.record({ global: fc.record({ 'fleet:vans': fc.option(verbs), depots: verbs }, optional) }),
});
const overlay = fc.record(
  {
    systemAccounts: fc.record({ dispatch: roleName, billing: roleName }, optional),
    roles: fc.record({ driver: override, planner: override }, optional),
    additionalRoles: fc.constantFrom(null, {}),
  },
  optional,
);
const style = fc.constantFrom('block', 'flow', 'crlf', 'json', 'compact');

function write(values: object, how: string): string {
  if (how === 'json' || how === 'compact') return JSON.stringify(values, null, how === 'json' ? 2 : 0);
  const document = new Document(values, { aliasDuplicateObjects: false });
  visit(document, { Seq: (_, list) => void Object.assign(list, { flow: how === 'flow' }) });
  return String(document).replaceAll('\n', how === 'crlf' ? '\r\n' : '\n');
}

function merged(under, over) {
  if (typeof over !== 'object' || Array.isArray(over)) return over;
  const result = { ...under };
  for (const [key, value] of Object.entries(over)) {
    if (value === null) delete result[key];
    else result[key] = merged(result[key], value);
  }
  return result;
}

passesTheGate(
  'uni-identity with two overlays',
  fc.tuple(base, overlay, overlay, fc.subarray(IDS, { minLength: 1 })).map(([first, second, third, principals]) => {
    const files = {
      [BASE]: write(first, 'block'),
      'identity/common.yaml': write(second, 'block'),
      [OVERLAY]: write(third, 'block'),
    };
    return { files: { ...CHART, ...files }, roster: { format: 'uni-identity', files: Object.keys(files) }, principals };
  }),
);

keepsTheContract(
  'uni-identity',
  fc
    .tuple(base, style, overlay, style, fc.subarray(IDS, { minLength: 1 }))
    .map(([first, one, second, other, principals]) => ({
      files: { ...CHART, [BASE]: write(first, one), [OVERLAY]: write(second, other) },
      roster: { format: 'uni-identity', files: [BASE, OVERLAY] },
      principals,
    })),
  (texts) => {
    const values = [BASE, OVERLAY].map((path) => parse(texts[path] ?? '')).reduce(merged, {});
    const roles = { ...values.roles, ...values.additionalRoles };
    expect(Object.keys(values.additionalRoles ?? {}).filter((name) => name in values.roles)).toEqual([]);
    const grants = (name: string, level = 'global') =>
      Object.entries<string[]>(roles[name].scopes[level] ?? {}).flatMap(([resource, all]) =>
        all.map((verb) => `${resource}:${verb}`),
      );
    return Object.fromEntries([
      ...IDS.map((id) => [id, grants(values.systemAccounts[id])]),
      ...IDS.map((id) => [`${id} in projects`, grants(values.systemAccounts[id], 'project')]),
      ...values.administrators.map((name) => ['administrators', grants(name)]),
      ...Object.keys(roles)
        .filter((name) => !roles[name].protected)
        .map((name) => [`a group with ${name}`, grants(name)]),
    ]);
  },
  (scope) => !scope.endsWith(':read'),
);

const start = (...texts: string[]) => {
  const files = Object.fromEntries(texts.map((text, index) => [[BASE, OVERLAY][index], text]));
  return registerOf({ ...CHART, ...files }, { roster: { format: 'uni-identity', files: Object.keys(files) } });
};
const ACCOUNT = "systemAccounts:\n  dispatch: 'driver' # ours\n";
const driver = (list: string, anchor = '') =>
  `roles:\n  driver:${anchor}\n    protected: true\n    scopes:\n      global:\n        vans: [${list}] # why\n`;

test('a role of its own loses the verb in every layer, and gets it back only where it counts', () => {
  const { after, notes } = start(ACCOUNT + driver('read, create'), driver('read, create, delete')).freeze();
  expect([after.texts[BASE], after.texts[OVERLAY]]).toEqual([ACCOUNT + driver('read'), driver('read')]);
  expect(notes).toEqual([expect.stringContaining('edited in place')]);
  const { texts } = after.claim().after;
  expect([texts[BASE], texts[OVERLAY]]).toEqual([ACCOUNT + driver('read'), driver('read, create, delete')]);
});

test.each([
  ['an alias', `${driver('read, create', ' &driver')}  relief: *driver\n`],
  ['a merge key', `${driver('read, create', ' &driver')}  relief: {<<: *driver}\n`],
  ['another value', `${driver('read, create')}administrators: [driver]\n`],
])('an account moves off a role that %s names, and the reviewer hears of the rollout', (_, roles) => {
  const { after, notes } = start(`${ACCOUNT}additionalRoles: {} # none\n${roles}`).freeze();
  expect(after.texts[BASE]).toBe(`systemAccounts:
  dispatch: 'account-dispatch' # ours
additionalRoles: # none
  account-dispatch:
    description: "Held by one system account alone"
    protected: true
    scopes:
      global:
        vans: [read]
${roles}`);
  expect(notes).toEqual([expect.stringContaining('rollout')]);
});

test('a restore does not widen a role that another account has come to hold', () => {
  const { after } = start(ACCOUNT + driver('read, create')).freeze();
  const texts = { ...after.texts, [BASE]: `${ACCOUNT}  billing: driver\n${driver('read')}` };
  const restored = registerOf(texts, { roster: { format: 'uni-identity', files: [BASE] } }).claim().after;
  const { roles, additionalRoles, systemAccounts } = parse(restored.texts[BASE] ?? '');
  expect(roles.driver.scopes.global.vans).toEqual(['read']);
  expect(additionalRoles[systemAccounts.dispatch].scopes.global.vans).toEqual(['read', 'create']);
});

test.each([
  ['an unknown role', ACCOUNT],
  ['a role that gathers others', `${ACCOUNT}roles: {driver: {aggregationRule: {roleRefs: [planner]}}}\n`],
  ['a later document', `${ACCOUNT}${driver('create')}---\nsystemAccounts: {billing: driver}\n`],
])('%s cannot be edited', (_, text) => {
  const { removed, flags } = start(text).freeze();
  expect(removed).toEqual([]);
  expect(flags).toContainEqual(expect.objectContaining({ principal: 'dispatch', reason: 'cannot-edit' }));
});

test.each([
  ['# values\nsystemAccounts: [dispatch]\n', /values.yaml:2.*account: role/s],
  [`${ACCOUNT}roles: {driver: {}}\nadditionalRoles:\n  driver: {}\n`, /values.yaml:5.*Rename it/s],
  ['replicas: 2\n', /values.yaml:1.*roster.files/s],
])('a file that does not fit gets its line and a remedy: %j', (text, error) => {
  expect(() => start(text).freeze()).toThrow(error);
});

const besideUnlisted = (base: string, overlay: string) =>
  registerOf(
    { ...CHART, [BASE]: base, [OVERLAY]: overlay },
    { roster: { format: 'uni-identity', files: [BASE] } },
  ).freeze();
const GRANTS_MORE = 'roles: {driver: {scopes: {global: {depots: [read, update]}}}}\n';

test('an account that an unlisted overlay gives the same role loses nothing', () => {
  const { after } = besideUnlisted(ACCOUNT + driver('read, create'), 'systemAccounts: {billing: driver}\n');
  const { roles, additionalRoles, systemAccounts } = parse(after.texts[BASE] ?? '');
  expect(roles.driver.scopes.global.vans).toEqual(['read', 'create']);
  expect(additionalRoles[systemAccounts.dispatch].scopes.global.vans).toEqual(['read']);
});

test('a write that an unlisted overlay adds to the role makes the freeze partial', () => {
  expect(besideUnlisted(ACCOUNT + driver('read, create'), GRANTS_MORE)).toMatchObject({
    removed: [{ principal: 'dispatch', scopes: ['vans:create'] }],
    surviving: [{ principal: 'dispatch', scopes: ['depots:update'] }],
    flags: [{ reason: 'unlisted-overlay', detail: expect.stringContaining(OVERLAY) }],
  });
});

test('an account is not moved away from the reads that an unlisted overlay adds to its role', () => {
  const { removed, flags } = besideUnlisted(`${ACCOUNT}  billing: driver\n${driver('read, create')}`, GRANTS_MORE);
  expect(removed).toEqual([]);
  expect(flags[0]).toMatchObject({ reason: 'cannot-edit', detail: expect.stringContaining(`${OVERLAY}:1`) });
});

test("a write that Flux's values add to the role makes the freeze partial, and their accounts lose nothing", () => {
  const flux = (values: string) => `kind: HelmRelease\nspec:\n  values:\n    ${values}`;
  const base = ACCOUNT + driver('read, create');
  expect(besideUnlisted(base, flux(GRANTS_MORE)).surviving).toEqual([
    { principal: 'dispatch', scopes: ['depots:update'] },
  ]);
  expect(besideUnlisted(base, flux('systemAccounts: {billing: driver}')).after.texts[BASE]).toContain(
    driver('read, create'),
  );
});

const alone = (files: Record<string, string>) =>
  registerOf(files, { roster: { format: 'uni-identity', files: Object.keys(files) } }).freeze();

test.each([driver('read, create'), driver('read'), ''])(
  "without the chart's own values, a built-in role is not guessed at: %j",
  (roles) => {
    expect(alone({ [BASE]: ACCOUNT + roles })).toMatchObject({
      removed: [],
      surviving: [{ principal: 'dispatch', scopes: [] }],
      flags: [{ reason: 'cannot-edit', detail: expect.stringContaining('built into the chart') }],
    });
  },
);

test("an additional role needs none of the chart's values", () => {
  const text = ACCOUNT + driver('read, create').replace('roles', 'additionalRoles');
  expect(alone({ [BASE]: text })).toMatchObject({ removed: [{ scopes: ['vans:create'] }], flags: [] });
});

test("a copy of the chart's values is known by its built-in roles, and is the base wherever it is listed", () => {
  const builtIn = ['platform-administrator', 'administrator', 'user', 'reader'];
  const chart = driver('read, delete') + builtIn.map((it) => `  ${it}: {description: x, scopes: {}}\n`).join('');
  const plan = alone({ [OVERLAY]: ACCOUNT + driver('read, create'), 'vendor/identity.yaml': chart });
  expect(plan).toMatchObject({ removed: [{ scopes: ['vans:create'] }], flags: [] });
});

test("the values of a chart that only depends on uni-identity are not that chart's own", () => {
  const files = {
    [BASE]: ACCOUNT + driver('read, create'),
    'identity/Chart.yaml': 'dependencies: [{name: identity}]\n',
  };
  const { flags } = registerOf(files, { roster: { format: 'uni-identity', files: [BASE] } }).freeze();
  expect(flags).toMatchObject([{ reason: 'cannot-edit' }]);
});

test("a role that Argo CD's parameters give the account makes the freeze partial", () => {
  const app = 'helm: {parameters: [{name: systemAccounts.dispatch, value: planner}]}\n';
  expect(besideUnlisted(ACCOUNT + driver('read, create'), app).flags).toMatchObject([{ reason: 'unlisted-overlay' }]);
});
