import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, inject, test } from 'vitest';
import { packageFile } from '../../config/package.js';
import { launch, scratch } from '../support/processes.js';

const run = async (cwd: string, program: string, ...args: string[]) =>
  (await promisify(execFile)(program, args, { cwd, maxBuffer: 2 ** 26 })).stdout.trim();
const ROOT = packageFile('');

const SOURCES = {
  async 'a tarball'(into: string) {
    return join(
      into,
      (await run(ROOT, 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', into)).split('\n').at(-1) ??
        '',
    );
  },
  // What is committed, not the working files.
  'a git URL': async () => `git+${pathToFileURL(ROOT)}#${await run(ROOT, 'git', 'rev-parse', 'HEAD')}`,
};

const AUTOMATION = `import { connectLapse } from 'ownership-lapse';
const lapse = await connectLapse();
const { started } = await lapse.offboard({ email: 'mara@example.com' });
console.log(started, (await lapse.status('dispatch'))[0].state);
await lapse.close();
`;

test.for(Object.entries(SOURCES))(
  'installed from %s, the demo, lapse dev and the library work',
  async ([, source], t) => {
    const { root, commit } = scratch(t, {
      'package.json': '{"type": "module"}',
      'automation.js': AUTOMATION,
      '.gitignore': 'node_modules\n',
    });
    await run(root, 'npm', 'install', '--no-audit', '--no-fund', await source(root));
    expect(existsSync(join(root, 'node_modules/ownership-lapse/dist/client/index.d.ts'))).toBe(true);
    const lapse = (command: string) =>
      launch([command], root, { TEMPORAL_CLI: inject('temporal').binary }, join(root, 'node_modules/.bin/lapse'));

    const demo = await lapse('demo').done;
    expect(demo).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(
        /To #routing: Depot: dispatch needs a new owner.*What breaks:.*is now owned by Tomas.*### What goes.*^- +- routes:write/ms,
      ),
    });

    cpSync(join(root, 'node_modules/ownership-lapse/examples/register'), root, { recursive: true });
    commit({});
    const dev = lapse('dev');
    t.onTestFinished(async () => void (await dev.kill('SIGTERM')));
    await dev.saying('Ready');
    expect(await launch([], root, {}, join(root, 'automation.js')).done).toMatchObject({
      code: 0,
      stdout: '2 counting\n',
    });
  },
);
