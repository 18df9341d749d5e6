import type { Command } from 'commander';
import { command, printJson } from '../command.js';
import { inSession, requireKnownPage } from '../session.js';
import { printable } from '../terminal.js';

export const statusCommand = command(
  'status [page]',
  "List the lapses, open ones first, and who is still to answer the review, or show one page's timeline. Needs no worker.",
  'lapse status dispatch',
)
  .option('--json', 'print an array of lapses as JSON')
  .action((page: string | undefined, { json }: { json?: boolean }, running: Command) =>
    inSession(running, async (session) => {
      const { formatList, formatTimeline, openMatters, warningsFor } = await import('../status-text.js');
      const [{ findLost }, { watcherOf }, { describeLost }] = await Promise.all([
        import('../../client/recover.js'),
        import('../../client/watcher.js'),
        import('../../wording/watcher-warnings.js'),
      ]);
      const rows = await session.client.status(page);
      const [first] = rows;
      if (page !== undefined && !first) await requireKnownPage(session, page);

      const { lost, unchecked } = await findLost(session.temporal, session.config, rows);
      const isAllLost = !first && (page === undefined ? lost.length > 0 : lost.includes(page));
      if (json) printJson(rows);
      else if (isAllLost) console.log(printable(describeLost(page === undefined ? lost : [page])));
      else if (page === undefined) console.log(formatList(rows, Date.now()));
      else
        console.log(
          first
            ? formatTimeline(first, Date.now())
            : `${page} has no open or recent lapse. \`lapse audit\` has any earlier ones.`,
        );
      const watched = await watcherOf(session.temporal).status();
      for (const line of await openMatters(session.temporal, watched, page)) console[json ? 'error' : 'log'](line);
      const warnings = [
        lost.length > 0 && (json || !isAllLost) && describeLost(lost),
        unchecked,
        ...(await warningsFor(session.temporal, rows, watched, page)),
      ];
      for (const warning of warnings) if (warning) console.error(`Warning: ${printable(warning)}`);
    }),
  );
