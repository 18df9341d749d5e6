import { expect, test } from 'vitest';
import { TransientError } from '../../config/errors.js';
import type { RefFile } from '../../services/clock-store.js';
import { localRefFile } from '../../services/git/ref-file.js';
import { gitIn } from '../../services/git/run.js';
import { createOctokit } from '../../services/github/client.js';
import { githubFiles } from '../../services/github/files.js';
import { githubRefFile } from '../../services/github/ref-file.js';
import { startGitHub } from '../support/github.js';
import { type Finishing, scratch } from '../support/processes.js';

const REF = 'refs/lapse/clocks/pages';

const HOSTS: Record<string, (t: Finishing) => Promise<RefFile>> = {
  async git(t) {
    const folder = scratch(t);
    folder.commit({ 'README.md': '# Fleet\n' });
    return localRefFile(gitIn(folder.root), REF);
  },
  async GitHub(t) {
    const github = await startGitHub();
    t.onTestFinished(github.stop);
    const octokit = createOctokit(github.url, { GITHUB_TOKEN: github.token });
    const remote = { octokit, repo: { owner: 'acme', repo: 'fleet' }, base: 'main', webUrl: github.url };
    return githubRefFile(remote, githubFiles(remote), REF);
  },
};

test.for(Object.keys(HOSTS))('on %s, the loser of a race for the saved clocks overwrites nothing', async (host, t) => {
  const file = await HOSTS[host](t);
  for (const winner of ['created the ref', 'moved the ref']) {
    const parent = await file.tip();
    await file.write(winner, parent);
    await expect(file.write('lost', parent)).rejects.toThrow(TransientError);
    expect(await file.read((await file.tip()) as string)).toBe(winner);
  }
});
