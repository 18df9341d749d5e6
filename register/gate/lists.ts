/**
 * Which of a client's scope lists became which. They are compared one by one, and not as a whole, since an overlay
 * may be all that a deployment reads: production can gain a scope that staging has always had.
 */
import { except, indexBy, memoize } from '../collections.js';
import { allEntriesOf } from '../overlays.js';
import type { Register } from '../register.js';
import type { Client, ScopeList } from '../roster/format.js';

export interface Held {
  entry: Client;
  list: ScopeList;
}

/** One client's entries in one register. */
export interface Side {
  register: Register;
  entries: Client[];
}

export interface ListPair {
  before?: Held;
  after?: Held;
  /** Where the difference is, if there is one. */
  own: Held;
}

const entriesByFile = memoize((register: Register) => indexBy(allEntriesOf(register), ({ file }) => [file]));

/** Entries of one id are numbered by their order, which sorting a file may change. */
const keyOf = ({ list }: Held) => list.at.replace(/entry \d+ of \d+: /, '');

export function holdTheSame({ list: a }: Held, { list: b }: Held): boolean {
  if (a.scopes && b.scopes) return except(a.scopes, b.scopes).length + except(b.scopes, a.scopes).length === 0;
  // Ciphertext changes with its key.
  const plain = (text = '') => text.replace(/ENC\[[^\]]*\]/g, '');
  return !a.scopes && !b.scopes && plain(a.written) === plain(b.written);
}

/** Whether a client that is left out of this list's file has nothing there. In a Helm map it has what an earlier file gave it. */
function standsAlone({ entry }: Held, other: Side): boolean {
  return !entry.isMerged && entriesByFile(other.register).has(entry.file);
}

export function pairLists(before: Side, after: Side): ListPair[] {
  const listsOn = ({ entries }: Side) => entries.flatMap((entry) => entry.lists.map((list) => ({ entry, list })));
  const [olds, news] = [listsOn(before), listsOn(after)];
  const isInPlace = (old: Held, now: Held) => old.list.file === now.list.file && keyOf(old) === keyOf(now);
  const mayHaveMoved = (old: Held, now: Held) =>
    old.list.file === now.list.file || !standsAlone(old, after) || !standsAlone(now, before);

  const pairs: ListPair[] = [];
  const [oldsLeft, newsLeft] = [new Set(olds), new Set(news)];
  const surestFirst: ((old: Held, now: Held) => boolean)[] = [
    (old, now) => isInPlace(old, now) && holdTheSame(old, now),
    isInPlace,
    (old, now) => mayHaveMoved(old, now) && holdTheSame(old, now),
    (old, now) => mayHaveMoved(old, now) && keyOf(old) === keyOf(now),
  ];
  for (const isSameList of surestFirst) {
    for (const now of newsLeft) {
      const old = [...oldsLeft].find((each) => isSameList(each, now));
      if (!old) continue;
      pairs.push({ before: old, after: now, own: now });
      oldsLeft.delete(old);
      newsLeft.delete(now);
    }
  }

  // An overlay that comes or goes is compared with the list that it overrides.
  const overridden = (own: Held, side: Side, lists: Held[]) =>
    standsAlone(own, side) ? undefined : lists.find((each) => keyOf(each) === keyOf(own));
  return [
    ...pairs,
    ...[...newsLeft].map((own) => ({ before: overridden(own, before, olds), after: own, own })),
    ...[...oldsLeft].map((own) => ({ before: own, after: overridden(own, after, news), own })),
  ];
}
