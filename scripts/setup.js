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
if (spawnSync('git', ['--version']).error) fail('git is not on PATH. Install it, and run this again.');

// Installing builds too, through the prepare script.
const isInstalled = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');
console.error(isInstalled ? 'Building…' : 'Installing the dependencies, then building…');
const command = isInstalled ? 'npm run --silent build' : 'npm ci --include=dev --no-audit --no-fund';
if (spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status !== 0)
  fail(`\`${command}\` failed. Its output is above.`);
