import { PAGE_LIMIT, ROSTER_LIMIT, type SourceFile } from '../source.js';
import { lineNumber } from '../splice.js';
import { decode } from './decode.js';
import { layoutOf } from './layout.js';
import { type Mentions, mentionsIn } from './mentions.js';
import { outlineOf } from './outline.js';
import { type Listing, listedIn } from './principals.js';

/** A Markdown file in the register that is not read as a page, but looks like one. It can only spare access. */
export interface Stray extends Listing {
  path: string;
  line: number;
  mentions: Mentions;
  /** Set once its history has been read: where it stood while it was a page. */
  formerPaths?: string[];
}

export function emptyStray(path: string): Stray {
  return { path, line: 1, listed: [], listsNone: false, hasLaterSection: false, mentions: { inFile: '' } };
}

const PAGE_LABEL = /^[ \t|#*_+\\-]{0,12}(?:counterpart[ -]owners?|principals?)[*_ \\]{0,6}(?:[:|]|$)/im;

/** What can be made of a file that is not exact text. UTF-16 shows as ASCII between NULs. */
export function salvage({ bytes }: SourceFile): { text: string; mentions: Mentions } {
  const saved = new TextDecoder()
    .decode(bytes)
    .replaceAll('\0', '')
    .replace(/^\ufffd+/, '');
  const { text } = decode(saved);
  return { text, mentions: { ...mentionsIn(text), cutShort: bytes.length > ROSTER_LIMIT } };
}

/** The text of a file that is only looked at, and never edited. */
export function looseTextOf(file: SourceFile): string {
  return salvage(file).text.replace(/\r(?!\n)/g, '\n');
}

/** What is left of a page that was emptied or cut short: front matter, perhaps unclosed, a title and a quoted summary. */
export function hasNoBody(text: string): boolean {
  const lines = outlineOf(text).visible.split('\n');
  return lines[0]?.trim() === '---' || !lines.some((line) => /^\s*[^\s#>]/.test(line));
}

/** Undefined for a file with nothing of a page about it. One with no body counts only where a page `mayStand`. */
export function parseStray(file: SourceFile, mayStand = false): Stray | undefined {
  const { text, mentions } = salvage(file);
  const label = text.search(PAGE_LABEL);
  const isEmptied = mayStand && file.bytes.length <= PAGE_LIMIT && hasNoBody(looseTextOf(file));
  if (label < 0 && !mentions.inFile && !mentions.cutShort && !isEmptied) return undefined;
  const stray = { ...emptyStray(file.path), line: lineNumber(text, Math.max(label, 0)), mentions };
  if (file.bytes.length > PAGE_LIMIT) return stray;
  const layout = layoutOf(text);
  return { ...stray, ...listedIn(layout), mentions: mentionsIn(layout.text, layout) };
}
