// Preloaded into each measured process.
if (require('node:worker_threads').isMainThread) {
  process.on('exit', () => require('node:fs').writeSync(2, `\nUSAGE ${JSON.stringify(process.resourceUsage())}\n`));
}
