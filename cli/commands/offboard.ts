import { type Command, Option } from 'commander';
import type { Leaver } from '../../client/notice.js';
import { UsageError } from '../../config/errors.js';
import { command, type JobFlags, printJson, withJobFlags } from '../command.js';
import { inSession, requireKnownPage } from '../session.js';

interface Options extends JobFlags, Leaver {
  file?: string;
  page?: string[];
}

export const offboardCommand = withJobFlags(
  command(
    'offboard',
    'Give notice that someone has left, and start a clock on each page that they own.',
    'lapse offboard --email mara@example.com --name "Mara Lindqvist" --last-day 2027-01-29',
  )
    .option('--email <email>', "the leaver's email")
    .option('--github <login>', "the leaver's GitHub login")
    .option('--name <name>', "the leaver's full name")
    .option('--learned <date>', 'when the squad learned, if before today')
    .option('--last-day <date>', 'their last day; the clock waits until it is over')
    .option('--manager <email>', 'who also gets the reminders')
    .option(
      '--page <slug>',
      'for a move: they are still here, and give up this page (repeatable)',
      (slug, more: string[] = []) => [...more, slug],
    )
    .addOption(
      new Option('--file <file>', 'a CSV or JSON list of leavers').conflicts(['email', 'github', 'name', 'page']),
    ),
).action(async ({ file, page: pages, as, dryRun, confirm, json, ...flags }: Options, running: Command) => {
  if (!file && !flags.email && !flags.github && !flags.name) {
    throw new UsageError('Say who has left: give --email, --github, --name or --file.');
  }
  await inSession(running, async (session) => {
    const [{ leaversFromFile }, { formatOffboarding }] = await Promise.all([
      import('../leavers-file.js'),
      import('../report-text.js'),
    ]);
    for (const page of pages ?? []) await requireKnownPage(session, page);
    const list = file ? await leaversFromFile(session, file, { ...flags, confirm }) : undefined;
    const report = await session.client.offboard(list?.leavers ?? { ...flags, pages }, {
      by: as,
      dryRun,
      confirm,
      fromFile: Boolean(file),
    });
    if (json) printJson({ ...report, file: list?.reading });
    else console.log(formatOffboarding(report, list?.reading));
    if (report.withheld || list?.reading.problems.length) process.exitCode = 1;
  });
});
