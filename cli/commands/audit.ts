import { type Command, Option } from 'commander';
import { UsageError } from '../../config/errors.js';
import { toInstant } from '../../config/instant.js';
import { command, configOf, printJson } from '../command.js';
import { baseRegister, inSession, type Session } from '../session.js';
import { printable } from '../terminal.js';

interface Options {
  format: 'csv' | 'json';
  page?: string;
  since?: string;
  asOf?: string;
  scope?: string;
}

async function print<Row extends object>(rows: Row[], columns: (keyof Row & string)[], { format }: Options) {
  if (format === 'json') printJson(rows);
  else process.stdout.write((await import('../csv.js')).toCsv(rows, columns));
}

async function printEvents({ config, temporal }: Session, options: Options): Promise<void> {
  const { page, since } = options;
  const [{ AUDIT_COLUMNS, auditRows, narrowed }, { lapsesOf }, { reviewEvents }] = await Promise.all([
    import('../audit-rows.js'),
    import('../../client/lapses.js'),
    import('../../client/reviews.js'),
  ]);
  const from = since === undefined ? undefined : toInstant(since);
  const register = await baseRegister(config);
  const all = auditRows(await lapsesOf(temporal).runs(), await reviewEvents(temporal), register);
  // A deleted page may still have rows. Otherwise this catches a misspelt name.
  if (page && !all.some((row) => row.page === page))
    (await import('../../register/register.js')).findPage(register, page);
  await print(narrowed(all, { page, since: from }), AUDIT_COLUMNS, options);
}

async function printAccess(day: string, running: Command, options: Options): Promise<void> {
  const [config, { ACCESS_COLUMNS, accessOn }] = await Promise.all([configOf(running), import('../audit-as-of.js')]);
  const { rows, doubts } = await accessOn(day, config, options);
  for (const doubt of doubts) console.error(`warning: ${printable(doubt)}`);
  await print(rows, ACCESS_COLUMNS, options);
}

export const auditCommand = command(
  'audit',
  'Print every departure, reminder, review, answer, merge and deployment that Temporal and the change logs hold, or with --as-of who could do what on a day.',
  "lapse audit --since 2026-10-01 > lapses.csv\n  lapse audit --as-of 2026-09-30 --scope '*:write'",
)
  .option('--page <slug>', 'only this page')
  .option('--since <date>', 'only from this ISO day or instant on')
  .addOption(
    new Option('--as-of <day>', "each client's scopes at the end of this UTC day, from git alone").conflicts('since'),
  )
  .option('--scope <pattern>', 'with --as-of: only these scopes, where * matches anything')
  .addOption(new Option('--format <format>', 'how to print it').choices(['csv', 'json']).default('csv'))
  .addOption(new Option('--csv', 'the same as --format csv').implies({ format: 'csv' }))
  .addOption(new Option('--json', 'the same as --format json').implies({ format: 'json' }))
  .action((options: Options, running: Command) => {
    if (options.asOf !== undefined) return printAccess(options.asOf, running, options);
    if (options.scope !== undefined) throw new UsageError('--scope narrows the access of one day. Give --as-of too.');
    return inSession(running, (session) => printEvents(session, options));
  });
