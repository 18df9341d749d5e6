import type { Command } from 'commander';
import { printBatch } from '../batch-text.js';
import { command, type JobFlags, signed } from '../command.js';
import { inSession } from '../session.js';

export const recoverCommand = signed(
  command(
    'recover [page]',
    'Resume the lapses that the ledger holds and Temporal has lost.',
    'lapse recover --dry-run',
  ),
)
  .option('--dry-run', 'say what would go on, and resume nothing')
  .option('--json', 'print the report as JSON')
  .action((page: string | undefined, flags: JobFlags, running: Command) =>
    inSession(running, async ({ client }) => {
      const report = await client.recover({ page, by: flags.as, dryRun: flags.dryRun });
      printBatch(report, flags, page ? `The clock of ${page} is not lost.` : 'No clock is lost.');
    }),
  );
