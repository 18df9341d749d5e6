import { escapeMarkdown, plainText, replaceCodeSpans } from '../markdown.js';
import { outlineOf } from './outline.js';

const TAG = /(?<!\\)<\/?[A-Za-z][\w.]*(?:\s[^<>]*)?\/?>/g;
const LIST_ITEM = /^\s*(?:[*+-]|\d+[.)]) +/;
const HEADING_OR_QUOTE = /^\s*(?:#+|>) +/;

/** The start of a section as one plain paragraph, without its markup, comments and components. */
export function asRunningText(markdown: string): string {
  const lines = replaceCodeSpans(outlineOf(markdown).visible.slice(0, 5000), escapeMarkdown)
    .replace(TAG, ' ')
    .split('\n');
  // List items often have no full stop, and would run into each other.
  const text = lines.reduce((before, line) => {
    const needsStop = LIST_ITEM.test(line) && /[^\s.,;:!?]\s*$/.test(before);
    return `${before.trimEnd()}${needsStop ? ';' : ''} ${line.replace(LIST_ITEM, '').replace(HEADING_OR_QUOTE, '')}`;
  }, '');
  return plainText(text);
}
