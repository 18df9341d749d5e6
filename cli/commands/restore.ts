import type { Command } from 'commander';
import type { RestoreOptions } from '../../client/restore.js';
import { isoMinute } from '../../config/dates.js';
import { describeScopes } from '../../register/collections.js';
import { command, configOf, printJson, signed } from '../command.js';
import { printable } from '../terminal.js';

export const restoreCommand = signed(
  command(
    'restore <page>',
    "In an incident: propose giving a frozen page's scopes back for a while. Needs no owner, no Temporal and no worker.",
    'lapse restore dispatch --reason "INC-204: vans get no routes" --for 3d',
  ),
)
  .requiredOption('--reason <text>', 'why, for the change log')
  .option('--for <duration>', 'how long until the freeze is proposed again', '7d')
  .option('--dry-run', 'print the diff, and propose nothing')
  .option('--json', 'print the result as JSON')
  .action(
    async (
      page: string,
      { as, json, ...options }: RestoreOptions & { as?: string; json?: boolean },
      running: Command,
    ) => {
      const [config, { restore }] = await Promise.all([configOf(running), import('../../client/restore.js')]);
      const result = await restore(config, page, { ...options, by: as });
      const { diff, restored, flags, until, proposal, warning } = result;
      const lines = [
        !proposal && diff,
        `Restores ${describeScopes(restored, 'to')}. Unless the page is claimed, the freeze is proposed again at ${isoMinute(Date.parse(until))}.`,
        ...flags.map(({ detail }) => `By hand: ${detail}`),
        warning,
        proposal
          ? `Merge this, and then deploy the roster: ${proposal.url ?? proposal.branch}`
          : 'This was a dry run. Nothing was proposed.',
      ];
      if (json) printJson(result);
      else console.log(printable(lines.filter(Boolean).join('\n')));
      if (proposal) await (await import('../../client/watcher.js')).wakeIfReachable(config);
    },
  );
