import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { packageFile } from '../config/package.js';
import { type Finishing, launch, scratch } from '../test/support/processes.js';
import { ROSTER, RULES } from '../test/support/sample.js';
import { manyPages, median, report, seconds } from './measure.js';

const GATE = ['check', '--base', 'main'];

type Repository = ReturnType<typeof scratch>;

/** Gives a client a scope and leaves its page alone: a change that fails, so that the search for a revert is timed too. */
function withChange(repository: Repository, roster: string, prepare = (_: Repository) => {}): string {
  repository.commit({});
  prepare(repository);
  repository.git('checkout', '--quiet', '-b', 'change');
  const text = readFileSync(join(repository.root, roster), 'utf8');
  repository.commit({ [roster]: text.replace('- vans:read', '- keys:write\n        - vans:read') });
  return repository.root;
}

function sample(t: Finishing, prepare?: (repository: Repository) => void): string {
  const repository = scratch(t);
  cpSync(packageFile('examples/register'), repository.root, { recursive: true });
  return withChange(repository, 'charts/depot/values.yaml', prepare);
}

/** 20,000 commits, each of which adds a file that is not the register's. */
function withLongHistory({ root, git }: Repository): void {
  const now = Math.floor(Date.now() / 1000);
  const commit = (index: number) =>
    `commit refs/heads/main\ncommitter A <a@example.com> ${now} +0000\ndata 4\nEdit\n${index === 0 ? 'from refs/heads/main^0\n' : ''}` +
    `M 100644 inline src/${index % 200}/${index}.yaml\ndata <<END\nfile: ${index}\nEND\n`;
  execFileSync('git', ['fast-import', '--quiet'], {
    cwd: root,
    input: Array.from({ length: 20_000 }, (_, index) => commit(index)).join(''),
  });
  git('reset', '--quiet', '--hard');
}

/** The median time of each, from runs in turn. */
async function timesOf(...runs: [root: string, args: string[]][]): Promise<number[]> {
  const times = runs.map((): number[] => []);
  for (let round = 0; round < 11; round += 1) {
    for (const [index, [root, args]] of runs.entries()) {
      const { done } = launch(args, root);
      times[index]?.push(await seconds(() => done));
      expect((await done).stdout).toContain(args === GATE ? ': 1 error, 0 warnings, 1 note.' : ': 0 errors');
    }
  }
  return times.map(median);
}

test('the gate against plain check, and in a large repository', async (t) => {
  const [small, large] = [sample(t), sample(t, withLongHistory)];
  const [check, gate = 0, inLarge = 0] = await timesOf([small, ['check']], [small, GATE], [large, GATE]);
  report('check --base / check on 24 pages, seconds', gate, { of: check, most: 2 });
  report('check --base with 20,000 more commits and files / without, seconds', inLarge, { of: gate, most: 1.2 });
});

test('the gate as the register grows', async (t) => {
  const sized = (pages: number) =>
    withChange(
      scratch(t, { ...manyPages(pages), 'lapse.yaml': stringify({ repository: { path: '.' }, ...RULES }) }),
      ROSTER,
    );
  const [small, medium = 0, large = 0] = await timesOf([sized(24), GATE], [sized(240), GATE], [sized(2400), GATE]);
  report('check --base at 240 / 24 pages, seconds', medium, { of: small, most: 10 });
  report('check --base at 2,400 / 240 pages, seconds', large, { of: medium, most: 10 });
});
