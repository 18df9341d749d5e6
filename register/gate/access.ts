/** For each client, what a change gives it and takes from it. */
import { except, indexBy, memoize, unique } from '../collections.js';
import { allEntriesOf } from '../overlays.js';
import type { Page } from '../page/page.js';
import { pagesListing, type Register, rosterOf } from '../register.js';
import type { Client } from '../roster/format.js';
import { type Held, holdTheSame, type ListPair, pairLists, type Side } from './lists.js';
import { type ApiChange, effectOnOperations, type OperationEffect } from './operations.js';

export interface ScopeChange {
  scope: string;
  /** Where it changes, if the client also has lists in other files. */
  files: string[];
}

export interface ClientChange {
  principal: string;
  /** Its entries in the roster's files. A new client has none before, and one that is removed has none after. */
  before: Client[];
  after: Client[];
  /** The pages that list it now, or else those that did. */
  pages: Page[];
  gained: ScopeChange[];
  lost: ScopeChange[];
  /** Its scopes have changed in a way that cannot be read, as when they are templated. */
  hasUnknownChange: boolean;
  /** The entry that has changed, if it is still there. */
  changedEntry?: Client;
  operations: OperationEffect;
}

const entriesById = memoize((register: Register) => indexBy(allEntriesOf(register), ({ id }) => [id]));
const idsByOtherId = memoize((register: Register) => indexBy(allEntriesOf(register), ({ otherIds }) => otherIds));

/** Each client's entries before and after. A client whose key in a map is renamed is known by its other id. */
function clientsIn(before: Register, after: Register): { principal: string; was: Client[]; now: Client[] }[] {
  const gone = new Map(entriesById(before));
  const present = [...entriesById(after)].map(([principal, now]) => {
    const formerIds = unique(now.flatMap(({ id, otherIds }) => [id, ...otherIds]))
      .flatMap((name) => [name, ...(idsByOtherId(before).get(name) ?? []).map(({ id }) => id)])
      .filter((id) => !entriesById(after).has(id));
    const former = [principal, ...formerIds].find((id) => gone.has(id)) ?? principal;
    const was = gone.get(former) ?? [];
    gone.delete(former);
    return { principal, was, now };
  });
  return [...present, ...[...gone].map(([principal, was]) => ({ principal, was, now: [] }))];
}

const isReadable = ({ before, after }: ListPair) => [before, after].every((held) => !held || held.list.scopes);
const scopesIn = (held?: Held) => held?.list.scopes ?? [];

function differs(pair: ListPair): boolean {
  if (pair.before && pair.after) return !holdTheSame(pair.before, pair.after);
  return pair.own.list.scopes?.length !== 0;
}

function scopeChanges(pairs: ListPair[], scopesOf: (pair: ListPair) => string[]): ScopeChange[] {
  const filesOf = (some: ListPair[]) => unique(some.map(({ own }) => own.list.file));
  const fileCount = filesOf(pairs).length;
  return [...indexBy(pairs.filter(isReadable), scopesOf)].map(([scope, own]) => ({
    scope,
    files: filesOf(own).length < fileCount ? filesOf(own) : [],
  }));
}

/** A token may draw on all the lists that a client has in one file. */
function scopesBeside({ entries }: Side, held?: Held): string[] {
  return entries.flatMap(({ lists }) =>
    lists.flatMap(({ file, scopes = [] }) => (file === held?.list.file ? scopes : [])),
  );
}

function operationsFor(api: ApiChange, before: Side, after: Side, pairs: ListPair[]): OperationEffect {
  const operations = pairs.some(differs) ? api.all : api.changed;
  const effects = pairs
    .filter(isReadable)
    .map((pair) => effectOnOperations(operations, scopesBeside(before, pair.before), scopesBeside(after, pair.after)));
  return {
    gained: unique(effects.flatMap(({ gained }) => gained)),
    lost: unique(effects.flatMap(({ lost }) => lost)),
    // A new client could call nothing, not even what is open to everybody.
    denied: before.entries.length > 0 ? unique(effects.flatMap(({ denied }) => denied)) : [],
  };
}

/** Every client, changed or not. Both rosters must be readable. */
export function compareClients(before: Register, after: Register, api: ApiChange): ClientChange[] {
  return clientsIn(before, after).map(({ principal, was, now }): ClientChange => {
    const [old, current] = [
      { register: before, entries: was },
      { register: after, entries: now },
    ];
    // A client that seems to be gone may be one of the entries whose ids have now been encrypted.
    const mayBeHidden = now.length === 0 && rosterOf(after).anonymous.length > rosterOf(before).anonymous.length;
    const pairs = mayBeHidden ? [] : pairLists(old, current);
    const changed = pairs.filter(differs);
    const pages = pagesListing(after, principal);
    return {
      principal,
      before: was,
      after: now,
      pages: pages.length > 0 ? pages : pagesListing(before, was[0]?.id ?? principal),
      gained: scopeChanges(pairs, (pair) => except(scopesIn(pair.after), scopesIn(pair.before))),
      lost: scopeChanges(pairs, (pair) => except(scopesIn(pair.before), scopesIn(pair.after))),
      hasUnknownChange: mayBeHidden || !changed.every(isReadable),
      changedEntry: changed.find((pair) => pair.own === pair.after)?.own.entry,
      operations: operationsFor(api, old, current, pairs),
    };
  });
}

export function hasOtherScopes({ gained, lost, hasUnknownChange }: ClientChange): boolean {
  return gained.length + lost.length > 0 || hasUnknownChange;
}

export function hasOtherAccess(client: ClientChange): boolean {
  const { before, after, operations } = client;
  const comesOrGoes = before.length === 0 || after.length === 0;
  return comesOrGoes || hasOtherScopes(client) || operations.gained.length + operations.lost.length > 0;
}
