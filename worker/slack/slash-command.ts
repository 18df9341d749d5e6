import type { SlashCommand } from '@slack/bolt';
import { just, type Message } from '../../wording/message.js';
import type { SlackServices } from '../services.js';
import { colleague } from './colleague.js';
import { previewOffboarding } from './offboard-command.js';
import { statusMessage } from './status-command.js';

function help(command: string): Message {
  const uses = [
    [command, 'lists the open lapses.'],
    [`${command} PAGE`, 'shows one page.'],
    [
      `${command} offboard @person`,
      "shows what their leaving would start, with a button to give the notice. It is for members of the squad's channel.",
    ],
  ];
  return { headline: `How to use ${command}`, paragraphs: [uses.map(([code = '', use]) => [{ code }, ` ${use}`])] };
}

/** Returns what the asker is told in private. `status PAGE` reaches a page that is called `help` or `offboard`. */
export async function answerCommand(
  services: SlackServices,
  { command, user_id: user, text }: SlashCommand,
): Promise<Message> {
  const person = await colleague(services.slack, user);
  if (!person) return just('Only a full member of this workspace can see this.');
  const [, verb = '', rest = ''] = /^(help|offboard|status)(?:\s+|$)(.*)/is.exec(text.trim()) ?? [];
  if (verb.toLowerCase() === 'help') return help(command);
  if (verb.toLowerCase() === 'offboard') return previewOffboarding(services, { user, person }, rest, command);
  return statusMessage(services, verb ? rest : text.trim());
}
