import { memoize } from '../../collections.js';
import { lineEnd, lineStart, type Span, type Splice } from '../../splice.js';
import type { Path } from './data.js';
import { countUpTo, marksIn, type Outline, type Step, stepsAround, stepsTo } from './outline.js';

export interface OutlinedFile {
  path: string;
  text: string;
  outline: Outline;
}

const marksOf = memoize(({ text }: OutlinedFile) => ({ '&': marksIn(text, '&'), '*': marksIn(text, '*') }));

const spanOf = ({ outline: { starts }, index }: Step): Span => ({
  start: starts[index] ?? 0,
  end: starts[index + 1] ?? 0,
});

/**
 * One document, less the entries that have no bearing on some paths. It keeps whatever refers to those, and the anchors
 * that it needs, so an edit has the same effect here as in the file, at a cost that does not grow with the file.
 */
export class Excerpt {
  readonly text: string;
  private readonly kept = new Map<Outline, Set<number>>();
  private readonly whole = new Set<string>();
  private readonly pieces: Span[] = [];
  /** Where each piece starts in the excerpt. */
  private readonly offsets = [0];

  /** Each path starts with the index of the same document. */
  constructor(
    private readonly file: OutlinedFile,
    paths: Path[],
  ) {
    const entries = paths.map((path) => stepsTo(file.outline, path));
    const affected = this.follow(entries, '&', '*');
    this.follow(affected, '*', '&');
    const document = entries[0]?.[0];
    if (document) this.addEntry(document);
    this.text = this.pieces.map(({ start, end }) => file.text.slice(start, end)).join('');
  }

  /** A path of the file, as it is in the excerpt. */
  pathOf(path: Path): Path {
    const steps = stepsTo(this.file.outline, path);
    return path.map((key, depth) => {
      const step = steps[depth];
      if (!step || step.outline.keys) return key;
      return [...(this.kept.get(step.outline) ?? [])].filter((index) => index < step.index).length;
    });
  }

  offsetInFile(offset: number): number {
    const index = Math.min(countUpTo(this.offsets, offset), this.pieces.length) - 1;
    return (this.pieces[index]?.start ?? 0) + offset - (this.offsets[index] ?? 0);
  }

  /** Undefined if a splice reaches across something that was left out. */
  splicesInFile(splices: Splice[]): Splice[] | undefined {
    const moved = splices.map(({ start, end, text }) => ({
      start: this.offsetInFile(start),
      end: this.offsetInFile(end),
      text,
    }));
    const length = (spans: Span[]) => spans.reduce((sum, { start, end }) => sum + end - start, 0);
    return length(moved) === length(splices) ? moved : undefined;
  }

  /** Whether the lines that these spans touch are the same in the file. One where an entry was cut out may not be. */
  hasWholeLinesAt(spans: Span[]): boolean {
    const lines = (text: string, start: number, end: number) => text.slice(lineStart(text, start), lineEnd(text, end));
    return spans.every(
      ({ start, end }) =>
        lines(this.text, start, end) === lines(this.file.text, this.offsetInFile(start), this.offsetInFile(end)),
    );
  }

  /** Keeps the entries, then those with a `to` mark for a `from` mark in them, and so on. Returns them all. */
  private follow(first: Step[][], from: '&' | '*', to: '&' | '*'): Step[][] {
    const entries = [...first];
    const names = new Set<string>();
    const seen = new Set<string>();
    for (const steps of entries) {
      const last = steps.at(-1);
      if (!last) continue;
      const { start, end } = spanOf(last);
      if (seen.has(`${start}-${end}`)) continue;
      seen.add(`${start}-${end}`);
      this.whole.add(`${start}-${end}`);
      for (const { outline, index } of steps) this.kept.set(outline, (this.kept.get(outline) ?? new Set()).add(index));
      for (const name of marksIn(this.file.text.slice(start, end), from).keys()) {
        if (names.has(name)) continue;
        names.add(name);
        for (const offset of marksOf(this.file)[to].get(name) ?? []) {
          const around = stepsAround(this.file.outline, offset);
          if (around[0]?.index === steps[0]?.index) entries.push(around);
        }
      }
    }
    return entries;
  }

  private addEntry(step: Step): void {
    const { start, end } = spanOf(step);
    const outline = step.outline.inner.get(step.index);
    if (!outline || this.whole.has(`${start}-${end}`)) {
      this.addPiece(start, end);
      return;
    }
    const last = outline.starts.at(-1) ?? end;
    this.addPiece(start, outline.starts[0] ?? start);
    for (const index of [...(this.kept.get(outline) ?? [])].sort((a, b) => a - b)) this.addEntry({ outline, index });
    this.addPiece(last, end);
  }

  private addPiece(start: number, end: number): void {
    if (end <= start) return;
    this.pieces.push({ start, end });
    this.offsets.push((this.offsets.at(-1) ?? 0) + end - start);
  }
}
