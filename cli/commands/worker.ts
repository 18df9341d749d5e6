import type { Command } from 'commander';
import { command, configOf } from '../command.js';

export const workerCommand = command(
  'worker',
  'Run the worker, its HTTP endpoints and the status page on an existing Temporal.',
  'TEMPORAL_ADDRESS=temporal.example.com:7233 lapse worker',
).action(async (_, running: Command) => {
  const [config, { runWorker }] = await Promise.all([configOf(running), import('../run-worker.js')]);
  await runWorker(config, { logLevel: 'info' });
});
