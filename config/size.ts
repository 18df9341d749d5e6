/** Temporal's limits are in bytes of JSON. */
export function bytesOf(data: unknown): number {
  return new TextEncoder().encode(JSON.stringify(data)).length;
}

export function firstThatFit<Item>(items: Item[], bytes: number): Item[] {
  let left = bytes;
  return items.filter((item) => {
    left -= bytesOf(item) + 1;
    return left >= 0;
  });
}

export function newestThatFit<Item>(items: Item[], bytes: number): Item[] {
  return firstThatFit(items.toReversed(), bytes).reverse();
}
