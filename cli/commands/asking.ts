import { type Command, Option } from 'commander';
import type { LapseClient } from '../../client/lapse-client.js';
import { LapseError } from '../../config/errors.js';
import { shellWord } from '../../config/shell.js';
import type { AnswerResult } from '../../lifecycle/asking.js';
import { command, printJson } from '../command.js';
import { inSession, requireKnownPage } from '../session.js';
import { printable } from '../terminal.js';
import { withActFlags } from './operator.js';

interface Options {
  person?: string;
  squad?: boolean;
  handOver?: string;
  notMine?: boolean;
  as?: string;
  id?: string;
  json?: boolean;
}

function asking(
  made: Command,
  ask: (client: LapseClient, page: string, options: Options) => Promise<AnswerResult>,
): Command {
  return withActFlags(made).action((page: string, options: Options, running: Command) =>
    inSession(running, async (session) => {
      await requireKnownPage(session, page);
      const outcome = await ask(session.client, page, options);
      if (options.json) printJson(outcome);
      if (outcome.result === 'refused') throw new LapseError(`${page}: ${outcome.message}`);
      if (options.json) return;
      console.log(printable(`${page}: ${outcome.message}`));
      if (!outcome.typedAs) return;
      const typed = outcome.typedAs.name ?? `@${outcome.typedAs.github}`;
      const exact = `lapse claim ${shellWord(page)} --owner "Your Name (${options.person})" --instead-of ${shellWord(typed)}`;
      console.log(printable(`The page says only "${typed}", which a notice could miss. To write it exactly: ${exact}`));
    }),
  );
}

export const inviteCommand = asking(
  command(
    'invite <page>',
    "Ask the counterpart's channel, or one person, to take a page. It starts and stops no clock.",
    'lapse invite wallboard --person tomas@example.com',
  ).option('--person <email>', 'whom to ask'),
  (client, page, { as, id, person }) => client.invite(page, { by: as, id, person }),
);

export const confirmCommand = asking(
  command(
    'confirm <page>',
    "Answer the review's question for an owner: the page is still theirs.",
    'lapse confirm dispatch --person mara@example.com',
  )
    .option('--person <email>', 'the owner who answers')
    .option('--squad', "the squad's word that this person is the owner or, alone, its own review of the page")
    .option('--hand-over <email>', 'instead, invite this person to take their place')
    .addOption(new Option('--not-mine', 'instead, give notice for this page alone').conflicts('handOver')),
  (client, page, { as, id, person, squad, handOver, notMine }) =>
    client.confirm(page, { by: as, id, person, squad, handOverTo: handOver, notMine }),
);
