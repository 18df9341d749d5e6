export interface Span {
  start: number;
  end: number;
}

/** Replaces a span of the original text. Without `text` it deletes. */
export interface Splice extends Span {
  text?: string;
}

export function insertAt(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

/** Every offset refers to the original. Deletions may overlap, and insertions at one offset keep their order. */
export function applySplices(original: string, splices: Splice[]): string {
  let result = '';
  let done = 0;
  for (const { start, end, text = '' } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += original.slice(done, start) + text;
    done = Math.max(done, end);
  }
  return result + original.slice(done);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Where the line's content ends, before its LF or CRLF. */
export function lineEnd(text: string, offset: number): number {
  const newline = text.indexOf('\n', offset);
  if (newline < 0) return text.length;
  return text[newline - 1] === '\r' ? newline - 1 : newline;
}

/** The line end in use at this offset. */
export function newlineAt(text: string, offset: number): string {
  const next = text.indexOf('\n', offset);
  return text[(next < 0 ? text.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

/** Adds lines below the line that holds the offset. */
export function insertLines(text: string, offset: number, lines: string[]): Splice {
  const newline = newlineAt(text, offset);
  return insertAt(lineEnd(text, offset), lines.map((line) => newline + line).join(''));
}

/** Deletes whole lines with the line end before them, so a file without a final newline stays without. */
export function deleteLines(text: string, { start, end }: Span): Splice {
  return { start: lineEnd(text, lineStart(text, start) - 1), end: lineEnd(text, end) };
}

export function lineNumber(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
