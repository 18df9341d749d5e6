import { expect, it, onTestFinished } from 'vitest';
import { TransientError } from '../../config/errors.js';
import { configSchema } from '../../config/schema.js';
import { createOctokit } from '../../services/github/client.js';
import { githubDirectory } from '../../services/github/directory.js';
import { openRepository } from '../../services/open-repository.js';
import { startGitHub } from '../support/github.js';
import { RULES } from '../support/sample.js';

const NAMES = [...'abcdefghijkl'];

async function setUp() {
  const github = await startGitHub({ files: Object.fromEntries(NAMES.map((name) => [name, name])) });
  onTestFinished(github.stop);
  const settings = configSchema.parse({ ...RULES, repository: { github: github.repo, apiUrl: github.url } });
  const env = { GITHUB_TOKEN: github.token };
  return { github, env, ...(await openRepository({ ...settings, file: 'lapse.yaml' }, env)) };
}

it.for(['broken', 'ended'] as const)('takes no reply that is cut off (%s) for an answer', async (cut) => {
  const { github, env, files, proposals, store } = await setUp();
  const commit = await files.head();
  const entries = await files.list(commit, '');
  const { id, installationId, privateKey } = github.app;
  const app = {
    GITHUB_APP_ID: `${id}`,
    GITHUB_APP_INSTALLATION_ID: `${installationId}`,
    GITHUB_APP_PRIVATE_KEY: privateKey,
  };
  await store.add([{ type: 'undo', id: 'one', at: 1, since: 1, by: 'a test', reason: 'none' }]);

  github.intercept(/./, { cut }, { times: Infinity });
  const reads = {
    head: () => files.head(),
    paths: () => files.paths(commit),
    oneBlob: () => files.read(entries.slice(0, 1)),
    manyBlobs: () => files.read(entries),
    openProposals: () => proposals.listOpen(),
    proposal: () => proposals.find('lapse/one'),
    ledger: () => store.read(),
    members: () => githubDirectory(createOctokit(github.url, env), 'acme').open(),
    appToken: () => createOctokit(github.url, app).repos.get({ owner: 'acme', repo: 'fleet' }),
  };
  for (const [name, read] of Object.entries(reads)) await expect.soft(read(), name).rejects.toThrow(TransientError);
});

it('asks for fewer files at once when GitHub stops the query', async () => {
  const { github, files } = await setUp();
  const entries = await files.list(await files.head(), '');
  github.intercept(({ body }) => body.includes('b5: object'), { status: 502 }, { times: Infinity });
  expect([...(await files.read(entries)).values()].map(String)).toEqual(NAMES);
  expect(github.requests.filter(({ path }) => path.includes('/blobs/'))).toEqual([]);
});
