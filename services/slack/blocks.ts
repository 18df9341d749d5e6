import type { KnownBlock } from '@slack/web-api';
import type { Message } from '../../wording/message.js';
import { escapeSlack, toPlain, toSlack } from '../../wording/prose.js';
import { toActions } from './buttons.js';

const SECTION_LIMIT = 3000;
const BLOCK_LIMIT = 50;
/** Slack refuses a whole message from about 11,000 characters. This leaves room for its plain text, and the note of what was cut. */
const SIZE_LIMIT = 10_000;

const section = (text: string): KnownBlock => ({ type: 'section', text: { type: 'mrkdwn', text, verbatim: true } });
const context = (text: string): KnownBlock => ({
  type: 'context',
  elements: [{ type: 'mrkdwn', text, verbatim: true }],
});

export function toBlocks(
  { headline, paragraphs, rows = [], buttons = [], footnote }: Message,
  register: string,
): { text: string; blocks: KnownBlock[] } {
  const blocks: KnownBlock[] = [];
  const smallPrint = sections(footnote ? [toSlack(footnote)] : []).map(context);
  const room = SIZE_LIMIT - JSON.stringify([toActions(buttons, register, BLOCK_LIMIT), smallPrint]).length;
  let cut = 0;
  const add = (lines: number, more: KnownBlock[]) => {
    const all = [...blocks, ...more];
    // The last three places are kept for the note of what was cut, the buttons and the small print.
    if (cut > 0 || all.length > BLOCK_LIMIT - 3 || JSON.stringify(all).length > room) cut += lines;
    else blocks.push(...more);
  };
  for (const text of paragraphs.flatMap((lines) => sections(lines.map(toSlack))))
    add(text.split('\n').length, [section(text)]);
  for (const row of rows)
    add(1, [...sections([toSlack(row.line)]).map(section), ...toActions(row.buttons, register, blocks.length + 1)]);
  if (cut > 0) blocks.push(section(`… and ${cut} more, which one message has no room for.`));
  blocks.push(...toActions(buttons, register, blocks.length), ...smallPrint);
  return { text: escapeSlack(toPlain([headline]).slice(0, 500)), blocks };
}

function sections(lines: string[]): string[] {
  const packed: string[] = [];
  for (const whole of lines) {
    const line =
      whole.length > SECTION_LIMIT ? `${whole.slice(0, SECTION_LIMIT - 1).replace(/<[^>]*$|&\w*$/, '')}…` : whole;
    const last = packed.at(-1);
    if (last !== undefined && last.length + line.length < SECTION_LIMIT) packed[packed.length - 1] = `${last}\n${line}`;
    else packed.push(line);
  }
  return packed;
}
