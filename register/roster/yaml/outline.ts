import { isMapping, loadDocuments, type Path, refuseMisreadList } from './data.js';
import { isRepeat, pairsOf, type ReadNode } from './listener.js';

/** Where the entries of a long map or list start. Any of them can be cut out, from its start to the next one's. */
export interface Outline {
  /** One for each entry, and then the end of the last. */
  starts: number[];
  /** A map's keys, each with its entry's index. */
  keys?: Map<string, number>;
  /** The entries that have an outline of their own, by index. */
  inner: Map<number, Outline>;
}

/** Shorter maps and lists are never cut up. */
const LONG = 400;

/** The documents, and the file's outline, whose entries they are. */
export function loadOutlined(path: string, text: string): { documents: unknown[]; outline: Outline } {
  const outlines = new Map<unknown, Outline>();
  const roots: ReadNode[] = [];
  const outlined = new Set<ReadNode>();
  const innerOf = (values: (ReadNode | undefined)[]) => {
    const inner = new Map<number, Outline>();
    for (const [index, node] of values.entries()) {
      const outline = node && outlined.has(node) && outlines.get(node.value);
      if (outline) inner.set(index, outline);
    }
    return inner;
  };
  const endOf = (node?: ReadNode) => text.slice(0, node?.end).trimEnd().length;
  let aliased: Map<string, number[]> | undefined;

  const documents = loadDocuments(path, text, (node, children, depth) => {
    refuseMisreadList(path, text, node);
    if (depth === 0) roots.push(node);
    if (node.end - node.start < LONG || children.length === 0) return;
    // A map or list that an alias copies, or that has a merge key, would mean something else with entries cut out.
    if (node.anchor !== null) {
      aliased ??= marksIn(text, '*');
      if (aliased.has(node.anchor)) return;
    }
    if (children.some((child) => child.isMergeKey)) return;

    if (isRepeat(node, children)) {
      if (!children.every((child) => outlined.has(child))) return;
    } else if (isMapping(node.value)) {
      const pairs = pairsOf(text, children);
      const last = pairs.at(-1);
      outlines.set(node.value, {
        starts: [...pairs.map(({ key }) => key.start), endOf(last?.value ?? last?.key)],
        keys: new Map(pairs.map(({ key }, index) => [String(key.value), index])),
        inner: innerOf(pairs.map(({ value }) => value)),
      });
    } else if (Array.isArray(node.value) && node.value.length === children.length && node.value.some(isMapping)) {
      const starts = [...children.map(({ start }) => start), endOf(children.at(-1))];
      outlines.set(node.value, { starts, inner: innerOf(children) });
    } else return;
    outlined.add(node);
  });
  const starts = [0, ...roots.slice(1).map(({ start }) => start), text.length];
  return { documents, outline: { starts, inner: innerOf(roots) } };
}

/** The offsets of all that looks like an anchor (`&`) or an alias (`*`), by name. Too many do no harm. */
export function marksIn(text: string, sign: '&' | '*'): Map<string, number[]> {
  const marks = new Map<string, number[]>();
  for (const { 1: name = '', index } of text.matchAll(new RegExp(`(?<![^\\s,:[{])[${sign}]([^\\s,[\\]{}]+)`, 'g'))) {
    const offsets = marks.get(name);
    if (offsets) offsets.push(index);
    else marks.set(name, [index]);
  }
  return marks;
}

/** One entry of an outline. */
export interface Step {
  outline: Outline;
  index: number;
}

/** The entries along a path, as far down as the outline goes. */
export function stepsTo(outline: Outline | undefined, [key, ...rest]: Path): Step[] {
  const index = outline?.keys ? outline.keys.get(String(key)) : Number(key);
  if (!outline || key === undefined || index === undefined) return [];
  return [{ outline, index }, ...stepsTo(outline.inner.get(index), rest)];
}

/** The entries that hold an offset, outermost first. */
export function stepsAround(outline: Outline | undefined, offset: number): Step[] {
  const index = outline ? countUpTo(outline.starts, offset) - 1 : -1;
  if (!outline || index < 0 || index === outline.starts.length - 1) return [];
  return [{ outline, index }, ...stepsAround(outline.inner.get(index), offset)];
}

/** How many of the ascending numbers are at most `limit`. */
export function countUpTo(sorted: number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
