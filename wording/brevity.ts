/** Keeps a message short enough to be read. */

import { BUTTONS, type ButtonText, type Message } from './message.js';
import { codes, type Line, toSlack } from './prose.js';

const wordsIn = (text: string) => text.match(/\S+/g) ?? [];

/** Counts all the words of a message, including the labels of its buttons and their confirmation dialogs. */
export function wordCount({ paragraphs, rows = [], buttons = [], footnote = [] }: Message): number {
  const lines = [...paragraphs.flat(), ...rows.map(({ line }) => line), footnote].map(toSlack);
  const labels = [...rows.flatMap((row) => row.buttons), ...buttons].flatMap(({ action }) => {
    const { label, confirm }: ButtonText = BUTTONS[action];
    return [label, ...Object.values<string>(confirm ?? {})];
  });
  return wordsIn([...lines, ...labels].join(' ')).length;
}

/** Writes it with less and less `detail`, from `most` down to 1, until it fits. */
export function withinWords(limit: number, most: number, write: (detail: number) => Message): Message {
  const message = write(most);
  return most <= 1 || wordCount(message) <= limit ? message : withinWords(limit, most - 1, write);
}

/**
 * The first `count` words, cut back to a full stop if there is one in the second half. The characters are limited too,
 * since some languages are written without spaces.
 */
export function firstWords(text: string, count: number): string {
  const words = wordsIn(text);
  const start = words
    .slice(0, count)
    .join(' ')
    .slice(0, count * 15);
  if (start === words.join(' ')) return start;
  const sentences = /^.*[.!?](?= |$)/.exec(start)?.[0] ?? '';
  return sentences.length > start.length / 2 ? sentences : `${start}…`;
}

/** The first few, and how many more there are. */
export function firstFew(names: string[], count: number, total = names.length): string {
  const shown = names.slice(0, count);
  if (shown.length === 0) return String(total);
  return shown.join(', ') + (total > shown.length ? ` and ${total - shown.length} more` : '');
}

/** Like `firstFew`, with each name shown as code. */
export function firstCodes(names: string[], count: number): Line {
  return [...codes(names.slice(0, count)), names.length > count ? ` and ${names.length - count} more` : ''];
}
