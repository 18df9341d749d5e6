import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Octokit } from '@octokit/rest';
import { expect, onTestFinished, test } from 'vitest';
import { configSchema } from '../../config/schema.js';
import { filesThatMayList, sharerName } from '../../register/sharing.js';
import { githubFiles } from '../../services/github/files.js';
import { openRepository } from '../../services/open-repository.js';
import { snapshotsOf } from '../../services/snapshots.js';
import { workingFolder } from '../../services/working-folder/files.js';
import { startGitHub } from '../support/github.js';
import { scratch } from '../support/processes.js';
import { FILES, PAGES, page, pathOf, ROSTER, RULES, roster } from '../support/sample.js';

test('a folder, git and GitHub all show files below the register and beside the roster', async () => {
  const [stray, overlay] = [`${PAGES}/a/b/old.md`, ROSTER.replace('.yaml', '-eu.yaml')];
  const files = { ...FILES, [stray]: page(), [overlay]: roster() };
  const root = mkdtempSync(join(tmpdir(), 'lapse-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  for (const command of ['init -qb main', 'add .', '-c user.name=T -c user.email=t@example.com commit -qm First']) {
    execFileSync('git', command.split(' '), { cwd: root });
  }
  const github = await startGitHub({ files });
  onTestFinished(github.stop);
  const octokit = new Octokit({ baseUrl: `${github.url}/api/v3`, auth: github.token });
  const config = configSchema.parse({ repository: { path: root }, ...RULES });

  for (const source of [
    workingFolder(root),
    (await openRepository(config, process.env)).files,
    githubFiles({ octokit, repo: { owner: 'acme', repo: 'fleet' }, base: 'main', webUrl: github.url }),
  ]) {
    const { register } = await snapshotsOf(source, config).latest();
    expect([...register.pages.keys()].sort()).toEqual(['billing', 'dispatch']);
    expect(register.files).toMatchObject({ strays: [{ path: stray }], neighbours: [{ path: overlay }] });
  }
});

const [RADAR, SONAR] = [pathOf('radar'), pathOf('sonar')];

async function sharersOfDispatch(repository: object, env = {}) {
  const config = configSchema.parse({ repository, ...RULES });
  const { register } = await snapshotsOf((await openRepository(config, env)).files, config).latest();
  return filesThatMayList(register, 'dispatch').map(sharerName);
}

test('git and GitHub both show what a page listed before it was emptied and renamed', async (t) => {
  const files = { ...FILES, [RADAR]: page() };
  const [folder, github] = [scratch(t), await startGitHub({ files })];
  t.onTestFinished(github.stop);
  folder.commit(files);
  for (const changes of [{ [RADAR]: '' }, { [RADAR]: null, [SONAR]: '' }]) {
    folder.commit(changes);
    await github.commit(changes);
  }
  const onGitHub = () => sharersOfDispatch({ github: github.repo, apiUrl: github.url }, { GITHUB_TOKEN: github.token });
  expect(await sharersOfDispatch({ path: folder.root })).toEqual(['dispatch', SONAR]);
  expect(await onGitHub()).toEqual(['dispatch', SONAR]);

  // With no GraphQL API there is no history, and the register is read all the same.
  github.intercept(/^POST .*graphql$/, { status: 404 });
  expect(await onGitHub()).toEqual(['dispatch']);
});

test('a page that is emptied in a conflicted merge may list what either side did', async (t) => {
  const folder = scratch(t);
  folder.commit({ ...FILES, [RADAR]: page({ principals: '`billing`' }) });
  folder.git('checkout', '--quiet', '-b', 'other');
  folder.commit({ [RADAR]: page({ principals: '`billing`, `dispatch`' }) });
  folder.git('checkout', '--quiet', 'main');
  folder.commit({ [RADAR]: page({ principals: '`billing` (prod)' }) });
  expect(() => folder.git('merge', 'other')).toThrow();
  folder.commit({ [RADAR]: '' });
  expect(await sharersOfDispatch({ path: folder.root })).toEqual(['dispatch', RADAR]);
});

test('commits share a register with a damaged page, until that page has another history', async (t) => {
  const folder = scratch(t);
  folder.commit({ ...FILES, [RADAR]: page({ principals: '`billing`' }) });
  const config = configSchema.parse({ repository: { path: folder.root }, ...RULES });
  const snapshots = snapshotsOf((await openRepository(config, {})).files, config);
  const after = async (...commits: Record<string, string>[]) => {
    for (const changes of commits) folder.commit(changes);
    return (await snapshots.latest()).register;
  };
  const damaged = await after({ [RADAR]: '' });
  expect(await after({ 'README.md': 'Depot' })).toBe(damaged);
  const damagedAgain = await after({ [RADAR]: page() }, { [RADAR]: '' });
  expect(filesThatMayList(damagedAgain, 'dispatch').map(sharerName)).toEqual(['dispatch', RADAR]);
});
