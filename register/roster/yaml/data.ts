import yaml from 'js-yaml';
import { FileError } from '../../source.js';
import { lineNumber, lineStart } from '../../splice.js';
import { listenerOf, pairsOf, type ReadNode, type Visitor } from './listener.js';

export type Path = (string | number)[];
export type Mapping = Record<string, unknown>;

/** How many values aliases may add to a file. */
const ALIAS_BUDGET = 2_000_000;

const { types } = yaml as unknown as { types: Record<'null' | 'merge', yaml.Type> };

/** Merge keys resolve and any tag passes, as in Helm. Scalars stay text, so that an id such as `007` survives. */
const schema = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [types.null, types.merge],
  explicit: (['scalar', 'sequence', 'mapping'] as const).map((kind) => new yaml.Type('', { kind, multi: true })),
});

/** A list's last `-`, with no value, above an item of an outer list. js-yaml moves that item into the inner list. */
const EMPTY_LAST_ITEM = /^( +)-(?:[ \t]+#.*|[ \t]*)\r?\n(?:[ \t]*(?:#.*)?\r?\n)*(?!\1) *-\s/m;

/** Not for an excerpt, which may end each of its lists in the `-` of an entry that was cut out. */
export function refuseMisreadList(path: string, text: string, { value, start, end }: ReadNode): void {
  if (!Array.isArray(value) || !value.includes(null)) return;
  const from = lineStart(text, start);
  const at = text.slice(from, end).search(EMPTY_LAST_ITEM);
  if (at < 0) return;
  const fault = 'This list ends in an item with no value, so the entries below it cannot be read.';
  throw new FileError(path, lineNumber(text, from + at), fault, 'Delete the line, or write `- null`.');
}

/** Every document as plain data. An alias is the same object as its anchor, so never change one in place. */
export function loadDocuments(path: string, text: string, visit?: Visitor): unknown[] {
  if (/\.(?:tf|tfvars|tofu|hcl)$/i.test(path)) {
    const remedy = 'Move the clients to a YAML or JSON file that Terraform reads, and name that file.';
    throw new FileError(path, 1, 'Terraform files are not supported as a roster.', remedy);
  }
  const runaway = (line: number) =>
    new FileError(path, line, 'Its YAML aliases expand without bound.', 'Spell the values out, or nest aliases less.');
  // js-yaml would drop a BOM, and so shift every offset. A line break in its place changes only the line count.
  const hasBom = text.startsWith('\ufeff');
  const listener = listenerOf((node, children, depth) => {
    if (isMapping(node.value) && children.some((child) => child.isMergeKey)) mergeAsHelm(text, node.value, children);
    visit?.(node, children, depth);
  });
  let documents: unknown[];
  try {
    // With `json`, the last of two equal keys wins, as in Helm.
    const options = { schema, json: true, maxTotalMergeKeys: ALIAS_BUDGET, listener };
    documents = yaml.loadAll(hasBom ? `\n${text.slice(1)}` : text, null, options);
  } catch (error) {
    if (error instanceof FileError) throw error;
    // The parser's own message quotes the file.
    const { mark, reason = '' } = error as Partial<yaml.YAMLException>;
    const line = Math.max(1, (mark?.line ?? 0) + (hasBom ? 0 : 1));
    if (reason.includes('maxTotalMergeKeys')) throw runaway(line);
    const remedy = /^\s*\{\{/m.test(text)
      ? 'It looks like a template: name the values file instead.'
      : 'Mend the syntax at or before this line.';
    throw new FileError(path, line, 'The file is not valid YAML.', remedy);
  }
  if (text.includes('*') && expandedSize(documents, new Map()) > text.length + ALIAS_BUDGET) throw runaway(1);
  return documents;
}

/** The first document, with merge keys as the YAML specification has them. `loadDocuments` must have taken the text. */
export function loadWithStandardMerges(text: string): unknown {
  const options = { schema, json: true, maxTotalMergeKeys: ALIAS_BUDGET };
  return yaml.loadAll(text, null, options)[0];
}

/** Unlike in the YAML specification, a `<<` overwrites all above it, an earlier `<<` included. */
function mergeAsHelm(text: string, map: Mapping, children: ReadNode[]): void {
  for (const { key, value } of pairsOf(text, children)) {
    // In one `<<` with a list, the first map wins.
    const sources = key.isMergeKey ? [value?.value].flat().reverse() : [{ [String(key.value)]: value?.value ?? null }];
    for (const [name, merged] of sources.filter(isMapping).flatMap(Object.entries)) {
      if (Object.hasOwn(map, name)) map[name] = merged;
    }
  }
}

function expandedSize(value: unknown, sizes: Map<object, number>): number {
  if (typeof value !== 'object' || value === null) return 1;
  let size = sizes.get(value);
  if (size === undefined) {
    // A value that is met again before it has been measured holds itself.
    sizes.set(value, Number.POSITIVE_INFINITY);
    size = Object.values(value).reduce<number>((sum, child) => sum + expandedSize(child, sizes), 1);
    sizes.set(value, size);
  }
  return size;
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, ...path: Path): unknown {
  return path.reduce<unknown>(
    (parent, key) =>
      typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key)
        ? (parent as Mapping)[key]
        : undefined,
    value,
  );
}

/** A copy with one value replaced. All that is off the path stays the very same object. */
export function withValueAt(parent: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValueAt(valueAt(parent, key), rest, value);
  if (!Array.isArray(parent)) return { ...(parent as Mapping), [key]: child };
  return parent.map((item, index) => (index === Number(key) ? child : item));
}

/** The keys that a dotted path stands for. A key may itself hold dots, and `.` alone is the root. */
export function resolvePath(value: unknown, dotted: string): Path | undefined {
  if (dotted && !dotted.includes('.')) return valueAt(value, dotted) === undefined ? undefined : [dotted];
  const parts = dotted.split('.').filter(Boolean);
  if (parts.length === 0) return [];
  for (let taken = 1; taken <= parts.length; taken++) {
    const key = parts.slice(0, taken).join('.');
    const child = valueAt(value, key);
    const rest = child === undefined ? undefined : resolvePath(child, parts.slice(taken).join('.'));
    if (rest) return [key, ...rest];
  }
  return undefined;
}
