import { memoize } from '../../collections.js';
import { MEGABYTE, ROSTER_LIMIT, type SourceFile, textOf, unlessBroken } from '../../source.js';
import type { Path } from './data.js';
import { Excerpt, type OutlinedFile } from './excerpt.js';
import { countUpTo, loadOutlined, stepsTo } from './outline.js';
import { YamlTree } from './tree.js';

export interface YamlFile extends OutlinedFile {
  documents: unknown[];
  /** The first document that holds anything. Later ones are never edited. */
  documentIndex: number;
}

/** The most text to build a tree of, which takes a hundred times its size in memory. */
export const TREE_LIMIT = MEGABYTE / 2;

export const readYamlFile = memoize((source: SourceFile): YamlFile => {
  const text = textOf(source, ROSTER_LIMIT);
  const { documents, outline } = loadOutlined(source.path, text);
  return { path: source.path, text, outline, documents, documentIndex: Math.max(0, documents.findIndex(Boolean)) };
});

const lineStartsOf = memoize(({ text }: OutlinedFile) => {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
});

/** The line of the key or item at a path, which starts with a document's index. */
export function lineOf(file: OutlinedFile, path: Path): number {
  const steps = stepsTo(file.outline, path);
  const last = steps.at(-1);
  let offset = last?.outline.starts[last.index] ?? 0;
  const excerpt = steps.length < path.length ? new Excerpt(file, [path]) : undefined;
  // An excerpt is not valid YAML if, say, its list mixes `- id` with `-   id`. The entry's first line will do then.
  const tree = excerpt && excerpt.text.length <= TREE_LIMIT && unlessBroken(() => new YamlTree(excerpt.text));
  if (tree) offset = excerpt.offsetInFile(tree.offsetOf(excerpt.pathOf(path).slice(1)));
  return countUpTo(lineStartsOf(file), offset);
}
