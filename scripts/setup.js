// Makes a fresh clone ready to run. It can use nothing but Node itself.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

function fail(message) {
  console.error(message);
  process.exit(1);
}

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19))
  fail(`This is Node ${process.versions.node}. Install Node 20.19 or later.`);
const [, gitMajor = 0, gitMinor = 0] = (/(\d+)\.(\d+)/.exec(spawnSync('git', ['version']).stdout) ?? []).map(Number);
if (gitMajor < 2 || (gitMajor === 2 && gitMinor < 38))
  fail('This needs git 2.38 or later on PATH. Install it, and run this again.');

// Installing builds too, through the prepare script.
const isInstalled = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');
console.error(isInstalled ? 'Building…' : 'Installing the dependencies, then building…');
const command = isInstalled ? 'npm run --silent build' : 'npm ci --include=dev --no-audit --no-fund';
if (spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status !== 0)
  fail(`\`${command}\` failed. Its output is above.`);
