import { type Command, Option } from 'commander';
import { UsageError } from '../../config/errors.js';
import { printBatch } from '../batch-text.js';
import { command } from '../command.js';
import { inSession } from '../session.js';
import { type ActOptions, actOn, WHY, withActFlags } from './operator.js';

interface Options extends ActOptions {
  person?: string;
  since?: string;
  dryRun?: boolean;
}

export const cancelCommand = withActFlags(
  command(
    'cancel [page]',
    'Cancel a lapse, for a mistaken notice or a rehire, or all that were entered since some time.',
    'lapse cancel dispatch --reason "She is staying"',
  )
    .requiredOption(...WHY)
    .option('--person <who>', 'whose departure to take back: an email, @handle or name (default: the newest)')
    .addOption(
      new Option(
        '--since <time>',
        'in place of a page: every notice and hand start entered since this ISO day or instant',
      ).conflicts(['person', 'id']),
    )
    .option('--dry-run', 'with --since: say what would be cancelled, and cancel nothing'),
).action((page: string | undefined, options: Options, running: Command) => {
  const { as: by, id, reason, person, since, dryRun } = options;
  if (page !== undefined && since === undefined) {
    if (dryRun) throw new UsageError('--dry-run goes with --since, and not with a page.');
    return actOn(page, options, running, (client) => client.cancel(page, { by, id, reason, person }));
  }
  if (page !== undefined || since === undefined) throw new UsageError('Give either a page or --since.');
  return inSession(running, async ({ client }) => {
    const report = await client.cancelSince(since, { by, reason, dryRun });
    printBatch(report, options, `No open lapse was entered since ${since}.`);
  });
});
