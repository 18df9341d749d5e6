import type { Command } from 'commander';
import { command, configOf, printJson } from '../command.js';
import { colors, printable } from '../terminal.js';

const PAINT = { ok: colors.green, warn: colors.yellow, fail: colors.red };

export const doctorCommand = command(
  'doctor',
  'Check Temporal, the worker, the schedule, credentials, channels and permissions. Posts nothing.',
  'lapse doctor',
)
  .option('--json', 'print the results as JSON')
  .action(async ({ json }: { json?: boolean }, running: Command) => {
    const [config, { examine }] = await Promise.all([configOf(running), import('../doctor/examine.js')]);
    const results = await examine(config, process.env);
    if (json) printJson(results);
    else
      for (const { result, check, detail } of results)
        console.log(`${PAINT[result](result.padEnd(4))}  ${check.padEnd(18)} ${printable(detail)}`);
    if (results.some(({ result }) => result === 'fail')) process.exitCode = 1;
  });
