import { expect, test } from 'vitest';
import { configSchema } from '../../config/schema.js';
import { planRestore } from '../../register/plans/claim.js';
import { openRepository } from '../../services/open-repository.js';
import { snapshotsOf } from '../../services/snapshots.js';
import { registerOf } from '../register/in-memory.js';
import { startGitHub } from '../support/github.js';
import { type Changes, scratch } from '../support/processes.js';
import { FROZEN, RULES, roster } from '../support/sample.js';

const [BASE, PROD, STAGING] = ['deploy/depot/values.yaml', 'deploy/prod/values.yaml', 'deploy/staging/values.yaml'];
const settings = (files: string[]) => ({ roster: { ...RULES.roster, files } });
const READS = roster({ dispatch: '[vans:read]', billing: '[]' });
const OTHER = roster({ dispatch: '[vans:read, audit:read]', billing: '[]' });
const WRITES = roster({ dispatch: '[vans:read, depots:write]', billing: '[]' });

// After the freeze, prod and staging are the same byte for byte. Only prod lost a write.
const { texts: frozen } = registerOf(
  { [BASE]: roster(), [PROD]: WRITES, [STAGING]: READS },
  settings([BASE, PROD, STAGING]),
).freeze().after;

const move = (from: string, to: string, edit = ''): Changes => ({ [from]: null, [to]: frozen[from] + edit });
const moveAll = (from: string, to: string) =>
  Object.assign(
    {},
    ...[BASE, PROD, STAGING].map((path) => ({
      [path.replace('deploy', from)]: null,
      [path.replace('deploy', to)]: frozen[path],
    })),
  );
const under = (folder: string) => ({
  [BASE.replace('deploy', folder)]: roster(),
  [PROD.replace('deploy', folder)]: WRITES,
  [STAGING.replace('deploy', folder)]: READS,
});

/** The commits since the freeze, and what each of today's roster files holds after a restore. */
const CASES: [string, Changes[], Record<string, string>][] = [
  ['the whole folder moves', [moveAll('deploy', 'infra/charts')], under('infra/charts')],
  ['it moves twice', [moveAll('deploy', 'a'), moveAll('a', 'b')], under('b')],
  [
    'it is copied, and deleted later',
    [{ 'new/prod/values.yaml': READS }, { [PROD]: null }],
    { [BASE]: roster(), 'new/prod/values.yaml': WRITES },
  ],
  [
    "a chart's folder is renamed and edited",
    [move(BASE, 'deploy/yard/values.yaml', 'replicas: 2\n')],
    { 'deploy/yard/values.yaml': `${roster()}replicas: 2\n`, [PROD]: WRITES },
  ],
  ['a file is renamed', [move(PROD, 'deploy/live.yaml')], { [BASE]: roster(), 'deploy/live.yaml': WRITES }],
  [
    'a file is renamed and added to',
    [move(PROD, 'deploy/live.yaml', 'replicas: 2\n')],
    { [BASE]: roster(), 'deploy/live.yaml': `${WRITES}replicas: 2\n` },
  ],
  [
    'one is replaced by another',
    [{ [PROD]: null, 'eu/prod/values.yaml': OTHER }],
    { [BASE]: roster(), 'eu/prod/values.yaml': OTHER },
  ],
  [
    'one is only taken off the list',
    [{ 'eu/prod/values.yaml': READS }],
    { [BASE]: roster(), 'eu/prod/values.yaml': READS },
  ],
  [
    'its twin is renamed as it is deleted',
    [{ [PROD]: null, ...move(STAGING, 'stage.yaml') }],
    { [BASE]: roster(), 'stage.yaml': READS },
  ],
  [
    'its twin is copied, and it is deleted later',
    [{ 'deploy/staging-eu/values.yaml': READS }, { [PROD]: null }],
    { [BASE]: roster(), [STAGING]: READS, 'deploy/staging-eu/values.yaml': READS },
  ],
  [
    'it is copied as a new environment, and deleted later',
    [{ 'deploy/sandbox/values.yaml': READS }, { [PROD]: null, [STAGING]: null }],
    { [BASE]: roster(), 'deploy/sandbox/values.yaml': READS },
  ],
  ['an overlay is deleted', [{ [PROD]: null }], { [BASE]: roster(), [STAGING]: READS }],
  [
    'one is deleted as another moves',
    [{ [PROD]: null, ...move(STAGING, 'envs/staging/values.yaml') }],
    { [BASE]: roster(), 'envs/staging/values.yaml': READS },
  ],
  [
    'one is deleted, and another added later',
    [{ [PROD]: null }, { 'eu/prod/values.yaml': READS }],
    { [BASE]: roster(), 'eu/prod/values.yaml': READS },
  ],
];

async function restored(repository: object, files: string[], env = {}) {
  const config = { ...configSchema.parse({ ...RULES, ...settings(files), repository }), file: 'lapse.yaml' };
  const { register } = await snapshotsOf((await openRepository(config, env)).files, config).latest();
  const plan = planRestore(register, 'dispatch', {
    date: '2027-04-02',
    until: Date.parse('2027-04-09'),
    reason: 'INC-1',
  });
  const texts = [
    ...register.files.rosters.map(({ path, bytes }) => ({ path, content: Buffer.from(bytes).toString() })),
    ...plan.files.filter(({ path }) => files.includes(path)),
  ];
  return { texts: Object.fromEntries(texts.map(({ path, content }) => [path, content])), flags: plan.flags };
}

test.for(CASES)('a restore gives a scope only to the file that lost it, when %s', async ([, commits, expected], t) => {
  const folder = scratch(t);
  for (const changes of [frozen, ...commits]) folder.commit(changes);
  const { texts, flags } = await restored({ path: folder.root }, Object.keys(expected));
  expect([frozen[BASE], texts]).toEqual([FROZEN, expected]);
  const leftToAPerson = Object.values(expected).join().includes('depots:write')
    ? []
    : [{ detail: expect.stringContaining(PROD) }];
  expect(flags).toMatchObject(leftToAPerson);
});

test("GitHub's history serves as git's does", async (t) => {
  const github = await startGitHub({ files: frozen });
  t.onTestFinished(github.stop);
  await github.commit({ ...move(BASE, 'charts/depot/values.yaml'), ...move(PROD, 'deploy/live.yaml') });
  const expected = { 'charts/depot/values.yaml': roster(), 'deploy/live.yaml': WRITES };
  const repository = { github: github.repo, apiUrl: github.url };
  expect(await restored(repository, Object.keys(expected), { GITHUB_TOKEN: github.token })).toEqual({
    texts: expected,
    flags: [],
  });
});

test('a running worker finds the move once the old copy is deleted', async (t) => {
  const folder = scratch(t);
  const moved = 'new/prod/values.yaml';
  for (const changes of [frozen, { [moved]: READS }]) folder.commit(changes);
  const given = { ...RULES, ...settings([BASE, moved]), repository: { path: folder.root } };
  const config = { ...configSchema.parse(given), file: 'lapse.yaml' };
  const snapshots = snapshotsOf((await openRepository(config, {})).files, config);
  const moves = async () => (await snapshots.latest()).register.files.moves;
  expect(await moves()).toEqual(new Map());
  folder.commit({ [PROD]: null });
  expect(await moves()).toEqual(new Map([[PROD, moved]]));
});
