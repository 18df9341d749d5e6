import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { LapseError } from '../../config/errors.js';
import { findColumns, namesPeople } from './columns.js';
import type { Entry, PeopleOptions, Table } from './types.js';

/** An array of people, one person, a wrapper round the array, or a person to a line. Lines end in `\n`. */
export function jsonTable(text: string, name: string, configured: PeopleOptions['columns']): Table {
  const { root, error } = parseJson(text);
  const lineAt = lineCounter(text);
  const entries = root
    ? peopleIn(root, name, configured).map((node) => entryOf(node, lineAt(node.offset)))
    : jsonLines(text);
  if (!entries) {
    const cause = error ? `:${lineAt(error.offset)}: this is not valid JSON (${printParseErrorCode(error.error)})` : '';
    throw new LapseError(`${name}${cause || ': this JSON is nested too deeply'}. Mend it, or export it again.`);
  }
  const headings = new Set<string>();
  for (const { cells } of entries) for (const heading of cells.keys()) headings.add(heading);
  return { headings: [...headings], entries, wrapperKeys: root?.type === 'object' ? root.children?.map(keyOf) : [] };
}

function parseJson(text: string): { root?: Node; error?: ParseError } {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true });
    return errors.length > 0 ? { error: errors[0] } : { root };
  } catch (error) {
    if (error instanceof RangeError) return {};
    throw error;
  }
}

function jsonLines(text: string): Entry[] | undefined {
  if (parseJson(text.trimStart().split('\n', 1)[0] ?? '').root?.type !== 'object') return undefined;
  return text.split('\n').flatMap((content, index) => {
    if (!content.trim()) return [];
    const { root } = parseJson(content);
    const broken = { reason: 'The line is not valid JSON. Mend it, or export it again.', text: content };
    return [root ? entryOf(root, index + 1) : { line: index + 1, cells: new Map(), broken }];
  });
}

function peopleIn(root: Node, name: string, configured: PeopleOptions['columns']): Node[] {
  if (root.type === 'array') return root.children ?? [];
  const columnsOf = (node: Node) => findColumns([...cellsOf(node).keys()], configured);
  const arrays = arraysIn(root);
  const [list, another] = arrays.filter((items) => items.some((item) => namesPeople(columnsOf(item))));
  const own = columnsOf(root);
  // A wrapper object may have a name and a status of its own, but only a person has these fields.
  const isPerson = own.email ?? own.signIn ?? own.github ?? own.lastDay;
  if (another || (list && isPerson)) {
    throw new LapseError(`${name} holds people in more than one place. Save the one list that is meant by itself.`);
  }
  if (list) return list;
  return !isPerson && arrays.some((items) => items.length === 0) ? [] : [root];
}

function keyOf(node: Node): string {
  return node.type === 'property' ? String(node.children?.[0]?.value) : '';
}

function arraysIn(node: Node): Node[][] {
  // BambooHR describes its columns under this key, and each has a name.
  if (keyOf(node) === 'fields') return [];
  return node.type === 'array' ? [node.children ?? []] : (node.children ?? []).flatMap(arraysIn);
}

/**
 * Nested keys are joined, so that `manager.email` reads as the heading `Manager Email` does.
 * A list's items share a cell, so SCIM's `emails: [{value: …}]` gives every address under `emails.value`.
 */
function cellsOf(row: Node): Map<string, string> {
  const cells = new Map<string, string[]>();
  function add(node: Node, heading: string): void {
    if (node.type === 'object') {
      for (const { children: [key, value] = [] } of node.children ?? [])
        if (value) add(value, heading ? `${heading}.${key?.value}` : String(key?.value));
    } else if (node.children?.length) for (const item of node.children) add(item, heading);
    else {
      const items = cells.get(heading) ?? [];
      items.push(String(node.value ?? '').trim());
      cells.set(heading, items);
    }
  }
  if (row.type === 'object') add(row, '');
  return new Map([...cells].map(([heading, items]) => [heading, items.filter(Boolean).join(', ')]));
}

function entryOf(node: Node, line: number): Entry {
  const reason = 'Expected an object such as {"email": "dana@example.com"}.';
  return { line, cells: cellsOf(node), broken: node.type === 'object' ? undefined : { reason, text: '' } };
}

/** Offsets must be asked for in order, which keeps the counting linear. */
function lineCounter(text: string): (offset: number) => number {
  let line = 1;
  let counted = 0;
  return (offset) => {
    for (; counted < offset; counted++) if (text[counted] === '\n') line++;
    return line;
  };
}
