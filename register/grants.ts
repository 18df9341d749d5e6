/** Who can do what: every scope of every client, with the page that answers for it. */
import { indexBy } from './collections.js';
import { deploymentsOf } from './deployments.js';
import type { Page } from './page/page.js';
import { pagesListing, type Register, rosterOf, scopeClassIn } from './register.js';
import type { Client } from './roster/format.js';
import { isAnonymous } from './roster/roster.js';
import type { ScopeClass } from './roster/scopes.js';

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

export function grantsIn(register: Register): Grant[] {
  const entries = [
    ...rosterOf(register).clients,
    ...deploymentsOf(register).deployments.flatMap(({ clients }) => clients),
  ];
  const byPrincipal = indexBy(entries, (entry) =>
    isAnonymous(entry) ? entry.lists.slice(0, 1).map(() => undefined) : [entry.id],
  );
  return [...byPrincipal].flatMap(([principal, own]) => {
    const pages = principal === undefined ? [] : pagesListing(register, principal);
    return [...scopesOn(own)].flatMap(([scope, [entry]]) => {
      const access = scope === undefined ? 'unclassified' : scopeClassIn(register, scope);
      return entry
        ? (pages.length > 0 ? pages : [undefined]).map((page) => ({ principal, scope, access, page, entry }))
        : [];
    });
  });
}
