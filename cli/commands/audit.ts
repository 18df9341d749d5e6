import { type Command, Option } from 'commander';
import { UsageError } from '../../config/errors.js';
import { toInstant } from '../../config/instant.js';
import { command, configOf, printJson } from '../command.js';
import { inSession, type Session } from '../session.js';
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

async function printEvents(session: Session, options: Options): Promise<void> {
  const { page } = options;
  const since = options.since === undefined ? undefined : toInstant(options.since);
  const [{ readForAudit }, { auditRows }, { AUDIT_COLUMNS }, { findPage }] = await Promise.all([
    import('../audit/read.js'),
    import('../audit/rows.js'),
    import('../audit/row.js'),
    import('../../register/register.js'),
  ]);
  const { damaged, ...sources } = await readForAudit(session);
  const rows = auditRows(sources, { page, since });
  // Throws for a misspelt page. A deleted page is not an error, as long as it has rows or the ledger knows it.
  if (page && rows.length === 0 && sources.world.ledger.seenAt(page).length === 0)
    findPage(sources.world.register, page);
  for (const place of damaged) console.error(`warning: ${printable(place)} holds no fact, so a row may be missing.`);
  await print(rows, AUDIT_COLUMNS, options);
}

async function printAccess(day: string, running: Command, options: Options): Promise<void> {
  const [config, { ACCESS_COLUMNS, accessOn }] = await Promise.all([configOf(running), import('../audit/as-of.js')]);
  const { rows, doubts } = await accessOn(day, config, options);
  for (const doubt of doubts) console.error(`warning: ${printable(doubt)}`);
  await print(rows, ACCESS_COLUMNS, options);
}

export const auditCommand = command(
  'audit',
  'Print every notice with what became of it, and every reminder, review, answer, merge and deployment, or with --as-of who could do what on a day.',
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
