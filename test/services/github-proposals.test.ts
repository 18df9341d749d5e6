import { expect, it, onTestFinished } from 'vitest';
import { examineRulesets } from '../../cli/doctor/rulesets.js';
import { TransientError } from '../../config/errors.js';
import { configSchema } from '../../config/schema.js';
import { isBranchOf, isRestoreOf } from '../../lifecycle/branches.js';
import { createOctokit } from '../../services/github/client.js';
import { openRepository } from '../../services/open-repository.js';
import { type Ensured, ensurePullRequest, ensureWithdrawn } from '../../services/pull-requests.js';
import { snapshotsOf } from '../../services/snapshots.js';
import { startGitHub } from '../support/github.js';
import { eventually } from '../support/processes.js';

const PATH = 'roster.yaml';
const BRANCH = 'lapse/dispatch-freeze-a1-1';

async function setUp(proposals = {}, branch = BRANCH) {
  const github = await startGitHub({ files: { [PATH]: 'a: 1\n' } });
  onTestFinished(github.stop);
  const settings = configSchema.parse({
    repository: { github: github.repo, apiUrl: github.url },
    register: { directory: 'pages' },
    roster: { files: [PATH], clients: 'clients' },
    pages: { dispatch: { reviewers: ['maintainer'] } },
    proposals,
  });
  const [config, env] = [{ ...settings, file: 'lapse.yaml' }, { GITHUB_TOKEN: github.token }];
  const repository = await openRepository(config, env);
  const target = { ...repository, config, snapshots: snapshotsOf(repository.files, config) };
  const ensure = async (content: string, opened?: Ensured) => {
    const files = [{ path: PATH, before: 'a: 1\n', content }];
    const commit = await repository.files.head();
    const draft = { title: 'Freeze', body: `Sets ${content}`, branch, commit, pages: ['dispatch'], files, flags: [] };
    return ensurePullRequest(target, draft, opened);
  };
  const doctor = (isApp = false) => examineRulesets(createOctokit(github.url, env), config, { isApp });
  return { github, ...repository, ensure, doctor };
}

it("keeps a person's commit that lands just as the branch is refreshed or deleted", async () => {
  for (const act of ['refresh', 'delete']) {
    const { github, proposals, ensure } = await setUp();
    const opened = await ensure('a: 2\n');
    github.intercept('graphql', { meanwhile: () => github.commit({ [PATH]: 'mine\n' }, BRANCH) });
    const lostRace = new TransientError(`${BRANCH} moved while it was being refreshed.`);
    if (act === 'refresh') await expect(ensure('a: 3\n', opened)).rejects.toThrow(lostRace);
    else await ensureWithdrawn(proposals, { branch: BRANCH, why: 'it was claimed' });
    expect(await github.read(PATH, BRANCH)).toBe('mine\n');
  }
});

it("does not take a fault of GitHub's for a lost race", async () => {
  const { github, proposals, ensure } = await setUp();
  await ensure('a: 2\n');
  const withdraw = () => ensureWithdrawn(proposals, { branch: BRANCH, why: 'it was claimed' });
  github.intercept('graphql', { body: { errors: [{ message: 'Something went wrong' }] } });
  await expect(withdraw()).rejects.toThrow(TransientError);
  await withdraw();
  expect(await github.tip(BRANCH)).toBeUndefined();
});

it('describes only a commit that the branch holds, in a merge queue and after a failure', async () => {
  const { github, ensure } = await setUp();
  const opened = await ensure('a: 2\n');
  github.mergeQueue.add(BRANCH);
  await expect(ensure('a: 3\n', opened)).rejects.toThrow(/would not refresh.*queued for merging/);
  expect(await github.pulls()).toMatchObject([{ body: 'Sets a: 2\n' }]);

  github.mergeQueue.clear();
  github.intercept(/^PATCH .*pulls/, { status: 502 });
  await expect(ensure('a: 3\n', opened)).rejects.toThrow(TransientError);
  const refreshed = await ensure('a: 3\n', opened);
  expect([await github.read(PATH, BRANCH), await github.pulls()]).toMatchObject(['a: 3\n', [{ body: 'Sets a: 3\n' }]]);

  const before = github.requests.length;
  await ensure('a: 3\n', refreshed);
  expect(github.requests.slice(before).filter(({ method }) => method !== 'GET')).toEqual([]);
});

it('asks for reviewers again after a 502 or a rate limit', async () => {
  const { github, ensure } = await setUp();
  for (const status of [502, 429]) {
    github.intercept('requested_reviewers', { status, headers: { 'retry-after': '1' } });
    await expect(ensure('a: 2\n')).rejects.toThrow(TransientError);
  }
  expect((await eventually(() => ensure('a: 2\n'))).warning).toBeUndefined();
  expect(await github.pulls()).toMatchObject([{ reviewers: ['maintainer'] }]);
});

it('does not take an unknown conflict for none', async () => {
  const { github, ensure } = await setUp();
  const opened = await ensure('a: 2\n');
  await github.commit({ [PATH]: 'a: 9\n' });
  github.delayMergeable(4);
  await expect(ensure('a: 2\n', opened)).rejects.toThrow(TransientError);
  expect((await ensure('a: 2\n', opened)).pushed).toBe(true);
  expect(await github.pulls()).toMatchObject([{ mergeable: true }]);
});

it("waits out GraphQL's rate limit, which answers 200", async () => {
  const { github, files } = await setUp();
  const commit = await github.commit(Object.fromEntries([...'abcde'].map((name) => [name, name])));
  const body = { errors: [{ type: 'RATE_LIMITED', message: 'Too many' }] };
  github.intercept('graphql', { headers: { 'retry-after': '7' }, body });
  await expect(files.read(await files.list(commit, ''))).rejects.toMatchObject({ retryAfter: 7000 });
});

it('sends no request at all until a rate limit is over', async () => {
  const { github, ensure } = await setUp();
  github.intercept(/./, { status: 403, headers: { 'retry-after': '60' } });
  await expect(ensure('a: 2\n')).rejects.toThrow('rate limit');
  const sent = github.requests.length;
  await expect(ensure('a: 2\n')).rejects.toThrow('rate limit');
  expect(github.requests).toHaveLength(sent);
});

it("gives GitHub's reason for a refusal", async () => {
  const { github, ensure } = await setUp();
  github.rulesets.push({ name: 'All', rules: [{ type: 'creation' }] });
  await expect(ensure('a: 2\n')).rejects.toThrow(/422.*rule violations found Cannot create/);
  github.rulesets[0].rules = [{ type: 'non_fast_forward' }];
  await expect(ensure('a: 3\n', await ensure('a: 2\n'))).rejects.toThrow(/would not refresh.*Cannot force-push/);
});

it("follows conventions, and tells a proposal of any prefix from people's pull requests", async () => {
  const branch = 'earlier/dispatch-freeze-a1-1';
  const conventions = { titlePrefix: 'chore(access): ', branchPrefix: 'chore/', labels: ['access'] };
  const { github, proposals, ensure } = await setUp(conventions, branch);
  await ensure('a: 3\n', await ensure('a: 2\n'));
  expect(await github.pulls()).toMatchObject([{ title: 'chore(access): Freeze', labels: ['access'] }]);
  const head = 'chore/dispatch-claim-fix-2';
  await github.commit({ other: 'x' }, head);
  const octokit = createOctokit(github.url, { GITHUB_TOKEN: github.token });
  await octokit.pulls.create({ owner: 'acme', repo: 'fleet', head, base: 'main', title: 'Mine' });
  expect(await proposals.listOpen()).toEqual([branch]);
  await ensureWithdrawn(proposals, { branch, why: 'it was claimed' });
  expect(await github.tip(branch)).toBeUndefined();

  expect(isBranchOf('dispatch', branch, 'chore/')).toBe(true);
  expect(isBranchOf('dispatch', 'bot-dispatch-claim-a1-2', 'bot-')).toBe(true);
  expect(isBranchOf('dispatch', 'bot-fleet-dispatch-claim-a1-2', 'bot-')).toBe(false);
  expect(isRestoreOf('dispatch', 'lapse/dispatch-restore-a1', 'bot-')).toBe(true);
});

it('says in doctor what the rulesets would refuse', async () => {
  const { github, doctor } = await setUp({ titlePrefix: 'chore: ' });
  const message = { type: 'commit_message_pattern', parameters: { operator: 'regex', pattern: '(?i)^CHORE: ' } };
  const name = { type: 'branch_name_pattern', parameters: { operator: 'starts_with', pattern: 'chore/' } };
  github.rulesets.push({ name: 'House', rules: [message, name, { type: 'required_signatures' }] });
  await expect(doctor()).rejects.toThrow(/^Ruleset "House" would refuse the branch name.*branchPrefix.*signed/);
  github.rulesets[0].rules = [message, { type: 'required_signatures' }, { type: 'non_fast_forward' }];
  expect(await doctor(true)).toEqual({ warn: expect.stringContaining('would refuse to refresh') });
  github.rulesets[0].canBypass = true;
  expect(await doctor()).toMatch(/^None would refuse/);
  github.rulesets.push({ name: 'Files', target: 'push', rules: [] });
  expect(await doctor()).toEqual({ warn: expect.stringContaining('"Files" limits the files') });
});
