import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { checkAgainst } from '../../cli/gate.js';
import { loadConfig } from '../../config/load.js';
import { packageFile } from '../../config/package.js';
import { editedSince } from '../../services/git/reverts.js';
import { gitIn } from '../../services/git/run.js';
import { type Changes, type Finishing, launch, oneMessage, scratch } from '../support/processes.js';
import { BILLING, FILES, page, pathOf, ROSTER, ROSTER_SECRET, RULES, roster } from '../support/sample.js';

const settings = (more = {}) => stringify({ repository: { path: '.' }, ...RULES, ...more });
const MORE = roster({ dispatch: '[vans:read, vans:write, locks:write]' });

/** A checkout whose branch has just left main, after these commits. */
function branched(t: Finishing, ...commits: Changes[]) {
  const repository = scratch(t);
  for (const changes of [{ ...FILES, 'lapse.yaml': settings(), ...commits[0] }, ...commits.slice(1)])
    repository.commit(changes);
  repository.git('checkout', '--quiet', '-b', 'change');
  async function found(folder = '') {
    const { findings } = await checkAgainst(
      'main',
      await loadConfig(join(repository.root, folder, 'lapse.yaml')),
      '2027-04-05',
    );
    return findings.filter(({ code }) => code !== 'access-changed').map(({ severity, code }) => `${severity} ${code}`);
  }
  return { ...repository, found };
}

test('a pull request gets annotations on its changed lines and a summary, with no token and no client loaded', async (t) => {
  const { root, write } = branched(t, { 'lapse.yaml': settings({ repository: { github: 'ferncliff/depot' } }) });
  const run = (env = {}) => launch(['check', '--base', 'main', '--format', 'github'], root, env).done;
  expect(await run()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Compared with main at \w{7}: 0 errors, 0 warnings.\n$/),
  });

  write({ [ROSTER]: MORE, 'summary.md': 'An earlier step.\n' });
  const { code, stdout, stderr } = await run({ GITHUB_STEP_SUMMARY: join(root, 'summary.md'), NODE_DEBUG: 'esm' });
  expect(code).toBe(1);
  expect(stdout.split('\n').map((line) => line.split('::')[1])).toEqual([
    `error file=${ROSTER},line=3,title=page-not-updated`,
    `notice file=${ROSTER},line=3,title=access-changed`,
    undefined,
    undefined,
  ]);
  const summary = readFileSync(join(root, 'summary.md'), 'utf8');
  expect(summary).toMatch(/^An earlier step.*\| `dispatch` \| `locks:write` \|.*Mara Lindqvist.*Version:\*\* 2/s);
  expect(stdout + summary).not.toContain(ROSTER_SECRET);
  expect(stderr).toContain('dist/bin/lapse.js');
  expect(stderr).not.toMatch(/node_modules\/@(?:temporalio|octokit|slack)/);
});

test("the base's later commits are not this change's, even in the middle of a merge", async (t) => {
  const { git, commit, found } = branched(t);
  commit({ 'README.md': 'Depot' });
  git('checkout', '--quiet', 'main');
  commit({ [ROSTER]: MORE });
  git('checkout', '--quiet', 'change');
  expect(await found()).toEqual([]);
  git('merge', '--no-commit', '--no-ff', 'main');
  expect(await found()).toEqual([]);
});

test.for([
  ['had settings', {}],
  ['had none', { 'lapse.yaml': '' }],
] as const)('a register and a roster that move are still compared, where the base %s', async ([, files], t) => {
  const { commit, found } = branched(t, files);
  commit({
    ...Object.fromEntries(Object.keys(FILES).map((path) => [path, null])),
    'pages/dispatch.mdx': page(),
    'pages/billing.mdx': BILLING,
    'deploy/values.yaml': roster(),
    'lapse.yaml': settings({
      register: { directory: 'pages' },
      roster: { ...RULES.roster, files: ['deploy/values.yaml'] },
    }),
  });
  expect(await found()).toEqual([]);
  commit({ 'deploy/values.yaml': MORE });
  expect(await found()).toEqual(['error page-not-updated']);
});

test('a register in a folder of a larger repository is compared there', async (t) => {
  const inFolder = Object.entries({ ...FILES, 'lapse.yaml': settings() }).map(([path, text]) => [
    `depot/${path}`,
    text,
  ]);
  const { write, found } = branched(t, Object.fromEntries(inFolder));
  write({ [`depot/${ROSTER}`]: MORE });
  expect([await found('depot'), await found()]).toEqual([['error page-not-updated'], []]);
});

test('a revert passes though its commit broke the rules, and excuses nothing else', async (t) => {
  const { git, commit, write, found } = branched(
    t,
    { [ROSTER]: MORE },
    { [ROSTER]: roster() },
    { [pathOf('billing')]: `${BILLING}\nMore.` },
  );
  write({ [ROSTER]: MORE });
  expect(await found()).toEqual(['error page-not-updated']);
  git('checkout', '.');
  git('revert', '--no-commit', 'main~1');
  expect(await found()).toEqual(['note page-not-updated']);
  git('commit', '--no-edit');
  expect(await found()).toEqual(['note page-not-updated']);
  commit({ [ROSTER]: MORE.replace('locks:write', 'locks:write, keys:write') });
  expect(await found()).toEqual(['error page-not-updated']);
});

test('several commits are reverted at once, though the page has been renamed since', async (t) => {
  const shared = page({ principals: '`dispatch`, `billing`' });
  const { git, found } = branched(
    t,
    { [pathOf('dispatch')]: shared, [ROSTER]: MORE },
    { [ROSTER]: roster(), [pathOf('dispatch')]: page() },
    { [ROSTER]: roster({ dispatch: '[]' }) },
    { [pathOf('dispatch')]: null, [pathOf('routing')]: page() },
  );
  git('revert', '--no-commit', 'main~3..main~1');
  git('commit', '--no-edit');
  expect((await found()).filter((it) => !it.includes('shared'))).toEqual([
    'note version-not-bumped',
    'note page-not-updated',
  ]);
});

test("two commits from inside a merged branch are reverted, with the chart's version raised", async (t) => {
  const { git, commit, found } = branched(t, { 'chart/Chart.yaml': 'version: 1.0.0' });
  commit({ [ROSTER]: roster({ dispatch: '[]' }) });
  commit({ [ROSTER]: roster({ dispatch: '[]', billing: '[]' }) });
  commit({ [ROSTER]: `image: new\n${roster({ dispatch: '[]', billing: '[]' })}` });
  git('checkout', '--quiet', 'main');
  git('merge', '--no-ff', '--no-edit', 'change');
  git('checkout', '--quiet', '-b', 'undo');
  git('revert', '--no-edit', 'change~1', 'change~2');
  commit({ 'chart/Chart.yaml': 'version: 1.0.1' });
  expect(await found()).toEqual(['note page-not-updated', 'note page-not-updated']);
});

test("reverting the branch's own commit, or one to other files, excuses nothing", async (t) => {
  const { git, commit, found } = branched(t, { [ROSTER]: MORE }, { [ROSTER]: roster() }, { 'README.md': 'Depot' });
  git('revert', '--no-edit', 'main');
  commit({ [ROSTER]: `# A slip\n${roster()}` });
  git('revert', '--no-edit', 'HEAD');
  commit({ [ROSTER]: MORE });
  expect(await found()).toEqual(['error page-not-updated']);
});

test('an OpenAPI document is compared in the change that first names it', async (t) => {
  const api = (scope: string) => stringify({ paths: { '/vans': { get: { security: [{ oauth: [scope] }] } } } });
  const { write, found } = branched(t, { 'api.yaml': api('vans:read') });
  write({ 'api.yaml': api('fleet:read'), 'lapse.yaml': settings({ scopes: { openapi: 'api.yaml' } }) });
  expect(await found()).toEqual(['warning operation-lost']);
});

test('listing a file in the settings, or no longer, changes no access', async (t) => {
  const listing = settings({ roster: { ...RULES.roster, files: [ROSTER, 'env/prod.yaml'] } });
  for (const [before, after] of [
    [settings(), listing],
    [listing, settings()],
  ]) {
    const { write, found } = branched(t, { 'env/prod.yaml': MORE, 'lapse.yaml': before });
    write({ 'lapse.yaml': after, [ROSTER]: `# Clients\n${roster()}` });
    expect(await found()).toEqual([]);
  }
});

test('the first settings are not old debt if they do not fit the roster', async (t) => {
  const { write, found } = branched(t, { 'lapse.yaml': '' });
  write({ 'lapse.yaml': settings({ roster: { ...RULES.roster, clients: 'oauth.clientz' } }) });
  expect(await found()).toEqual(['error unreadable-roster']);
});

test("the manual's example is what the sample register gives", async (t) => {
  const { root, commit, write, lapse } = scratch(t);
  cpSync(packageFile('examples/register'), root, { recursive: true });
  commit({});
  const values = 'charts/depot/values.yaml';
  write({ [values]: readFileSync(join(root, values), 'utf8').replace(/\]\n$/, ', vans:write]\n') });
  const { stdout } = await lapse('check', '--base', 'main');
  expect(readFileSync(packageFile('docs/check.md'), 'utf8')).toContain(
    `$ lapse check --base main\n${stdout.replace(/\d{4}-\d\d-\d\d/, '2026-12-30').replace(/at \w{7}:/, 'at 1a2b3c4:')}\`\`\``,
  );
});

test('a comparison that git cannot make is an error, and not an empty list of changes', async (t) => {
  await expect(editedSince(gitIn(branched(t).root), 'f'.repeat(40), ['.'])).rejects.toThrow('git diff failed');
});

test('a linked roster is compared, and an ignored file or an old missing one is not blamed', async (t) => {
  const { root, git, commit, write, found } = branched(t, { 'real.yaml': roster(), '.gitignore': '*.local.yaml' });
  write({ [ROSTER]: null });
  symlinkSync('../real.yaml', join(root, ROSTER));
  commit({});
  git('branch', '--force', 'main');
  write({ 'chart/values.local.yaml': MORE });
  expect(await found()).toEqual([]);
  write({ 'real.yaml': MORE });
  expect(await found()).toEqual(['error page-not-updated']);

  const lacking = branched(t, {
    'lapse.yaml': settings({ roster: { ...RULES.roster, files: [ROSTER, 'gone.yaml'] } }),
  });
  expect(await lacking.found()).toEqual([]);
});

test("GitHub's revert of a merge, which names only its title, passes", async (t) => {
  const { git, commit, write, found } = branched(t);
  commit({ [ROSTER]: MORE });
  git('checkout', '--quiet', 'main');
  git('merge', '--no-ff', 'change', '--message=Merge pull request from change\n\nLet dispatch lock vans');
  git('checkout', '--quiet', '-b', 'undo');
  write({ [ROSTER]: roster() });
  git('commit', '--all', '--message=Revert "Let dispatch lock vans"');
  expect(await found()).toEqual(['note page-not-updated']);
});

test('a shallow clone, an unknown base and a folder without git each exit 2 with what to do', async (t) => {
  const { root, commit, lapse } = branched(t, {}, { 'README.md': 'Depot' });
  commit({ [ROSTER]: MORE });
  const clone = scratch(t);
  clone.git('clone', '--depth=1', '--no-single-branch', String(pathToFileURL(root)), '.');
  const plain = scratch(t, { ...FILES, 'lapse.yaml': settings() });
  expect(
    await Promise.all([
      clone.lapse('check', '--base', 'main'),
      lapse('check', '--base', ''),
      plain.lapse('check', '--base', 'main'),
    ]),
  ).toMatchObject([
    oneMessage(2, /too shallow.*git fetch --unshallow/),
    oneMessage(2, 'knows no branch or commit'),
    oneMessage(2, 'not a usable git repository'),
  ]);
  clone.git('fetch', '--unshallow');
  expect((await clone.lapse('check', '--base', 'main')).code).toBe(1);
});

test('without --base, the index gives notes, which pass even under --strict', async (t) => {
  const pages = { dispatch: { channel: '#routing' }, billing: { channel: '#billing' } };
  const { lapse } = scratch(t, {
    ...FILES,
    'lapse.yaml': settings({ pages }),
    [pathOf('index')]: '- [Billing](./billing)',
  });
  const { code, stdout } = await lapse('check', '--strict', '--json');
  expect([code, JSON.parse(stdout)]).toEqual([
    0,
    [
      {
        severity: 'note',
        code: 'not-in-index',
        page: 'dispatch',
        file: pathOf('index'),
        line: 1,
        message: expect.any(String),
        remedy: expect.any(String),
      },
    ],
  ]);
});
