import type { State } from 'js-yaml';
import type { Span } from '../../splice.js';

/** A node that js-yaml has read. Its span may take in the space, comments and anchor around it. */
export interface ReadNode extends Span {
  value: unknown;
  kind: string | null;
  anchor: string | null;
  isMergeKey: boolean;
}

export type Visitor = (node: ReadNode, children: ReadNode[], depth: number) => void;

/** Turns js-yaml's events into one call for each node, children first. */
export function listenerOf(visit: Visitor): (event: string, state: State) => void {
  const open: { start: number; children: ReadNode[] }[] = [];
  return (event, state) => {
    if (event === 'open') return void open.push({ start: state.position, children: [] });
    const { start = 0, children = [] } = open.pop() ?? {};
    const { position: end, kind, anchor, tag } = state as State & Record<'anchor' | 'tag', string | null>;
    // An array that js-yaml has just filled keeps room for 17 items, and a copy keeps none. That adds up in a large roster.
    if (kind === 'sequence' && anchor === null && children[0]?.value !== state.result)
      state.result = state.result.slice();
    const node = { start, end, value: state.result, kind, anchor, isMergeKey: tag === 'tag:yaml.org,2002:merge' };
    visit(node, children, open.length);
    open.at(-1)?.children.push(node);
  };
}

/** js-yaml first tries a value on a line of its own as a key, and so reports it twice, one inside the other. */
export function isRepeat(node: ReadNode, children: ReadNode[]): boolean {
  return children.length === 1 && children[0]?.value === node.value;
}

export function pairsOf(text: string, children: ReadNode[]): { key: ReadNode; value?: ReadNode }[] {
  const colon = /\s*:/y;
  const pairs = [];
  for (let index = 0; index < children.length; index++) {
    const key = children[index];
    // The parser also reports the key that it looked for, and did not find, at the end of a document.
    if (!key || key.start === key.end) continue;
    colon.lastIndex = key.end;
    pairs.push({ key, value: colon.test(text) ? children[++index] : undefined });
  }
  return pairs;
}
