import { expect, test } from 'vitest';
import { LapseError } from '../../config/errors.js';
import { configSchema } from '../../config/schema.js';
import { openRepository } from '../../services/open-repository.js';
import { startGitHub } from '../support/github.js';
import { type Finishing, scratch } from '../support/processes.js';
import { RULES } from '../support/sample.js';

const BRANCH = 'lapse/dispatch-freeze-a1-1';
const MISSING = /^The repository has no branch main\b.* Set repository\.branch .* set `name` /;

const open = (repository: object, env = {}) =>
  openRepository({ ...configSchema.parse({ ...RULES, repository }), file: 'lapse.yaml' }, env);

async function expectMissing(call: Promise<unknown>, words = MISSING) {
  await expect(call).rejects.toThrow(words);
  await expect(call).rejects.toThrow(LapseError);
}

async function hosted(t: Finishing, repo = 'acme/fleet') {
  const github = await startGitHub({ branch: 'trunk' });
  t.onTestFinished(github.stop);
  return { github, ...(await open({ github: repo, apiUrl: github.url }, { GITHUB_TOKEN: github.token })) };
}

test('every local read names the setting once the base branch is renamed', async (t) => {
  const folder = scratch(t);
  folder.commit({ 'README.md': '# Fleet\n' });
  folder.git('branch', BRANCH);
  folder.git('branch', '--move', 'main', 'trunk');
  const { files, proposals } = await open({ path: folder.root });
  await expectMissing(files.head());
  await expectMissing(proposals.listOpen());
  await expectMissing(proposals.find(BRANCH));
});

test('on GitHub, a missing base branch is named beside the default one', async (t) => {
  const { github, files, proposals } = await hosted(t);
  await expectMissing(files.head());
  await expectMissing(files.head(), /default branch is trunk/);
  await github.commit({ other: 'x' }, BRANCH);
  await expectMissing(proposals.open(BRANCH, { title: 'Freeze', body: 'Why' }));
});

test("GitHub's redirect from a renamed branch is not taken for that branch", async (t) => {
  const { github, files } = await hosted(t);
  const location = `${github.url}/repos/${github.repo}/git/ref/heads/trunk`;
  github.intercept('git/ref/heads/main', { status: 301, headers: { location } }, { times: Infinity });
  await expectMissing(files.head());
  await expectMissing(files.head(), /redirects it to trunk/);
});

test('a repository that the token cannot see is not taken for a missing branch', async (t) => {
  const { files } = await hosted(t, 'acme/hidden');
  await expect(files.head()).rejects.toThrow(/404.*repository\.github.*token can see/);
});

test('local proposals that are pushed together do not fail together', async (t) => {
  const folder = scratch(t);
  folder.commit({ 'README.md': '# Fleet\n' });
  const { files, proposals } = await open({ path: folder.root });
  const push = (name: string, parent: string) =>
    proposals.push({
      branch: `lapse/${name}`,
      parent,
      plan: name,
      title: name,
      body: '',
      files: [{ path: name, mode: '100644', content: name }],
    });
  const head = await files.head();
  await Promise.all([push('a', head), push('b', head)]);
  const results = await Promise.allSettled([push('lost', '1'.repeat(40)), push('c', head)]);
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
  const changed = (branch: string) => folder.git('diff', '--name-only', 'main', branch).trim();
  expect(folder.branches().map(changed)).toEqual(['a', 'b', 'c']);
});
