import { isDeepStrictEqual } from 'node:util';
import { type Alias, isAlias, isMap, isScalar, isSeq, type Node, type Pair, type YAMLMap, type YAMLSeq } from 'yaml';
import { unique } from '../../collections.js';
import { insertAt, insertLines, lineStart, type Splice } from '../../splice.js';
import { scopesIn } from '../scopes.js';
import { isMapping, valueAt } from './data.js';
import { appendItems, editString, quoteIfNeeded, removeItems, separatorIn } from './list-edit.js';
import { keyOf, spanOf, type YamlTree } from './tree.js';

/** An anchored value that the edit changes. Whatever refers to it has to keep the old value. */
interface Changed {
  was: unknown;
  now: unknown;
  /** Whether the anchor may still move, with the old value, to the next alias. */
  movable: boolean;
}

/**
 * Finds the splices that turn a document's data from `was` into `wanted`, which differ only in scopes.
 * It walks in the file's order, so it meets every changed anchor before the aliases that depend on it.
 */
export class YamlEdit {
  readonly splices: Splice[] = [];
  private readonly changed = new Map<Node | undefined, Changed>();

  constructor(
    private readonly text: string,
    private readonly tree: YamlTree,
  ) {}

  reconcile(node: unknown, was: unknown, wanted: unknown, keyEnd = 0): void {
    if (was === wanted && this.changed.size === 0) return;
    if (isAlias(node)) this.reconcileAlias(node, was, wanted);
    else if (isMap(node)) this.reconcileMap(node, was, wanted);
    else if (isSeq(node)) this.reconcileList(node, was, wanted, keyEnd);
    else if (isScalar(node) && was !== wanted) {
      const [before = [], after = []] = [was, wanted].map(scopesIn);
      this.splices.push(...editString(this.text, node, before, after, separatorIn(wanted) ?? ' '));
    }
    const anchored = isAlias(node) ? undefined : this.tree.resolve(node);
    if (anchored?.anchor && was !== wanted) this.changed.set(anchored, { was, now: wanted, movable: !isMap(node) });
  }

  private reconcileList(list: YAMLSeq, was: unknown, wanted: unknown, keyEnd: number): void {
    const [before, after] = [was, wanted].map(scopesIn);
    if (was === wanted || !before || !after) {
      for (const [index, item] of list.items.entries())
        this.reconcile(item, valueAt(was, index), valueAt(wanted, index));
      return;
    }
    const keep = before.map((scope) => after.includes(scope));
    for (const [index, item] of list.items.entries()) {
      if (keep[index]) this.reconcile(item, before[index], before[index]);
      else if (isScalar(item) && item.anchor)
        this.changed.set(item, { was: item.value, now: undefined, movable: true });
    }
    this.splices.push(
      ...(keep.includes(false)
        ? removeItems(this.text, list, keep, keyEnd)
        : appendItems(this.text, list, after.slice(before.length))),
    );
  }

  private reconcileMap(map: YAMLMap, was: unknown, wanted: unknown): void {
    // Of two equal keys the last one counts.
    const own = new Map(map.items.map((pair): [string | undefined, Pair] => [keyOf(pair), pair]));
    for (const pair of map.items) {
      const key = keyOf(pair);
      if (key === undefined || key === '<<' || own.get(key) !== pair) continue;
      if (own.has('<<') && this.tree.pairAt(map, key) !== pair) continue;
      this.reconcile(pair.value, valueAt(was, key), valueAt(wanted, key), spanOf(pair.key).end);
    }

    const merge = own.get('<<');
    if (!merge) return;
    const disturbed = this.tree.mergedInto(map.items).flatMap((source) => {
      const change = this.changed.get(source);
      return change ? differingKeys(change.was, change.now) : [];
    });
    const overrides = unique([...differingKeys(was, wanted), ...disturbed])
      .filter((key) => !own.has(key))
      .map((key) => this.spellPair(map, key, was, wanted));
    if (overrides.length === 0) return;

    // Helm lets a merge key overwrite the keys above it, so the override goes below.
    const mergeEnd = this.text.slice(0, spanOf(merge.value).end).trimEnd().length;
    if (map.flow) this.splices.push(insertAt(mergeEnd, ['', ...overrides].join(', ')));
    else {
      const keyStart = spanOf(merge.key).start;
      const lines = overrides.map((pair) => ' '.repeat(keyStart - lineStart(this.text, keyStart)) + pair);
      this.splices.push(insertLines(this.text, mergeEnd, lines));
    }
  }

  private reconcileAlias(alias: Alias, was: unknown, wanted: unknown): void {
    const target = this.tree.resolve(alias);
    const change = this.changed.get(target);
    const now = change ? change.now : was;
    if (isDeepStrictEqual(now, wanted)) {
      if (change) change.movable = false;
      return;
    }
    let text: string;
    if (isMapping(wanted)) {
      const overrides = differingKeys(now, wanted).map((key) => this.spellPair(alias, key, was, wanted));
      text = `{<<: *${alias.source}, ${overrides.join(', ')}}`;
    } else text = this.spell(alias, was, wanted);

    if (change?.movable && was === wanted) {
      // The other clients go on sharing one list, now anchored at the first of them.
      const anchor = ` &${alias.source}`;
      const at = this.text.lastIndexOf(anchor, spanOf(target).start);
      if (change.now !== undefined) this.splices.push({ start: at, end: at + anchor.length });
      this.changed.delete(target);
      text = `&${alias.source} ${text}`;
    }
    this.splices.push({ ...spanOf(alias), text });
  }

  private spellPair(parent: unknown, key: string, was: unknown, wanted: unknown): string {
    const value = this.spell(this.tree.child(parent, key), valueAt(was, key), valueAt(wanted, key));
    return `${quoteIfNeeded(key)}: ${value}`;
  }

  /** A value on one line. Numbers and booleans keep their source, since the data holds them as text. */
  private spell(node: unknown, was: unknown, wanted: unknown): string {
    if (isMapping(wanted)) {
      return `{${Object.keys(wanted)
        .map((key) => this.spellPair(node, key, was, wanted))
        .join(', ')}}`;
    }
    if (Array.isArray(wanted)) {
      const aligned = Array.isArray(was) && was.length === wanted.length;
      const items = wanted.map((item, index) =>
        aligned ? this.spell(this.tree.child(node, index), was[index], item) : JSON.stringify(item),
      );
      return `[${items.join(', ')}]`;
    }
    const scalar = this.tree.resolve(node);
    const bare = was === wanted && isScalar(scalar) && scalar.type === 'PLAIN' && /^[\w.+-]+$/.test(String(wanted));
    return bare ? String(wanted) : JSON.stringify(wanted);
  }
}

function differingKeys(a: unknown, b: unknown): string[] {
  if (a === b || !isMapping(b)) return [];
  return Object.keys(b).filter((key) => !isDeepStrictEqual(valueAt(a, key), b[key]));
}
