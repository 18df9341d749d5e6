/** What a change to a client's scopes, or to the OpenAPI document, does to the operations that it can call. */
import { indexBy, unique } from '../collections.js';
import { opens, operationKey, operationsOf, type Secured } from '../plans/api-impact.js';
import type { Register } from '../register.js';

export interface OperationChange {
  /** Missing for an operation that is new. */
  before?: Secured;
  /** Missing for one that is dropped. */
  after?: Secured;
}

export interface ApiChange {
  all: OperationChange[];
  /** Those that the document adds, drops, or asks other scopes for. */
  changed: OperationChange[];
}

export interface OperationEffect {
  gained: Secured[];
  lost: Secured[];
  /** Those of `lost` that the document takes away, and not the roster. */
  denied: OperationChange[];
}

/** If only one of the two documents can be read, it stands for both. */
export function compareApis(before: Register, after: Register): ApiChange {
  const [was, now] = [before, after].map(operationsOf).map((read) => (Array.isArray(read) ? read : undefined));
  const byKey = (operations: Secured[] = []) => indexBy(operations, (each) => [operationKey(each)]);
  const [olds, news] = [byKey(was ?? now), byKey(now ?? was)];
  const all = unique([...olds.keys(), ...news.keys()]).map((key) => ({
    before: olds.get(key)?.[0],
    after: news.get(key)?.[0],
  }));
  const needs = (operation?: Secured) => JSON.stringify(operation?.alternatives);
  return { all, changed: all.filter((each) => needs(each.before) !== needs(each.after)) };
}

/** `had` is missing for a client that comes, and `has` for one that goes. */
export function effectOnOperations(operations: OperationChange[], had?: string[], has?: string[]): OperationEffect {
  const effect: OperationEffect = { gained: [], lost: [], denied: [] };
  for (const change of operations) {
    const { before, after } = change;
    const [could, can] = [before && had && opens(before, had), after && has && opens(after, has)];
    // An operation that never asked for a scope is no access of this client's.
    const isPublic = [before, after].every((each) => !each || opens(each, []));
    if (after && can && !could && !isPublic) effect.gained.push(after);
    if (!before || !could || can || (isPublic && !has)) continue;
    effect.lost.push(before);
    if (has && !(after && had && opens(after, had))) effect.denied.push(change);
  }
  return effect;
}
