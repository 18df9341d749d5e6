import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { accessOn } from '../../cli/audit/as-of.js';
import { loadConfig } from '../../config/load.js';
import { type Changes, CLEAN_ENV, type Finishing, oneMessage, scratch } from '../support/processes.js';
import { BILLING, FILES, FROZEN, MARA, page, pathOf, ROSTER, RULES, roster } from '../support/sample.js';

const settings = (more = {}) => stringify({ repository: { path: '.' }, ...RULES, ...more });

async function accessIn(root: string, day: string, only = {}) {
  const { rows, doubts } = await accessOn(day, await loadConfig(join(root, 'lapse.yaml')), only);
  return { rows, doubts, held: rows.map(({ principal, scope }) => `${principal} ${scope}`) };
}

/** A repository that begins on 2026-01-05. */
function history(t: Finishing, first: Changes = { 'lapse.yaml': settings() }) {
  const repository = scratch(t);
  const gitAt = (time: string, ...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: repository.root,
      env: { ...CLEAN_ENV, GIT_COMMITTER_DATE: time.length > 10 ? time : `${time}T12:00:00Z` },
    });
  function commitAt(time: string, changes: Changes) {
    repository.write(changes);
    repository.git('add', '--all');
    gitAt(time, 'commit', '--message=Edit');
  }
  repository.git('init', '--initial-branch=main');
  commitAt('2026-01-05', { ...FILES, ...first });
  return { ...repository, gitAt, commitAt, on: (day: string, only = {}) => accessIn(repository.root, day, only) };
}

const ALL = ['dispatch vans:read', 'dispatch vans:write', 'billing trips:read', 'billing trips:write'];

test('a change counts from the UTC day of its merge', async (t) => {
  const { git, gitAt, commitAt, on } = history(t);
  git('checkout', '--quiet', '-b', 'freeze');
  commitAt('2026-02-01', { [ROSTER]: FROZEN });
  git('checkout', '--quiet', 'main');
  gitAt('2026-03-09T16:00:00-08:00', 'merge', '--no-ff', '--no-edit', 'freeze');
  expect(await on('2026-03-09')).toMatchObject({ held: ALL, doubts: [] });
  expect((await on('2026-03-10', { page: 'dispatch' })).held).toEqual(['dispatch vans:read']);
  expect((await on('2026-03-10', { scope: '*:write' })).held).toEqual(['billing trips:write']);
  await expect(on('2026-03-10', { page: 'yard' })).rejects.toThrow('There is no page "yard"');
});

test('a commit that is dated before its parent does not count before it', async (t) => {
  const { commitAt, on } = history(t);
  commitAt('2026-03-20', { [ROSTER]: FROZEN });
  commitAt('2026-03-01', { 'README.md': 'Depot' });
  expect(await on('2026-03-10')).toMatchObject({ held: ALL, doubts: [expect.stringContaining('out of order')] });
});

test('the command prints CSV from git alone, and refuses a day that it cannot know', async (t) => {
  const { git, lapse } = history(t, {
    'lapse.yaml': settings({ repository: { github: 'ferncliff/depot' } }),
    [ROSTER]: roster({ billing: '["=admin"]' }),
    [pathOf('billing')]: '',
  });
  const commit = git('rev-parse', 'HEAD').trim();
  const asOf = (day: string) => lapse('audit', '--as-of', day);
  expect(await Promise.all(['2026-01-05', '2026-01-04', '2026-02-30'].map(asOf))).toMatchObject([
    {
      code: 0,
      stdout: [
        '"principal","scope","access","page","owner","commit"',
        `"dispatch","vans:read","read","dispatch","${MARA}, Routing","${commit}"`,
        `"dispatch","vans:write","write","dispatch","${MARA}, Routing","${commit}"`,
        `"billing","'=admin","unclassified",,,"${commit}"\n`,
      ].join('\n'),
    },
    oneMessage(2, 'The first commit of main is of 2026-01-05'),
    oneMessage(2, 'is not a day'),
  ]);
});

test('what could not be read on a day never reads as no access', async (t) => {
  const { commitAt, on } = history(t);
  commitAt('2026-02-01', { [ROSTER]: 'oauth: [' });
  commitAt('2026-03-01', { [ROSTER]: null });
  commitAt('2026-04-01', {
    [ROSTER]: roster({ billing: '"{{ .Values.scopes }}"' }),
    [pathOf('dispatch')]: page({ kind: 'Actuaton' }),
  });
  await expect(on('2026-02-01')).rejects.toThrow(/Access on 2026-02-01 is unknown.*values.yaml:\d/);
  await expect(on('2026-03-01')).rejects.toThrow(/Access on 2026-03-01 is unknown.*did not exist/);
  expect(await on('2026-04-01', { scope: '*:write' })).toMatchObject({
    held: ['dispatch vans:write', 'billing (unreadable)'],
    doubts: [expect.stringContaining('is not a kind'), expect.stringContaining('scopes of billing cannot be read')],
  });
});

test.for([
  ['had settings', { 'lapse.yaml': settings() }],
  ['had none', {}],
] as const)('files are read where they stood, on a day that %s', async ([, first], t) => {
  const { commitAt, on } = history(t, first);
  commitAt('2026-02-01', {
    ...Object.fromEntries(Object.keys(FILES).map((path) => [path, null])),
    'pages/dispatch.mdx': page(),
    'pages/billing.mdx': BILLING,
    'deploy/values.yaml': FROZEN,
    'lapse.yaml': settings({
      register: { directory: 'pages' },
      roster: { ...RULES.roster, files: ['deploy/values.yaml'] },
    }),
  });
  const { held, rows, doubts } = await on('2026-01-31');
  expect([held, rows[0]?.page]).toEqual([ALL, 'dispatch']);
  expect(doubts).toEqual([
    ...('lapse.yaml' in first ? [] : [expect.stringContaining("today's were used")]),
    expect.stringContaining(ROSTER),
    expect.stringContaining('stood in docs/register'),
  ]);
});

test('a roster counts on the days before the settings named it, and after they no longer do', async (t) => {
  const grants = JSON.stringify({
    clientGrants: [{ client_id: 'dispatch', audience: 'depot', scope: ['update:locks'] }],
  });
  const { commitAt, on } = history(t, { 'lapse.yaml': settings(), 'auth0/tenant.json': grants });
  commitAt('2026-02-01', {
    [ROSTER]: null,
    'lapse.yaml': settings({ roster: { format: 'auth0', files: ['auth0/tenant.json'], audience: 'depot' } }),
  });
  expect((await on('2026-01-31')).held).toEqual([...ALL.slice(0, 2), 'dispatch update:locks', ...ALL.slice(2)]);
});

test('a shallow clone says what to fetch', async (t) => {
  const { root, commitAt } = history(t);
  commitAt('2026-02-01', { [ROSTER]: FROZEN });
  const clone = scratch(t);
  clone.git('clone', '--depth=1', String(pathToFileURL(root)), '.');
  await expect(accessIn(clone.root, '2026-01-31')).rejects.toThrow('git fetch --unshallow');
});

test('a file that was unlisted on the day is followed through a rename, and named if it was broken', async (t) => {
  const prod = roster({ dispatch: '[keys:write]' });
  const listing = (file: string) => settings({ roster: { ...RULES.roster, files: [ROSTER, file] } });
  const { commitAt, on } = history(t, { 'lapse.yaml': settings(), 'env/prod.yaml': `${prod}: [` });
  commitAt('2026-02-01', { 'env/prod.yaml': prod });
  commitAt('2026-03-01', { 'lapse.yaml': 'register: [' });
  commitAt('2026-04-01', { 'env/prod.yaml': null, 'envs/prod.yaml': prod, 'lapse.yaml': listing('envs/prod.yaml') });
  expect(await on('2026-01-31')).toMatchObject({
    held: ALL,
    doubts: [expect.stringContaining('env/prod.yaml could not be read')],
  });
  expect((await on('2026-02-01')).held).toContain('dispatch keys:write');
  expect((await on('2026-03-01')).doubts).toContainEqual(expect.stringContaining('lapse.yaml could not be read'));
});

test('a client whose id cannot be read has its rows', async (t) => {
  const { on } = history(t, {
    'lapse.yaml': settings(),
    [ROSTER]: `${roster()}    - {id: {from: vault}, scopes: [keys:write]}\n`,
  });
  expect((await on('2026-01-05')).held).toEqual([...ALL, '(unreadable) keys:write']);
});

test('a scope with a * is kept when it may cover the one asked for, and a client in no roster is named', async (t) => {
  const { on } = history(t, {
    'lapse.yaml': settings(),
    [ROSTER]: roster({ billing: '["vans:*", "trips:*"]' }),
    [pathOf('yard')]: page({ principals: '`gates`' }),
  });
  expect(await on('2026-01-05', { scope: 'vans:write' })).toMatchObject({
    held: ['dispatch vans:write', 'billing vans:*'],
    doubts: [expect.stringContaining('listed gates, which was in no roster')],
  });
});
