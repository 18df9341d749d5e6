import { setTimeout } from 'node:timers/promises';
import type { LapseClient } from '../../client/lapse-client.js';
import { LapseError } from '../../config/errors.js';
import { shellWord } from '../../config/shell.js';
import { addressOf, SQUAD, WORK_REQUESTS } from '../../lifecycle/audience.js';
import type { State } from '../../lifecycle/states.js';
import type { Chat } from '../../services/chat.js';
import { BUTTONS } from '../../wording/message.js';
import { toPlain } from '../../wording/prose.js';
import { colorDiffLine } from '../plan-text.js';
import { colors } from '../terminal.js';
import type { TimeLapse } from './time-lapse.js';

const LEAVER = 'mara@example.com';
const MANAGER = 'lena@example.com';
const CLAIMANT = 'Tomas Brandt (@tbrandt, tomas@example.com)';
const CLAIMED = 'billing-export';
const LAPSING = 'dispatch';
const UNOWNED = 'wallboard';
const NOMINEE = 'Noor Haddad (noor@example.com)';
const LAST_DAY = 90;

interface Cast {
  client: LapseClient;
  git(...args: string[]): Promise<string>;
  time: TimeLapse;
}

function narrate(time: TimeLapse, text: string): void {
  console.log(`${colors.dim(`day ${String(time.day()).padStart(2)}`)}  ${text}`);
}

/**
 * Prints the messages that would notify somebody in Slack. Most are shown as a headline. The first one that each reader
 * outside the squad gets about the lapsing page is shown in full.
 */
export function narratedChat(time: TimeLapse): Chat {
  return {
    async ensurePosted({ to, key, thread, isLoud }, { headline, paragraphs, buttons = [], footnote }) {
      if (to === WORK_REQUESTS || (thread && !isLoud)) return { channel: to, ts: key };
      narrate(time, `${colors.cyan(`To ${to === SQUAD ? 'the squad' : addressOf(to)}:`)} ${headline}`);
      if (to !== SQUAD && !thread && buttons[0]?.subject === LAPSING) {
        const labels = buttons.map(({ action }) => `[${BUTTONS[action].label}]`).join(' ');
        const lines = [...paragraphs.slice(1).flat(), [labels], footnote ?? []];
        console.log(lines.map((line) => `          ${toPlain(line)}`).join('\n'));
      }
      return { channel: to, ts: key };
    },
    replace: async () => {},
  };
}

export async function tellStory({ client, git, time }: Cast): Promise<void> {
  async function branchOnce(page: string, state: State): Promise<string> {
    while (time.day() < LAST_DAY) {
      const [status] = await client.status(page);
      if (status?.state === state && status.proposal && status.timeline.some(({ type }) => type === 'proposed'))
        return status.proposal.branch;
      await setTimeout(200);
    }
    throw new LapseError(`The demo gave up waiting for ${page} to be ${state}.`);
  }

  // Warm up with a dry run. The first workflow takes a few seconds, which would be days of the story.
  await client.offboard({ email: LEAVER }, { dryRun: true });
  console.log('\nThe real workflows, on a made-up register. Each second stands for a day.\n');
  time.begin();
  narrate(time, colors.bold(`$ lapse offboard --email ${LEAVER} --manager ${MANAGER}`));
  const { pages } = await client.offboard({ email: LEAVER, manager: MANAGER }, { by: 'the squad' });
  for (const { page, result, message } of pages.items)
    narrate(time, `${page}: ${result === 'started' ? 'clock started' : `${result}. ${message}`}`);

  await time.until(9);
  narrate(time, colors.bold(`$ lapse claim ${shellWord(CLAIMED)} --owner "${CLAIMANT}"`));
  await client.claim(CLAIMED, { owner: CLAIMANT, by: 'the Billing team' });
  const claim = await branchOnce(CLAIMED, 'claiming');
  await time.until(11);
  narrate(time, colors.bold('A person merges the claim.'));
  await git('merge', '--ff-only', claim);

  await time.until(16);
  narrate(time, `${UNOWNED} has never had an owner, so no departure could bring it to light.`);
  narrate(time, colors.bold(`$ lapse invite ${shellWord(UNOWNED)} --person "${NOMINEE}"`));
  await client.invite(UNOWNED, { person: NOMINEE, by: 'the squad' });
  await time.until(18);
  narrate(time, colors.bold('Noor presses Accept.'));
  await client.claim(UNOWNED, { owner: NOMINEE, by: NOMINEE });
  const adoption = await branchOnce(UNOWNED, 'claiming');
  await time.until(23);
  narrate(time, colors.bold('A person merges that too.'));
  await git('merge', '--no-edit', adoption);

  const freeze = await branchOnce(LAPSING, 'proposed');
  await time.until(time.day() + 1.5);
  const text = await git('log', '-1', '--format=%B', freeze);
  console.log(`\n${colors.bold('The pull request')}\n\n${text.replace(/\s*Lapse-Plan:.*/s, '')}`);
  const diff = (await git('diff', '--no-color', '--no-ext-diff', '--unified=2', 'main', freeze)).split('\n');
  console.log(
    `\n${colors.bold('Its diff')}\n\n${diff
      .filter((line) => !/^(?:diff|index) /.test(line))
      .map(colorDiffLine)
      .join('\n')}`,
  );
  console.log(
    'lapse stops here: only a person merges. To try it on your own register, run `lapse init` in its checkout.',
  );
}
