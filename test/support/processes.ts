import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, type TestContext, vi } from 'vitest';
import { packageFile } from '../../config/package.js';

export type Finishing = Pick<TestContext, 'onTestFinished'>;
export type Changes = Record<string, string | null>;

export const LAPSE = packageFile('dist/bin/lapse.js');

/** The developer's own tokens, Temporal profile and git settings must never reach a test. */
export const CLEAN_ENV = {
  PATH: process.env.PATH,
  TEMPORAL_CONFIG_FILE: join(tmpdir(), 'lapse-no-such-profile.toml'),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
};

export function eventually<T>(look: () => T | Promise<T>, timeout = 60_000): Promise<T> {
  return vi.waitFor(look, { timeout, interval: 300 });
}

export const oneMessage = (code: number, words: string | RegExp) => ({
  code,
  stderr: expect.toSatisfy((text: string) => /^lapse: .*\n$/.test(text) && Boolean(text.match(words))),
});

export function launch(
  args: string[],
  cwd: string,
  env: NodeJS.ProcessEnv = {},
  entry = LAPSE,
  wrapper: string[] = [],
) {
  const [program, ...rest] = [...wrapper, process.execPath, entry, ...args];
  const child = spawn(program, rest, { cwd, env: { ...CLEAN_ENV, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const done = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
  return {
    pid: child.pid,
    output,
    done,
    kill(signal: NodeJS.Signals = 'SIGKILL') {
      child.kill(signal);
      return done;
    },
    saying: (words: string) =>
      eventually(() => {
        if (!(output.stdout + output.stderr).includes(words)) throw new Error(`No "${words}" in: ${output.stderr}`);
      }),
  };
}

export function scratch(t: Finishing, files: Changes = {}) {
  const root = mkdtempSync(join(tmpdir(), 'lapse-test-'));
  t.onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const identity = ['-c', 'user.name=A Person', '-c', 'user.email=person@example.com'];
  const git = (...args: string[]) =>
    execFileSync('git', [...identity, ...args], { cwd: root, env: CLEAN_ENV, encoding: 'utf8', stdio: 'pipe' });

  function write(changes: Changes) {
    for (const [path, text] of Object.entries(changes)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      if (text === null) rmSync(join(root, path));
      else writeFileSync(join(root, path), text);
    }
  }
  write(files);

  return {
    root,
    git,
    write,
    commit(changes: Changes) {
      git('init', '--quiet', '--initial-branch=main');
      write(changes);
      git('add', '--all', '--', ...Object.keys(changes));
      git('commit', '--quiet', '--message=Edit by hand');
    },
    branches: () => git('branch', '--list', 'lapse/*', '--format=%(refname:short)').split('\n').filter(Boolean),
    lapse: (...args: string[]) => launch(args, root).done,
  };
}
