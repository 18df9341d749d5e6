import { LapseError } from '../../config/errors.js';
import { type Entry, type Files, missingBase } from '../repository.js';
import type { Git } from './run.js';

/** Reads commits, never working files: what is not committed to the base branch has not happened. */
export function localFiles(git: Git, base: string): Files {
  async function entries(...args: string[]): Promise<Entry[]> {
    const listing = await git.run(['ls-tree', '-z', '--long', ...args]);
    return listing
      .toString()
      .split('\0')
      .flatMap((line) => {
        const [, mode, sha, size, path] = /^(\d+) blob (\w+) +(\d+)\t(.*)$/s.exec(line) ?? [];
        return mode && sha && path ? [{ path, sha, mode, size: Number(size) }] : [];
      });
  }
  const commits = async (...args: string[]) => (await git.run(['rev-list', ...args])).toString().match(/\w+/g) ?? [];

  return {
    async head() {
      const { code, stdout, stderr } = await git.attempt([
        'rev-parse',
        '--show-prefix',
        '--verify',
        '--quiet',
        `refs/heads/${base}^{commit}`,
      ]);
      const [prefix, commit] = stdout.toString().split('\n');
      if (stderr && code !== 0)
        throw new LapseError(`repository.path is not a usable git repository (${stderr.split('\n')[0]}).`);
      if (prefix)
        throw new LapseError(`repository.path must be the root of its git repository, not its folder ${prefix}.`);
      if (!commit) throw missingBase(base, 'it was renamed or deleted, or has no commit yet');
      return commit;
    },
    list: (commit, folder, options) =>
      entries(...(options?.deep ? ['-r'] : []), commit, ...(folder ? ['--', `${folder}/`] : [])),
    paths: async (commit) => (await entries('-r', commit)).map(({ path }) => path),
    changesTo: (head, path, most) => commits(`--max-count=${most}`, head, '--', path),
    parentOf: async (commit) => (await commits('--max-count=1', '--parents', commit))[1],
    async read(wanted) {
      const blobs = new Map<string, Uint8Array>();
      if (wanted.length === 0) return blobs;
      const batch = await git.run(['cat-file', '--batch'], wanted.map(({ sha }) => `${sha}\n`).join(''));
      let at = 0;
      for (const { sha, size, path } of wanted) {
        const start = batch.indexOf('\n', at) + 1;
        if (batch.toString('utf8', at, start) !== `${sha} blob ${size}\n`)
          throw new LapseError(`git cannot read ${path}.`);
        blobs.set(sha, batch.subarray(start, start + size));
        at = start + size + 1;
      }
      return blobs;
    },
    urlOf: () => undefined,
  };
}
