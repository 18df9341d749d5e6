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
    changesTo: async (head, path) =>
      (await git.run(['rev-list', '--max-count=2', head, '--', path])).toString().match(/\w+/g) ?? [],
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
