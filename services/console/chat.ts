import { WORK_REQUESTS } from '../../lifecycle/audience.js';
import { commandLines } from '../../wording/commands.js';
import type { Message } from '../../wording/message.js';
import { type Line, toPlain } from '../../wording/prose.js';
import { describeAudience } from '../../wording/sentences.js';
import type { Chat } from '../chat.js';

/** Stands in for Slack, with a command in the place of each button. */
export function consoleChat(write: (text: string) => void): Chat {
  return {
    async ensurePosted({ to, key }, message) {
      // A work request repeats what the squad is told.
      const lines = to === WORK_REQUESTS ? [[message.headline]] : linesOf(message);
      write([toPlain([`[to ${describeAudience(to)}]`]), ...lines.map((line) => `    ${toPlain(line)}`)].join('\n'));
      return { channel: to, ts: key };
    },
    replace: async () => {},
  };
}

function linesOf({ paragraphs, rows = [], buttons = [], footnote }: Message): Line[] {
  return [
    ...paragraphs.flat(),
    ...rows.flatMap((row) => [row.line, ...commandLines(row.buttons).map((command) => [`  ${command}`])]),
    ...commandLines(buttons).map((command) => [command]),
    ...(footnote ? [footnote] : []),
  ];
}
