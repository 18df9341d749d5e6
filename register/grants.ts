/** Who can do what: every scope of every client, with the page that answers for it. */
import { indexBy } from './collections.js';
import { deploymentsOf } from './deployments.js';
import { clientsBeside, isInBrokenOverlay } from './overlays.js';
import type { Page } from './page/page.js';
import { pagesListing, type Register, rosterOf, scopeClassIn } from './register.js';
import type { Client } from './roster/format.js';
import { isAnonymous } from './roster/roster.js';
import { type ScopeClass, wildcard } from './roster/scopes.js';

export interface Grant {
  /** Missing where the id cannot be read, as when it is encrypted. */
  principal?: string;
  /** Missing for scopes that cannot be read, which may be any. */
  scope?: string;
  access: ScopeClass;
  /** Missing if no page lists the client. A client that two pages list has each of its grants twice. */
  page?: Page;
  /** The first entry that gives it. */
  entry: Client;
}

/** A client that is given no scopes at all is not known to have none: some servers then grant everything. */
function scopesOn(entries: Client[]): Map<string | undefined, Client[]> {
  if (entries.every(({ lists }) => lists.length === 0)) return new Map([[undefined, entries]]);
  return indexBy(entries, ({ lists }) =>
    lists.flatMap(({ scopes, partly }) => scopes ?? [...(partly?.scopes ?? []), undefined]),
  );
}

/** Whether a held scope fits the pattern, or may allow what it does: `vans:*` may, and so may scopes that cannot be read. */
export function mayCover(wanted: string): (scope?: string) => boolean {
  const pattern = wildcard(wanted);
  return (scope) => scope === undefined || pattern.test(scope) || (scope.includes('*') && wildcard(scope).test(wanted));
}

function byClient(entries: Client[]): Map<string | undefined, Client[]> {
  return indexBy(entries, (entry) => (isAnonymous(entry) ? entry.lists.slice(0, 1).map(() => undefined) : [entry.id]));
}

const classOf = (register: Register, scope?: string) =>
  scope === undefined ? 'unclassified' : scopeClassIn(register, scope);

/** Under every way in which the roster may be deployed. That parses it again for each overlay. */
export function grantsIn(register: Register): Grant[] {
  const deployed = deploymentsOf(register).deployments.flatMap(({ clients }) => clients);
  return [...byClient([...rosterOf(register).clients, ...deployed])].flatMap(([principal, own]) => {
    const pages = principal === undefined ? [] : pagesListing(register, principal);
    return [...scopesOn(own)].flatMap(([scope, [entry]]) => {
      const access = classOf(register, scope);
      return entry
        ? (pages.length > 0 ? pages : [undefined]).map((page) => ({ principal, scope, access, page, entry }))
        : [];
    });
  });
}

/** As each file gives them, which is what a freeze reads and the worker has parsed already. What cannot be read is undefined. */
export function* scopesByClient(
  register: Register,
): Generator<[string | undefined, [string | undefined, ScopeClass][]]> {
  const { clients, anonymous, unlisted } = rosterOf(register);
  for (const [id, entries] of byClient([...clients, ...anonymous, ...unlisted, ...clientsBeside(register)])) {
    const scopes = [...scopesOn(entries).keys(), ...(id && isInBrokenOverlay(register, id) ? [undefined] : [])];
    yield [id, scopes.map((scope) => [scope, classOf(register, scope)])];
  }
}
