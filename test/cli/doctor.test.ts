import { expect, test } from 'vitest';
import { examineManagedUsers } from '../../cli/doctor/managed-users.js';
import { configSchema } from '../../config/schema.js';
import { startGitHub } from '../support/github.js';
import { RULES } from '../support/sample.js';

test.for([
  [['mara_acme', 'yuna-park_acme'], true],
  [['mara', 'yuna'], false],
  [['mara_acme', 'yuna'], false],
  [[], false],
] as const)('members %j are Enterprise Managed Users: %s', async ([members, areManaged], t) => {
  const github = await startGitHub({ members: [...members] });
  t.onTestFinished(github.stop);
  const repository = { github: github.repo, apiUrl: github.url };
  const settings = configSchema.parse({ ...RULES, repository, review: { githubOrg: 'acme' } });
  const warning = { result: 'warn', detail: expect.stringMatching(/can never show a leaver.*review\.people/) };
  expect(await examineManagedUsers(settings, { GITHUB_TOKEN: github.token })).toMatchObject(
    areManaged ? [warning] : [],
  );
});
