import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { judgeChange } from '../../../register/gate/gate.js';
import { accessSummary } from '../../../wording/access-summary.js';
import { page, pathOf, ROSTER, RULES, roster } from '../../support/sample.js';
import { type Edits, registerOf } from '../in-memory.js';
import { accessNotes, findingsOf, type State, TODAY, verdict } from './judge.js';

const [STAGING, PROD] = ['chart/staging.yaml', 'chart/prod.yaml'];
const [R, W] = ['vans:read', 'vans:write'];
type Clients = Record<string, unknown>;
const asList = (clients: Clients) =>
  stringify({ oauth: { clients: Object.entries(clients).map(([id, scopes]) => ({ id, scopes })) } });
const asMap = (clients: Clients) =>
  stringify({
    oauth: { clients: Object.fromEntries(Object.entries(clients).map(([id, scopes]) => [id, { scopes }])) },
  });
const changes = (before: State, after: State) =>
  accessNotes(before, after).map((text) => text.replace(/ \(page.*/, ''));

describe('scopes', () => {
  const overlays = { roster: { ...RULES.roster, files: ['chart/*.yaml'] } };
  const both = { dispatch: [R, W], billing: [R] };

  test.each<[string, Edits, Edits, string[]]>([
    [
      'are the same when reordered or respelt',
      { [ROSTER]: asList(both) },
      { [ROSTER]: asMap({ billing: R, dispatch: `${W} ${R}` }) },
      [],
    ],
    ['are the same in a file that has moved', { [ROSTER]: asList(both) }, { [ROSTER]: null, [PROD]: asList(both) }, []],
    [
      'are not lost in a new environment that leaves a client out',
      { [ROSTER]: asList(both) },
      { [PROD]: asList({ billing: [R] }) },
      [],
    ],
    ['are the same in a new environment', { [ROSTER]: asList(both) }, { [PROD]: asList(both) }, []],
    [
      'change in an overlay, though the base has always had them',
      { [ROSTER]: asList(both), [PROD]: asList({ ...both, dispatch: [R] }) },
      { [PROD]: asList(both) },
      ['dispatch gains vans:write in chart/prod.yaml'],
    ],
    [
      'change when a narrower overlay is deleted',
      { [ROSTER]: asMap(both), [PROD]: asMap({ dispatch: [R] }) },
      { [PROD]: null },
      ['dispatch gains vans:write in chart/prod.yaml'],
    ],
    [
      'are lost by a client that a list leaves out, since Helm replaces lists',
      { [ROSTER]: asList(both), [PROD]: asList(both) },
      { [PROD]: asList({ dispatch: [R, W] }) },
      ['billing loses vans:read in chart/prod.yaml'],
    ],
    [
      'are kept by a client that a map leaves out, since Helm merges maps',
      { [ROSTER]: asMap(both), [PROD]: asMap(both) },
      { [PROD]: asMap({ dispatch: [R, W] }) },
      [],
    ],
    [
      'change through an anchor',
      { [ROSTER]: roster({ dispatch: '&all [vans:read]', billing: '*all' }) },
      { [ROSTER]: roster({ dispatch: '&all [vans:read, vans:write]', billing: '*all' }) },
      ['dispatch gains vans:write', 'billing gains vans:write'],
    ],
    [
      'change beside a template',
      { [ROSTER]: asList({ ...both, billing: ['{{ .Values.more }}'] }) },
      { [ROSTER]: asList({ ...both, billing: ['{{ .Values.more }}', W] }) },
      ['billing gains vans:write'],
    ],
    [
      'change in a template, which is not shown',
      { [ROSTER]: asList({ ...both, billing: '{{ .Values.few }}' }) },
      { [ROSTER]: asList({ ...both, billing: '{{ .Values.all }}' }) },
      ['billing has changed scopes that cannot be read'],
    ],
    [
      'are the same in a template with other spacing',
      { [ROSTER]: asList({ ...both, billing: '{{ .Values.few }}' }) },
      { [ROSTER]: asList({ ...both, billing: '{{.Values.few}}' }) },
      [],
    ],
    [
      "are lost by a client that an overlay's first list leaves out",
      { [ROSTER]: asList(both), [PROD]: 'replicas: 3' },
      { [PROD]: asList({ dispatch: [R, W] }) },
      ['billing loses vans:read in chart/prod.yaml'],
    ],
    [
      'are lost by a client that an overlay sets to null',
      { [ROSTER]: asMap(both), [PROD]: 'replicas: 3' },
      { [PROD]: 'oauth: {clients: {billing: null}}' },
      ['billing loses vans:read in chart/prod.yaml'],
    ],
    [
      'change when an override moves from staging to production',
      { [ROSTER]: asMap(both), [STAGING]: asMap({ billing: [R, W] }), [PROD]: 'replicas: 3' },
      { [STAGING]: 'replicas: 1', [PROD]: asMap({ billing: [R, W] }) },
      ['billing gains vans:write in chart/prod.yaml and loses vans:write in chart/staging.yaml'],
    ],
    [
      'are the same in overlays that are renamed',
      { [ROSTER]: asMap(both), [STAGING]: asMap({ billing: [W] }), [PROD]: asMap({ billing: [] }) },
      {
        [STAGING]: null,
        [PROD]: null,
        'chart/a.yaml': asMap({ billing: [] }),
        'chart/b.yaml': asMap({ billing: [W] }),
      },
      [],
    ],
    [
      'are the same when the clients get a file of their own',
      { [ROSTER]: asList(both) },
      { [ROSTER]: 'replicas: 3', 'chart/clients.yaml': asList(both) },
      [],
    ],
  ])('%s', (_, files, edits, expected) => {
    const before = registerOf(files, overlays);
    expect(changes(before, before.edited(edits))).toEqual(expected);
    expect(verdict(before, before.edited(edits)).filter((it) => it.startsWith('error'))).toHaveLength(expected.length);
  });

  test('change in an overlay that the settings do not list, and listing it changes nothing', () => {
    const files = { [ROSTER]: asMap(both), [PROD]: asMap({ billing: [R] }) };
    const before = registerOf(files);
    expect(changes(before, before.edited({ [PROD]: asMap({ billing: [R, W] }) }))).toEqual([
      'billing gains vans:write in chart/prod.yaml',
    ]);
    expect(findingsOf(before, registerOf(files, overlays))).toEqual([]);
  });

  test.each([
    ['a templated overlay', `{{- if .Values.on }}\n${asMap({ billing: [W] })}{{- end }}`],
    [
      'a client whose id is a reference',
      `oauth: {clients: [{id: {from: vault}, scopes: [${W}]}, {id: dispatch, scopes: [${R}, ${W}]}, {id: billing, scopes: [${R}]}]}`,
    ],
  ])('that cannot be compared are said to be so, in %s', (_, text) => {
    const before = registerOf({ [ROSTER]: asList(both), [PROD]: text });
    expect(verdict(before, before.edited({ [PROD]: text.replace(W, 'keys:write') }))).toEqual(['note not-compared']);
  });

  test('change in a uni-identity overlay that a later one overrides', () => {
    const role = (verbs: string[]) => ({ additionalRoles: { driver: { scopes: { global: { vans: verbs } } } } });
    const files = {
      [ROSTER]: stringify({ systemAccounts: { dispatch: 'driver' }, ...role(['read']) }),
      [PROD]: stringify(role(['read'])),
      [STAGING]: stringify(role(['read'])),
    };
    const before = registerOf(files, { roster: { format: 'uni-identity', files: [ROSTER, PROD, STAGING] } });
    expect(changes(before, before.edited({ [PROD]: stringify(role(['read', 'delete'])) }))).toEqual([
      'dispatch gains vans:delete in chart/prod.yaml',
    ]);
  });

  test("change in an Auth0 grant for our API, and not in another API's", () => {
    const tenant = (ours: object, theirs: string[]) =>
      stringify({
        clientGrants: [
          { client_id: 'dispatch', audience: 'ours', ...ours },
          { client_id: 'dispatch', audience: 'theirs', scope: theirs },
        ],
      });
    const settings = { roster: { format: 'auth0', files: ['auth0/tenant.yaml'], audience: 'ours' } };
    const at = (ours: object, theirs = [R]) => registerOf({ 'auth0/tenant.yaml': tenant(ours, theirs) }, settings);
    expect(changes(at({ scope: [R] }), at({ scope: [R] }, [W]))).toEqual([]);
    expect(verdict(at({ scope: [R], subject_type: 'user' }), at({ scope: [R] }))).toEqual([
      'error page-not-updated dispatch',
    ]);
    expect(verdict(at({ scope: [R] }), at({ scope: [R], allow_all_scopes: true }))).toContain(
      'error page-not-updated dispatch',
    );
  });
});

describe('operations', () => {
  const API = 'api.yaml';
  const needs = (...scopes: string[]) => ({ security: [{ oauth: scopes }] });
  const PATHS = { '/vans/{id}': { get: needs(R), put: needs(W) }, '/trips': { get: needs('trips:read') } };
  const api = (paths = {}) => stringify({ openapi: '3.1.0', paths: { ...PATHS, ...paths } });
  const before = registerOf({ [API]: api() }, { scopes: { openapi: API } });
  const lost = (edits: Edits) =>
    findingsOf(before, before.edited(edits)).flatMap(({ code, line, message }) =>
      code === 'operation-lost' ? `${line}: ${message}` : [],
    );
  const YUNA_HEARS =
    'so these can no longer call it:\nbilling: page billing, owner Yuna Park (@ypark, yuna@example.com), Billing.';

  test('follow from the scopes, with the page and the owner', () => {
    expect(accessNotes(before, before.edited({ [ROSTER]: roster({ billing: `[${W}, trips:write]` }) }))).toEqual([
      'billing gains vans:write and loses trips:read (page billing, owner Yuna Park (@ypark, yuna@example.com), Billing). ' +
        'It can now call PUT /vans/{id}. It can no longer call GET /trips.',
    ]);
  });

  test('that ask for more, or are dropped, name who breaks', () => {
    expect(lost({ [API]: api({ '/trips': { get: needs('trips:read', 'costs:read') } }) })).toEqual([
      `14: GET /trips now needs trips:read and costs:read, ${YUNA_HEARS}`,
    ]);
    expect(lost({ [API]: api({ '/trips': undefined }) })).toEqual([`2: GET /trips is dropped, ${YUNA_HEARS}`]);
  });

  test.each<[string, Edits]>([
    ['a renamed parameter', { [API]: api().replace('{id}', '{van}') }],
    ['an operation that is opened to all', { [API]: api({ '/trips': { get: { security: [] } } }) }],
    ['a scope that the roster takes', { [ROSTER]: roster({ billing: '[]' }) }],
    [
      'a new scope that the clients get too',
      { [API]: api({ '/trips': { get: needs('costs:read') } }), [ROSTER]: roster({ billing: '[costs:read]' }) },
    ],
  ])('are not denied by %s', (_, edits) => {
    expect(lost(edits)).toEqual([]);
  });

  test('that are opened to all are gained, and a new public one is not', () => {
    const open = { get: { security: [] } };
    expect(accessNotes(before, before.edited({ [API]: api({ '/trips': open, '/health': open }) }))).toEqual([
      expect.stringMatching(/^dispatch keeps .*can now call GET \/trips\.$/),
    ]);
  });

  test('are not said to be unchanged when the document has become unreadable', () => {
    const summary = accessSummary(judgeChange(before, before.edited({ [API]: 'paths: [' }), TODAY));
    expect(summary).toContain('Some files could not be compared');
  });

  test('that a reader can newly call are shown', () => {
    const after = before.edited({
      [API]: api({ '/trips': { get: needs('trips:read'), delete: needs('trips:read') } }),
    });
    expect(accessNotes(before, after)).toEqual([
      expect.stringMatching(/^billing keeps .*can now call DELETE \/trips\.$/),
    ]);
  });
});

test("the summary keeps people's text as text, and each client on one row", () => {
  const before = registerOf({
    [pathOf('dispatch')]: page({ owner: 'Mara Lindqvist (@mlindqvist), R\\|D \\<b> (see #12)' }),
  });
  const summary = accessSummary(
    judgeChange(before, before.edited({ [ROSTER]: roster({ dispatch: '["a|b:read"]' }) }), TODAY),
  );
  expect(summary.split('\n')[4]).toBe(
    '| `dispatch` | `a\\|b:read` | `vans:read`<br>`vans:write` | dispatch | Mara Lindqvist (`@mlindqvist`), R\\|D \\<b\\> (see `#12`) |',
  );
});
