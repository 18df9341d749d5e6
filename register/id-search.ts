import { indexBy, unique } from './collections.js';

const ALPHANUMERIC = String.raw`[\p{L}\d]`;

function wordsIn(text: string): string[] {
  return unique(text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []);
}

/**
 * Finds the items whose text holds an id whole, in any letter case. `isOtherId` rules out a longer dotted name, or
 * another spelling, that is a client of its own. An index of words keeps each search to a few texts.
 * `known` items are left out, which mostly leaves nothing to search.
 */
export function idSearch<Item>(
  items: Item[],
  textOf: (item: Item) => string,
): (id: string, isOtherId?: (name: string) => boolean, known?: Item[]) => Item[] {
  const texts = items.map((item) => ({ item, text: textOf(item).replace(/\\(?=[_.-])/g, '') }));
  const index = indexBy(texts, ({ text }) => wordsIn(text));
  const joinedBefore = new RegExp(`${ALPHANUMERIC}[-_]{0,2}$`, 'u');
  const joinedAfter = new RegExp(`^(?:[-_]{0,2}|[.:])${ALPHANUMERIC}`, 'u');

  return (id, isOtherId, known = []) => {
    const [withRarestWord = texts] = wordsIn(id)
      .map((word) => index.get(word) ?? [])
      .sort((a, b) => a.length - b.length);
    const skipped = new Set(known);
    const candidates = withRarestWord.filter(({ item }) => !skipped.has(item));
    if (candidates.length === 0) return [];
    const pattern = new RegExp(id.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'gi');
    const holdsId = (text: string) => {
      for (const { 0: found, index: start } of text.matchAll(pattern)) {
        const before = text.slice(Math.max(0, start - 60), start);
        const end = start + found.length;
        if (joinedBefore.test(before.slice(-3)) || joinedAfter.test(text.slice(end, end + 3))) continue;
        if (!isOtherId?.((/[\w.-]*\.$/.exec(before)?.[0] ?? '') + found)) return true;
      }
      return false;
    };
    return candidates.filter(({ text }) => holdsId(text)).map(({ item }) => item);
  };
}
