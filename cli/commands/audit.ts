import { type Command, Option } from 'commander';
import { command, printJson } from '../command.js';
import { baseRegister, inSession } from '../session.js';

export const auditCommand = command(
  'audit',
  'Print every departure, reminder, act and outcome that Temporal and the change logs hold.',
  'lapse audit > lapses.csv',
)
  .addOption(new Option('--format <format>', 'how to print it').choices(['csv', 'json']).default('csv'))
  .addOption(new Option('--csv', 'the same as --format csv').implies({ format: 'csv' }))
  .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
  .action(({ format }: { format: 'csv' | 'json' }, running: Command) =>
    inSession(running, async ({ config, temporal }) => {
      const [{ auditRows, toCsv }, { lapsesOf }] = await Promise.all([
        import('../audit-rows.js'),
        import('../../client/lapses.js'),
      ]);
      const rows = auditRows(await lapsesOf(temporal).runs(), await baseRegister(config));
      if (format === 'json') printJson(rows);
      else process.stdout.write(toCsv(rows));
    }),
  );
