import { expect, test } from 'vitest';
import { examineAuth0Names, examinePeopleFile } from '../../cli/doctor/exports.js';
import { examineManagedUsers } from '../../cli/doctor/managed-users.js';
import { configSchema } from '../../config/schema.js';
import { registerOf } from '../register/in-memory.js';
import { startGitHub } from '../support/github.js';
import { scratch } from '../support/processes.js';
import { page, pathOf, RULES } from '../support/sample.js';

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

test.for([
  [['ACTIVE', 'SUSPENDED'], [{ result: 'warn', detail: expect.stringContaining("Okta's plain user list") }]],
  [['ACTIVE', 'DEPROVISIONED'], []],
] as const)('an export with the statuses %j', async ([statuses, expected], t) => {
  const users = statuses.map((status, n) => ({ status, profile: { login: `u${n}@example.com` } }));
  const { root } = scratch(t, { 'okta.json': JSON.stringify(users) });
  expect(await examinePeopleFile(`${root}/okta.json`, registerOf().config)).toMatchObject(expected);
});

test("a page that lists an Auth0 client's id is told to list its name", async () => {
  const id = 'aB3'.repeat(11).slice(1);
  const { register } = registerOf({ [pathOf('dispatch')]: page({ principals: `\`${id}\`` }) });
  expect(await examineAuth0Names(register)).toEqual({ warn: expect.stringContaining(`dispatch.mdx lists ${id}`) });
  expect(await examineAuth0Names(registerOf().register)).toBeTypeOf('string');
});
