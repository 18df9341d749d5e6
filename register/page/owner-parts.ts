import type { Span } from '../splice.js';

/** A stretch of the owner field between two separators: a person, a team or a note. */
export interface Part extends Span {
  source: string;
  /** The text outside brackets. A link's text counts as outside. */
  bare: string;
  /** What each pair of brackets holds, link targets included. */
  bracketed: string[];
}

const CLOSERS: Record<string, string> = { '(': ')', '[': ']' };

/** The outermost pairs of brackets, escaped or not: a reader sees no difference. One that is never closed is ordinary text. */
function bracketsIn(text: string): Span[] {
  const pairs: Span[] = [];
  const open: { start: number; closer: string }[] = [];
  for (const { 0: mark, index } of text.matchAll(/\\?(?:<(?:\[[^[\]]*\]\([^()]*\)|[^<>()\s])*>|[()[\]])|\\./g)) {
    const bracket = mark.replace(/^\\/, '');
    const closer = CLOSERS[bracket];
    let start: number | undefined;
    if (/^<.*>$/s.test(bracket)) start = index;
    else if (closer) open.push({ start: index, closer });
    else if (bracket === open.at(-1)?.closer) start = open.pop()?.start;
    if (start === undefined) continue;
    while ((pairs.at(-1)?.start ?? -1) > start) pairs.pop();
    pairs.push({ start, end: index + mark.length });
  }
  return pairs;
}

/** The text at the same length with the inside of brackets filled in, to find what stands outside them. */
function outsideBrackets(text: string): string {
  let outside = '';
  for (const { start, end } of bracketsIn(text)) {
    outside += text.slice(outside.length, start + 1).padEnd(end - outside.length, '\0');
  }
  return outside + text.slice(outside.length);
}

function readPart(source: string): Pick<Part, 'source' | 'bare' | 'bracketed'> {
  const bracketed: string[] = [];
  let bare = '';
  let done = 0;
  for (const { start, end } of bracketsIn(source)) {
    const [, opener, inside = ''] = /^(\\?.)(.*?)\\?.$/s.exec(source.slice(start, end)) ?? [];
    bare += source.slice(done, start);
    done = end;
    const isLinkText = opener?.endsWith('[') && (bare.trim() === '' || source[end] === '(');
    if (isLinkText && /^[^[\]]*$/.test(inside)) {
      const label = readPart(inside);
      bare += label.bare;
      bracketed.push(...label.bracketed);
    } else if (opener?.endsWith('<') && !inside.includes('@')) bare += source.slice(start, end);
    else bracketed.push(inside);
  }
  return { source, bare: bare + source.slice(done), bracketed };
}

/** The last is the end of a struck-out name. */
const JOINT = /(?<=\s)(?:and|with|&)(?=\s)|(?<=\S~~)\s+(?=[^\s,(])/;
const COMMA = /,+/;
/** Dashes and the like, and words that go on after a person's brackets. */
const LOOSE_SEPARATOR = /(?<=\s)(?:[-–]|\\?\|)(?=\s)|—|;|\\?:(?=\s)|(?<=\0)\s+(?=(?!and\s)[\p{L}#])/u;

const anyOf = (...marks: RegExp[]) => new RegExp(`${marks.map(({ source }) => `(${source})`).join('|')}|$`, 'giu');
const [SEPARATORS, LOOSE_SEPARATORS] = [anyOf(JOINT, COMMA), anyOf(JOINT, COMMA, LOOSE_SEPARATOR)];

/** The field's segments, each with the parts that `and` joins in it. `loosely` splits at more than commas. */
export function splitOwner(text: string, loosely = false): Part[][] {
  const segments: Part[][] = [[]];
  // A line break separates as a comma does.
  const outside = outsideBrackets(text.replace(/<br ?\/?>/gi, ({ length }) => ','.repeat(length)));
  let from = 0;
  for (const { 0: mark, 1: joint, index } of outside.matchAll(loosely ? LOOSE_SEPARATORS : SEPARATORS)) {
    const typed = text.slice(from, index);
    const start = from + typed.length - typed.trimStart().length;
    const source = typed.trim();
    if (source) segments.at(-1)?.push({ start, end: start + source.length, ...readPart(source) });
    if (mark && !joint) segments.push([]);
    from = index + mark.length;
  }
  return segments.filter((parts, index) => index === 0 || parts.length > 0);
}
