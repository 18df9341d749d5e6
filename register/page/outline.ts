import type { Span } from '../splice.js';

/**
 * The headings and list items of a page, with their offsets.
 *
 * A Markdown parser does not serve here: CommonMark hides lists inside components and reads MDX comments as text,
 * while the MDX parser rejects a whole page for one stray brace.
 */
export interface Outline {
  /** The page at its own length, with front matter, comments and code fences blanked out. */
  visible: string;
  /** Where a code fence opens that is never closed, and so hides the rest of the page. */
  unclosedFence?: number;
  headings: Heading[];
  /** Every list item at any depth, in the page's order. */
  items: Item[];
}

export interface Heading extends Span {
  depth: number;
  title: string;
}

/** The span covers the item and all that is nested in it. */
export interface Item extends Span {
  /** The indentation, the bullet and the space after it. */
  marker: string;
  indent: number;
  /** The item's first paragraph. */
  own: Span;
  children: Item[];
}

/** Stands for a code fence, which takes up room in a list but holds no text. */
const FENCED = '\u001f';
const FRONT_MATTER = /^\ufeff?(?:---[ \t]*\r?\n(?=[\w#"'-])(?:[^\n]*\n)*?(?:---|\.\.\.)[ \t]*(?=\r?\n|$))?/;
const OPENERS =
  /^([ \t]*(?:[-*+] +)?)(`{3,}(?!`|[^\n]*`)|~{3,})|\\.|(?<!`)(`{1,8})(?!`)[^\n]{1,500}?(?<!`)\3(?!`)|<!--|\{ ?\/\*/gm;
const NOT_PROSE = /^\s*(?:<\/?[A-Za-z][\w.]*(?:[\s>]|\/>|$)|([-*_])(?: *\1){2,}\s*$|[>|])/;

function hideNonText(text: string): Pick<Outline, 'visible' | 'unclosedFence'> {
  let visible = ' '.repeat(FRONT_MATTER.exec(text)?.[0].length ?? 0);
  const unclosed = new Set<string>();
  const openers = new RegExp(OPENERS);
  openers.lastIndex = visible.length;
  for (let found = openers.exec(text); found; found = openers.exec(text)) {
    const [opener, lead = '', fence] = found;
    const isComment = !fence && /^[<{]/.test(opener) && !unclosed.has(opener);
    if (!fence && !isComment) continue;
    const closer = fence
      ? new RegExp(`\\n[ \\t]*${fence[0]}{${fence.length},}[ \\t]*(?=\\r?\\n|$)`, 'g')
      : new RegExp(opener === '<!--' ? /-->/ : /\*\/\s*\}/, 'g');
    closer.lastIndex = openers.lastIndex;
    if (!closer.test(text)) {
      if (fence) {
        const unclosedFence = found.index + lead.length;
        return {
          visible: (visible + text.slice(visible.length, unclosedFence)).padEnd(text.length, FENCED),
          unclosedFence,
        };
      }
      unclosed.add(opener);
      continue;
    }
    visible += text.slice(visible.length, found.index + lead.length);
    visible += (fence ? FENCED : ' ').repeat(closer.lastIndex - visible.length);
    openers.lastIndex = closer.lastIndex;
  }
  return { visible: visible + text.slice(visible.length) };
}

function widthOfIndent(line: string): number {
  return line.slice(0, line.search(/[^ \t]|$/)).replaceAll('\t', '    ').length;
}

export function outlineOf(text: string): Outline {
  const { visible, unclosedFence } = hideNonText(text);
  const headings: Heading[] = [];
  const items: Item[] = [];
  const open: Item[] = [];
  let paragraph: Span | undefined;
  let lastEnd = 0;
  // One space more is sloppy typing; two make a nested item.
  const closeItems = (indent: number) => {
    for (let item = open.at(-1); item && indent < item.indent + 2; item = open.at(-1)) {
      item.end = lastEnd;
      open.pop();
    }
  };

  for (const { 0: line, index: start } of visible.matchAll(/[^\r\n]+|(?<=\n)\r?\n/g)) {
    if (line.trim() === '') {
      paragraph = undefined;
      continue;
    }
    const end = start + line.length;
    const indent = widthOfIndent(line);
    const hashes = /^\s*(#{1,6})\s/.exec(line);
    const underlined = open.length === 0 && /^(?:={3,}|-{3,})\s*$/.test(line) ? paragraph : undefined;
    const isProse = !hashes && !underlined && !NOT_PROSE.test(line) && !line.includes(FENCED);
    const marker = isProse ? /^\s*(?:[-*+]|\d{1,3}[.)])\s+/.exec(line)?.[0] : undefined;

    if (paragraph && isProse && !marker) paragraph.end = end;
    else {
      closeItems(indent);
      paragraph = isProse ? { start: start + (marker?.length ?? 0), end } : undefined;
    }

    if (marker && paragraph) {
      const item: Item = { start, end, marker, indent, own: paragraph, children: [] };
      open.at(-1)?.children.push(item);
      open.push(item);
      items.push(item);
    } else if (hashes) {
      const title = line.slice(hashes[0].length).trim();
      headings.push({ start, end, depth: hashes[1]?.length ?? 1, title });
    } else if (underlined) {
      const title = visible.slice(underlined.start, underlined.end).trim();
      headings.push({ start: underlined.start, end, depth: line.startsWith('=') ? 1 : 2, title });
    }
    lastEnd = end;
  }
  closeItems(0);
  return { visible, unclosedFence, headings, items };
}

/** What stands under the first heading with this title, up to the next heading of its rank. */
export function sectionOf(outline: Outline, title: RegExp): Span | undefined {
  const heading = outline.headings.find((each) => title.test(each.title));
  return heading && sectionUnder(outline, heading);
}

export function sectionUnder({ headings, visible }: Outline, heading: Heading): Span {
  const next = headings.find((each) => each.start > heading.start && each.depth <= heading.depth);
  return { start: heading.end, end: next?.start ?? visible.length };
}

export function isWithin(span: Span | undefined, offset: number): boolean {
  return span !== undefined && offset >= span.start && offset < span.end;
}
