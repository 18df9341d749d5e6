/**
 * What each client holds before and after a change, deployment by deployment. One total would not do: production
 * can gain a scope that staging has always had.
 */
import { posix } from 'node:path';
import { except, indexBy, unique } from '../collections.js';
import { type Deployment, deploymentsOf, rosterFilesOf } from '../deployments.js';
import type { Register } from '../register.js';
import type { Client } from '../roster/format.js';
import { isAnonymous } from '../roster/roster.js';

export interface Holding {
  scopes: string[];
  /** What stands beside them that cannot be read, or nothing. */
  unknown: string;
  entries: Client[];
}

interface Compared<Side> {
  before?: Side;
  after?: Side;
  file: string;
  /** Set if the file itself comes or goes. */
  only?: 'before' | 'after';
}

export interface HoldingPair extends Compared<Holding> {
  /** Tells apart grants that a token cannot combine, such as Auth0's for a client and for its users. */
  grant: string;
}

/** Pairs the deployments of one file, and then those of a file that has been renamed. */
function matchDeployments(
  olds: Deployment[],
  news: Deployment[],
  comesOrGoes: (it: Deployment) => boolean,
): Map<Deployment, Deployment> {
  const twins = new Map<Deployment, Deployment>();
  const left = (all: Deployment[]) => all.filter((each) => !twins.has(each));
  function matchBy(keyOf: (each: Deployment) => string | false): void {
    const waiting = indexBy(left(olds), (each) => [keyOf(each)]);
    for (const now of left(news)) {
      const key = keyOf(now);
      const old = key && waiting.get(key)?.shift();
      if (old) twins.set(old, now).set(now, old);
    }
  }
  matchBy(({ source }) => source.path);
  matchBy((each) => comesOrGoes(each) && posix.basename(each.source.path));
  matchBy((each) => comesOrGoes(each) && new TextDecoder().decode(each.source.bytes));
  if ([olds, news].every((all) => left(all).filter(comesOrGoes).length === 1))
    matchBy((each) => comesOrGoes(each) && 'the only one');
  return twins;
}

function compareDeployments(before: Register, after: Register): Compared<Deployment>[] {
  const [was, now] = [deploymentsOf(before), deploymentsOf(after)];
  const isReadable = ({ source }: Deployment) => !was.unreadable.has(source.path) && !now.unreadable.has(source.path);
  const [olds, news] = [was.deployments.filter(isReadable), now.deployments.filter(isReadable)];
  const [oldFiles, newFiles] = [rosterFilesOf(before), rosterFilesOf(after)];
  const comesOrGoes = ({ source }: Deployment) => !oldFiles.has(source.path) || !newFiles.has(source.path);
  const twins = matchDeployments(olds, news, comesOrGoes);
  // Where an overlay is not there, or says nothing of clients, its environment has what the first file gives.
  const otherSideOf = (each: Deployment) => twins.get(each) ?? (each.base && twins.get(each.base));
  const placeOf = (each: Deployment, side: 'before' | 'after') => ({
    file: each.source.path,
    only: !twins.has(each) && comesOrGoes(each) ? side : undefined,
  });
  return [
    ...news.map((each) => ({ before: otherSideOf(each), after: each, ...placeOf(each, 'after') })),
    ...olds.flatMap((each) =>
      twins.has(each) ? [] : { before: each, after: otherSideOf(each), ...placeOf(each, 'before') },
    ),
  ];
}

/** By client, and then by grant. */
function holdingsIn(
  deployment: Deployment | undefined,
  idOf: (entry: Client) => string,
): Map<string, Map<string, Holding>> {
  const all = new Map<string, Map<string, Holding>>();
  for (const entry of deployment?.clients ?? []) {
    if (isAnonymous(entry)) continue;
    const own = all.get(idOf(entry)) ?? new Map<string, Holding>();
    all.set(idOf(entry), own);
    for (const list of entry.lists.length > 0 ? entry.lists : [undefined]) {
      // Grants of one client are numbered by their order, which sorting a file may change.
      const grant = list?.alwaysNamed ? list.at.replace(/entry \d+ of \d+: /, '') : '';
      const { scopes = [], unknown = '', entries = [] } = own.get(grant) ?? {};
      own.set(grant, {
        scopes: unique([...scopes, ...(list?.scopes ?? list?.partly?.scopes ?? [])]),
        unknown: unknown + (list && !list.scopes ? `${list.partly?.rest};` : ''),
        entries: [...entries, entry],
      });
    }
  }
  return all;
}

/** From old id to new, for each client whose key in a map has been renamed, and that is still known by another of its ids. */
function renamedClients(before: Register, after: Register): Map<string, string> {
  const entriesOf = (register: Register) => deploymentsOf(register).deployments.flatMap(({ clients }) => clients);
  const [olds, news] = [entriesOf(before), entriesOf(after)];
  const [oldIds, newIds] = [new Set(olds.map(({ id }) => id)), new Set(news.map(({ id }) => id))];
  const arrived = indexBy(news, ({ id, otherIds }) => (oldIds.has(id) ? [] : [id, ...otherIds]));
  return new Map(
    olds.flatMap(({ id, otherIds }) => {
      const [same] = newIds.has(id) ? [] : [id, ...otherIds].flatMap((name) => arrived.get(name) ?? []);
      return same ? [[id, same.id]] : [];
    }),
  );
}

export function holdTheSame(a?: Holding, b?: Holding): boolean {
  const [ours, theirs] = [a?.scopes ?? [], b?.scopes ?? []];
  return except(ours, theirs).length + except(theirs, ours).length === 0 && (a?.unknown ?? '') === (b?.unknown ?? '');
}

/** A client that leaves one file for a new one, or leaves a deleted file for another, holds what it did. */
function withMovesUndone(pairs: HoldingPair[]): HoldingPair[] {
  return pairs.map((pair) => {
    if (pair.before && pair.after) return pair;
    const [side, other] = pair.before ? (['before', 'after'] as const) : (['after', 'before'] as const);
    const movedTo = pairs.find(
      (each) =>
        each[other] &&
        holdTheSame(each[other], pair[side]) &&
        (each.grant === pair.grant || !each.grant || !pair.grant) &&
        (each.only === other || (pair.only === side && !each[side])),
    );
    return movedTo ? { ...pair, [other]: movedTo[other] } : pair;
  });
}

/** By each client's id after the change. Both rosters must be readable. */
export function compareHoldings(before: Register, after: Register): Map<string, HoldingPair[]> {
  const renamed = renamedClients(before, after);
  const idOf = ({ id }: Client) => renamed.get(id) ?? id;
  const found = compareDeployments(before, after).flatMap(({ file, only, ...sides }) => {
    const [olds, news] = [holdingsIn(sides.before, idOf), holdingsIn(sides.after, idOf)];
    return unique([...news.keys(), ...olds.keys()]).flatMap((id) => {
      const [was, now] = [olds.get(id), news.get(id)];
      const grants = unique([...(now?.keys() ?? []), ...(was?.keys() ?? [])]);
      // A new environment takes nothing from a client that it leaves out, and a deleted one gives it nothing.
      if (only && !{ before: was, after: now }[only]) return [];
      return grants.map((grant) => ({ id, file, only, grant, before: was?.get(grant), after: now?.get(grant) }));
    });
  });
  return new Map([...indexBy(found, ({ id }) => [id])].map(([id, pairs]) => [id, withMovesUndone(pairs)]));
}
