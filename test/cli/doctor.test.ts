import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { examineAuth0Names, examinePeopleFile } from '../../cli/doctor/exports.js';
import { examineManagedUsers } from '../../cli/doctor/managed-users.js';
import { configSchema } from '../../config/schema.js';
import { registerOf } from '../register/in-memory.js';
import { startGitHub } from '../support/github.js';
import { scratch } from '../support/processes.js';
import { page, pathOf, RULES } from '../support/sample.js';
import { hostedStage, localStage } from '../support/stage.js';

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

test.for([
  ['2.37.7', 'a checkout', 'fail', /^This is git 2\.37\. Install git 2\.38 or later/],
  ['2.9.5', 'a checkout', 'fail', /^This is git 2\.9\. /],
  ['2.38.0.windows.1', 'a checkout', 'ok', /^Version 2\.38$/],
  ['3.0.0', 'a checkout', 'ok', /^Version 3\.0$/],
  ['2.37.1 (Apple Git-137.1)', 'GitHub', 'warn', /Install git 2\.38 or later.*The worker does not need it/],
] as const)('git %s, with the register in %s: %s', async ([version, place, result, detail], t) => {
  const bin = scratch(t, { git: `#!/bin/sh\necho 'git version ${version}'\n` }).root;
  chmodSync(`${bin}/git`, 0o755);
  const s = await (place === 'GitHub' ? hostedStage : localStage)(t, { worker: false, env: { PATH: bin } });
  expect(JSON.parse((await s.lapse('doctor', '--json')).stdout)).toContainEqual({
    check: 'git',
    result,
    detail: expect.stringMatching(detail),
  });
});
