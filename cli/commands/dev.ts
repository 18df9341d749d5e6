import type { Command } from 'commander';
import { command, configOf } from '../command.js';

export const devCommand = command(
  'dev',
  'Run an embedded Temporal server, with its clocks under .lapse/, and the worker. Other commands find it.',
  'lapse dev',
).action(async (_, running: Command) => {
  const [config, { runDev }] = await Promise.all([configOf(running), import('../run-dev.js')]);
  await runDev(config);
});
