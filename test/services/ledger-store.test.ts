import { expect, test } from 'vitest';
import { TransientError } from '../../config/errors.js';
import { configSchema } from '../../config/schema.js';
import type { Fact } from '../../lifecycle/facts.js';
import { refOf } from '../../services/ledger-store.js';
import { openRepository } from '../../services/open-repository.js';
import { startGitHub } from '../support/github.js';
import { type Finishing, scratch } from '../support/processes.js';
import { PAGES, RULES } from '../support/sample.js';

const REF = refOf('ledger', PAGES);
const undo = (id: string, day = '2027-03-01'): Fact => ({
  type: 'undo',
  id,
  at: Date.parse(day),
  since: 0,
  by: 'a test',
  reason: id,
});

const HOSTS = {
  async git(t: Finishing) {
    const folder = scratch(t);
    folder.commit({ 'README.md': '# Fleet\n' });
    return () => openRepository(configSchema.parse({ ...RULES, repository: { path: folder.root } }), {});
  },
  async GitHub(t: Finishing) {
    const github = await startGitHub();
    t.onTestFinished(github.stop);
    return () =>
      openRepository(configSchema.parse({ ...RULES, repository: { github: github.repo, apiUrl: github.url } }), {
        GITHUB_TOKEN: github.token,
      });
  },
};

test.for(['git', 'GitHub'] as const)(
  'on %s, two writers add to the ledger, erase nothing, and then leave it still',
  async (host, t) => {
    const open = await HOSTS[host](t);
    const [one, other] = [await open(), await open()];
    const [ours, theirs] = [
      [undo('a'), undo('b', '2027-04-01')],
      [undo('a'), undo('c')],
    ];
    await one.store.add(ours);
    await other.store.add(theirs);
    const tip = await one.refs.tip(REF);
    await one.store.add(ours);
    await other.store.add(theirs);
    expect(await one.refs.tip(REF)).toBe(tip);
    expect((await one.store.read()).files).toEqual([[undo('a'), undo('c')], [undo('b', '2027-04-01')]]);
  },
);

test.for(['git', 'GitHub'] as const)(
  'on %s, the loser of a race overwrites nothing, and a damaged line is kept and named',
  async (host, t) => {
    const { refs, store } = await (await HOSTS[host](t))();
    const write = (parent: string | undefined, content: string) =>
      refs.commit(REF, parent, 'A test', [{ path: '2027-03.jsonl', mode: '100644', content }]);
    for (const winner of ['created', 'moved']) {
      const parent = await refs.tip(REF);
      await write(parent, `${JSON.stringify(undo(winner))}\n{"type": "cut off`);
      await expect(write(parent, '')).rejects.toThrow(TransientError);
    }
    await store.add([undo('later')]);
    expect(await store.read()).toEqual({
      files: [[undo('moved'), undo('later')]],
      damaged: [`${REF}:2027-03.jsonl:2`],
    });
  },
);
