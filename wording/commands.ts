/** The console cannot show buttons, so it shows the command that does the same as each. */

import { shellWord } from '../config/shell.js';
import { BUTTONS, type Button } from './message.js';
import { nameOf } from './prose.js';

function commandFor({ action, subject, person, replaces, answered }: Button): string | undefined {
  const page = shellWord(subject);
  const email = shellWord(person?.email ?? 'EMAIL');
  const confirm = `lapse confirm ${page} --person ${email}`;
  const insteadOf = replaces ? ` --instead-of ${shellWord(replaces.email ?? nameOf(replaces))}` : '';
  const claim = `lapse claim ${page} --owner "Your Name (you@example.com)"${insteadOf}`;
  const flags = {
    mine: '',
    'not-mine': ' --not-mine',
    'hand-over': ` --hand-over ${shellWord(answered?.nominee?.email ?? 'EMAIL')}`,
  };
  const commands: Partial<Record<Button['action'], string>> = {
    claim,
    accept: claim,
    suggest: `lapse invite ${page} --person EMAIL`,
    mine: confirm,
    handOver: confirm + flags['hand-over'],
    notMine: confirm + flags['not-mine'],
    vouch: `${confirm}${flags[answered?.answer ?? 'mine']} --squad`,
  };
  return commands[action];
}

export function commandLines(buttons: Button[]): string[] {
  return buttons.flatMap((button) => {
    const command = commandFor(button);
    return command ? [`${BUTTONS[button.action].label}: ${command}`] : [];
  });
}
