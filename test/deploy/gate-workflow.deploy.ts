import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageFile } from '../../config/package.js';
import { scratch } from '../support/processes.js';

const WORKFLOW = /```yaml\n(name: .*?)```/s.exec(readFileSync(packageFile('docs/check.md'), 'utf8'))?.[1] ?? '';
const VALUES = 'charts/depot/values.yaml';

test("actionlint accepts the manual's workflow, and would refuse a slip in it", () => {
  const lint = (input: string) => spawnSync('actionlint', ['-'], { input, encoding: 'utf8' });
  expect(lint(WORKFLOW)).toMatchObject({ status: 0, stdout: '' });
  expect(lint(WORKFLOW.replace('fetch-depth', 'fetch-dept'))).toMatchObject({ status: 1 });
});

test("the workflow's commands judge a fork's pull request, with no secret", (t) => {
  const { on, permissions, jobs } = parse(WORKFLOW);
  expect([Object.keys(on), permissions]).toEqual([['pull_request', 'merge_group'], { contents: 'read' }]);
  expect(WORKFLOW).not.toMatch(/secrets\.|vars\.|github\.token/);

  const upstream = scratch(t, { 'tools/.keep': '' });
  cpSync(packageFile('examples/register'), upstream.root, { recursive: true });
  const pack = ['pack', '--silent', '--ignore-scripts', '--pack-destination', upstream.root];
  const tarball = spawnSync('npm', pack, { cwd: packageFile(''), encoding: 'utf8' })
    .stdout.trim()
    .split('\n')
    .at(-1);
  renameSync(join(upstream.root, tarball ?? ''), join(upstream.root, 'tools/ownership-lapse.tgz'));
  const read = (path: string) => readFileSync(join(upstream.root, path), 'utf8');
  const values = read(VALUES);
  upstream.commit({ 'lapse.yaml': read('lapse.yaml').replace('path: .', 'github: ferncliff/depot') });
  upstream.commit({});

  // GitHub merges the fork's commit into the base, which has moved on, and keeps the result outside every branch.
  upstream.git('checkout', '--quiet', '--detach');
  upstream.commit({ [VALUES]: values.replace(/\[vans:read\]\n$/, '[vans:read, vans:write]\n') });
  const fork = upstream.git('rev-parse', 'HEAD').trim();
  upstream.git('checkout', '--quiet', 'main');
  upstream.commit({ [VALUES]: values.replace('[telemetry:write]', '[]') });
  upstream.git('checkout', '--quiet', '--detach');
  upstream.git('merge', '--no-edit', fork);
  upstream.git('update-ref', 'refs/pull/1/merge', 'HEAD');

  const [runner, temporary] = [scratch(t), scratch(t).root];
  runner.git('init', '--quiet');
  const refs = ['+refs/heads/*:refs/remotes/origin/*', '+refs/pull/1/merge:refs/remotes/pull/1/merge'];
  runner.git('fetch', String(pathToFileURL(upstream.root)), ...refs);
  runner.git('checkout', '--quiet', 'refs/remotes/pull/1/merge');
  const { GITHUB_TOKEN, ...inherited } = process.env;
  const env = {
    ...inherited,
    npm_config_prefix: temporary,
    PATH: `${temporary}/bin:${process.env.PATH}`,
    GITHUB_STEP_SUMMARY: join(temporary, 'summary.md'),
    BASE: 'main',
  };
  const [install, check] = jobs.register.steps
    .filter(({ run }) => run)
    .map(({ run }) => spawnSync('bash', ['-e', '-c', run], { cwd: runner.root, env, encoding: 'utf8' }));

  expect(install).toMatchObject({ status: 0 });
  expect(check).toMatchObject({ status: 1, stdout: expect.stringContaining('1 error, 0 warnings, 1 note.') });
  expect(check.stdout).toContain(`::error file=${VALUES},line=44,title=page-not-updated::insurance-feed gains`);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toContain(
    '| `insurance-feed` | `vans:write`<br>PATCH /vans/{id} |',
  );
});
