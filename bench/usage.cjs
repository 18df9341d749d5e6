// Preloaded into each measured process.
const { readFileSync, writeSync } = require('node:fs');

function usage() {
  if (process.platform !== 'linux') return process.resourceUsage();
  // On Linux, maxRSS starts at the size of the parent, which here is the test runner. VmHWM is this process's own peak.
  const [, kilobytes] = /^VmHWM:\s*(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'));
  return { ...process.resourceUsage(), maxRSS: Number(kilobytes) };
}

if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => writeSync(2, `\nUSAGE ${JSON.stringify(usage())}\n`));
}
