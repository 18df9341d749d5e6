import type { Command } from 'commander';
import { command, printJson } from '../command.js';
import { inSession, requireKnownPage } from '../session.js';

export const statusCommand = command(
  'status [page]',
  "List the lapses, open ones first, or show one page's timeline. Needs no worker.",
  'lapse status dispatch',
)
  .option('--json', 'print an array of lapses as JSON')
  .action((page: string | undefined, { json }: { json?: boolean }, running: Command) =>
    inSession(running, async (session) => {
      const { formatList, formatTimeline, warningsFor } = await import('../status-text.js');
      const rows = await session.client.status(page);
      const [first] = rows;
      if (page !== undefined && !first) await requireKnownPage(session, page);

      if (json) printJson(rows);
      else if (page === undefined) console.log(formatList(rows, Date.now()));
      else
        console.log(
          first
            ? formatTimeline(first, Date.now())
            : `${page} has no lapse that Temporal still holds. See \`lapse audit\`.`,
        );
      for (const warning of await warningsFor(session.temporal, rows)) console.error(`Warning: ${warning}`);
    }),
  );
