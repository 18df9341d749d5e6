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

/** Shortens every text and every list, more and more, until the whole fits. */
export function cutToFit<Data>(data: Data, bytes: number, most = 400): Data {
  if (bytesOf(data) <= bytes || most === 0) return data;
  const longest = Math.max(most, 100);
  const cut = JSON.stringify(data, (_key, value: unknown) => {
    if (Array.isArray(value)) return value.slice(0, most);
    return typeof value === 'string' && value.length > longest ? `${value.slice(0, longest - 1)}…` : value;
  });
  return cutToFit(JSON.parse(cut), bytes, Math.floor(most / 2));
}
