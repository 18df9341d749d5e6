import type { SourceFile } from '../../source.js';
import { type RosterSettings, UNKNOWN_ID } from '../format.js';
import { type NestedValues, nestedValues } from '../yaml/nested.js';

/** Only the last key of the path must fit, since either file may be the one that wraps its values in further keys. */
export function nestedClients(source: SourceFile, { clients }: RosterSettings, isRoster: boolean): NestedValues[] {
  const ownKey = clients.split('.').at(-1);
  // If the key stands only once, it is the roster's own and nothing is nested. That saves parsing a large roster again.
  const bytes = Buffer.from(source.bytes.buffer, source.bytes.byteOffset, source.bytes.length);
  if (isRoster && ownKey && bytes.indexOf(ownKey) === bytes.lastIndexOf(ownKey)) return [];
  const key = ownKey || 'values';
  const asValues = (holder: unknown) => typeof holder === 'object' && holder !== null && { [clients]: holder };
  return nestedValues(
    source,
    [key],
    (map) => asValues(map[key]),
    ([, entry, ...rest], value) => asValues(holderSetAt(entry, rest, value)),
  );
}

/** A position in a list does not show which client it is. */
function holderSetAt(entry: string | undefined, rest: string[], value: unknown): unknown {
  const unknownScopes = { scopes: {} };
  if (entry === undefined) return value ?? { [UNKNOWN_ID]: unknownScopes };
  const isPosition = /^(?:\d+|-)$/.test(entry);
  if (rest.length === 0) return isPosition ? [value] : { [entry]: value };
  return rest.some((step) => /scope/i.test(step)) && { [isPosition ? UNKNOWN_ID : entry]: unknownScopes };
}
