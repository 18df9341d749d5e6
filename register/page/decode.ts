/**
 * Editors save one character in many ways: `'` as `&#39;`, `@` as `\@`, a space as `&#x20;`.
 * Readers see the page with each of these decoded, and their edits are carried back to the page as it was saved.
 */
import { decodeHTMLStrict } from 'entities/decode';
import { applySplices, type Splice } from '../splice.js';

export interface Decoded {
  /** A character that would be markup keeps a backslash, so `&lt;` becomes `\<`. Lines keep their numbers. */
  text: string;
  /** The page as saved, with splices made whose offsets are those of `text`. */
  edit(splices: Splice[]): string;
}

/** An escape, a character reference or an invisible mark. Code spans are matched only to be left alone. */
const ENCODED =
  /\\[!-/:-@[-`{-~]|&#?\w{1,32};|\p{Bidi_Control}|(?<!`)(?<fence>`{1,8})(?!`)[^\n]{1,500}?(?<!`)\k<fence>(?!`)/u;
const SPACE = '&(?:nbsp|e[mn]sp|thinsp|#0*(?:9|32|160)|#[xX]0*(?:9|20|[aA]0));';
/** Decoded, these would indent a paragraph into the list item above it. Markdown does not count them as indentation. */
const OPENING_SPACES = String.raw`(?=&)(?<=\n[ \t\r]*\n[ \t]*)(?<opening>${SPACE}(?:\s*${SPACE})*[ \t]*)`;
const TO_DECODE = new RegExp(`${OPENING_SPACES}|${ENCODED.source}`, 'gu');
const MARKUP = /[\\`*_{}[\]<>~|$]/;

function decodeOne(saved: string, before: string, after: string): string {
  // The change log escapes colons in people's text, so that it cannot pass for an entry's own wording.
  if (saved === '\\:') return saved;
  const character = saved.startsWith('\\') ? saved.slice(1) : decodeHTMLStrict(saved);
  if (/^\p{Cf}$/u.test(character) && !/\p{Join_Control}/u.test(character)) return '';
  if (/^[\s\p{Cc}]$/u.test(character)) return ' ';
  if (character === '_' && /[a-z\d]$/i.test(before) && /^[a-z\d]/i.test(after)) return character;
  const isMarkup =
    MARKUP.test(character) ||
    (character === '&' && /^#?\w+;/.test(after)) ||
    (character === '(' && before.endsWith(']')) ||
    (/^[-+#=.)]$/.test(character) && /(?:^|\n)[ \t]*\d*$/.test(before));
  return isMarkup ? `\\${character}` : character;
}

export function decode(source: string): Decoded {
  /** From each offset of the text on, the source is ahead by this much. */
  const shifts = [{ from: 0, by: 0 }];
  let by = 0;
  const text = source.replace(
    TO_DECODE,
    (saved: string, opening: string | undefined, fence: string | undefined, at: number) => {
      if (fence) return saved;
      const end = at + saved.length;
      const decoded = opening
        ? opening.replace(/[^\r\n]/g, '')
        : decodeOne(saved, source.slice(Math.max(0, at - 20), at), source.slice(end, end + 40));
      by += saved.length - decoded.length;
      shifts.push({ from: end - by, by });
      return decoded;
    },
  );

  const inSource = (offset: number) => offset + (shifts.findLast(({ from }) => from <= offset)?.by ?? 0);
  const carryBack = ({ start, end, text = '' }: Splice): Splice => {
    const from = inSource(start);
    // In `**Version:&#x20;**&#x33;`, a plain digit in place of the reference would undo the bold.
    const gap = text && /^[*_]&/.test(source.slice(from - 1, from + 1)) ? ' ' : '';
    return { start: from, end: inSource(end), text: gap + text };
  };
  return { text, edit: (splices) => applySplices(source, splices.map(carryBack)) };
}
