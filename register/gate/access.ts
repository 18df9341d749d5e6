/** For each client, what a change gives it and takes from it. */
import { except, indexBy, unique } from '../collections.js';
import type { Page } from '../page/page.js';
import { pagesListing, type Register, rosterOf } from '../register.js';
import { compareHoldings, type HoldingPair, holdTheSame } from './holdings.js';
import { type ApiChange, effectOnOperations, type OperationEffect } from './operations.js';

export interface ScopeChange {
  scope: string;
  /** The files or grants in which it changes, unless it does in all of the client's. */
  where: string[];
}

export interface ClientChange {
  principal: string;
  /** Every id that it has or had. */
  names: string[];
  isNew: boolean;
  isRemoved: boolean;
  /** The pages that list it now, and those that did. */
  pages: Page[];
  formerPages: Page[];
  gained: ScopeChange[];
  lost: ScopeChange[];
  /** It has scopes that cannot be read, as when they are templated, and that were not there before. */
  hasNewUnknown: boolean;
  /** Such scopes have changed, in any way. */
  hasUnknownChange: boolean;
  operations: OperationEffect;
  /** Where it has changed. A function, since finding a line takes a slower parse. */
  place(): { file: string; line: number };
}

const differs = ({ before, after }: HoldingPair) => !holdTheSame(before, after);
const isUnknownChange = ({ before, after }: HoldingPair) => (before?.unknown ?? '') !== (after?.unknown ?? '');

/** The scopes that one side has and the other lacks. Scopes that have become unreadable, or readable, may be the same ones. */
function scopesOnlyIn(side: 'before' | 'after', pairs: HoldingPair[]): ScopeChange[] {
  const other = side === 'before' ? 'after' : 'before';
  const hasSeveralGrants = pairs.some(({ grant }) => grant !== pairs[0]?.grant);
  const nameOf = ({ file, grant }: HoldingPair) => (hasSeveralGrants && grant ? `${file} (${grant})` : file);
  const placesOf = (some: HoldingPair[]) => unique(some.map(nameOf));
  const byScope = indexBy(pairs, (pair) =>
    pair[other]?.unknown && isUnknownChange(pair) ? [] : except(pair[side]?.scopes ?? [], pair[other]?.scopes ?? []),
  );
  return [...byScope].map(([scope, own]) => ({
    scope,
    where: placesOf(own).length < placesOf(pairs).length ? placesOf(own) : [],
  }));
}

function operationsFor(api: ApiChange, pairs: HoldingPair[]): OperationEffect {
  const effects = pairs
    .filter((pair) => !isUnknownChange(pair))
    .map((pair) => effectOnOperations(differs(pair) ? api.all : api.changed, pair.before?.scopes, pair.after?.scopes));
  return {
    gained: unique(effects.flatMap(({ gained }) => gained)),
    lost: unique(effects.flatMap(({ lost }) => lost)),
    denied: unique(effects.flatMap(({ denied }) => denied)),
  };
}

function placeIn(pairs: HoldingPair[]): ReturnType<ClientChange['place']> {
  const { file = '', after } = pairs.find(differs) ?? pairs[0] ?? {};
  return { file, line: after?.entries.find((entry) => entry.file === file)?.line() ?? 1 };
}

/** Every client, changed or not. Both rosters must be readable. */
export function compareClients(before: Register, after: Register, api: ApiChange): ClientChange[] {
  const isNewlyEncrypted = rosterOf(after).anonymous.length > rosterOf(before).anonymous.length;
  return [...compareHoldings(before, after)].flatMap(([principal, pairs]) => {
    const [was, now] = [
      pairs.flatMap((it) => it.before?.entries ?? []),
      pairs.flatMap((it) => it.after?.entries ?? []),
    ];
    // It may still be there, under an encrypted id.
    if (now.length === 0 && isNewlyEncrypted) return [];
    return {
      principal,
      names: unique([...was, ...now].flatMap(({ id, otherIds }) => [id, ...otherIds])),
      isNew: was.length === 0,
      isRemoved: now.length === 0,
      pages: pagesListing(after, principal),
      formerPages: pagesListing(before, was[0]?.id ?? principal),
      gained: scopesOnlyIn('after', pairs),
      lost: scopesOnlyIn('before', pairs),
      hasNewUnknown: pairs.some((pair) => isUnknownChange(pair) && pair.after?.unknown),
      hasUnknownChange: pairs.some(isUnknownChange),
      operations: operationsFor(api, pairs),
      place: () => placeIn(pairs),
    };
  });
}

/** The pages that list the client now or, if none does, those that did. */
export function pagesToTell({ pages, formerPages }: ClientChange): Page[] {
  return pages.length > 0 ? pages : formerPages;
}

export function hasOtherScopes({ gained, lost, hasUnknownChange }: ClientChange): boolean {
  return gained.length + lost.length > 0 || hasUnknownChange;
}

export function hasOtherAccess(client: ClientChange): boolean {
  const { isNew, isRemoved, operations } = client;
  return isNew || isRemoved || hasOtherScopes(client) || operations.gained.length + operations.lost.length > 0;
}
