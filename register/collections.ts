import type { PrincipalScopes } from './facts.js';

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function except<T>(items: T[], others: T[]): T[] {
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
}

/** Files each item under every one of its keys. */
export function indexBy<T, Key>(items: Iterable<T>, keysOf: (item: T) => Key[]): Map<Key, T[]> {
  const index = new Map<Key, T[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const filed = index.get(key);
      if (filed) filed.push(item);
      else index.set(key, [item]);
    }
  }
  return index;
}

/** Computes once for each object, and forgets with it. A failure is remembered too. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const outcomes = new WeakMap<Key, { value: Value } | { error: unknown }>();
  return (key) => {
    let outcome = outcomes.get(key);
    if (!outcome) {
      try {
        outcome = { value: compute(key) };
      } catch (error) {
        outcome = { error };
      }
      outcomes.set(key, outcome);
    }
    if ('error' in outcome) throw outcome.error;
    return outcome.value;
  };
}

/** One row for each principal, with each of its scopes once. */
export function byPrincipal(rows: PrincipalScopes[]): PrincipalScopes[] {
  return [...indexBy(rows, (row) => [row.principal])].map(([principal, own]) => ({
    principal,
    scopes: unique(own.flatMap((row) => row.scopes)),
  }));
}

/** The scopes come first, since "removes dispatch (vans:write)" reads as deleting the client. */
export function describeScopes(list: PrincipalScopes[], preposition: 'for' | 'from' | 'to' = 'for'): string {
  return list
    .map(({ principal, scopes }) => `${scopes.join(', ') || 'unknown scopes'} ${preposition} ${principal}`)
    .join('; ');
}

export function without<Row extends PrincipalScopes>(list: Row[], others: PrincipalScopes[]): Row[] {
  const isOther = (principal: string, scope: string) =>
    others.some((other) => other.principal === principal && other.scopes.includes(scope));
  return list
    .map((row) => ({ ...row, scopes: row.scopes.filter((scope) => !isOther(row.principal, scope)) }))
    .filter(({ scopes }) => scopes.length > 0);
}
