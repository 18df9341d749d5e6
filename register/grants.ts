/** Who can do what: every scope of every client, with the page that answers for it. */
import { indexBy, unique } from './collections.js';
import { allEntriesOf } from './overlays.js';
import type { Page } from './page/page.js';
import { pagesListing, type Register, rosterOf, scopeClassIn } from './register.js';
import type { Client } from './roster/format.js';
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

/** An entry that gives no scopes at all is not known to have none: some servers then grant everything. */
function scopesOn(entries: Client[]): { scope?: string; entry: Client }[] {
  const all = entries.flatMap((entry) =>
    entry.lists.flatMap(({ scopes = [undefined] }) => scopes.map((scope) => ({ scope, entry }))),
  );
  const hasNoList = entries.every(({ lists }) => lists.length === 0);
  return hasNoList
    ? entries.slice(0, 1).map((entry) => ({ entry }))
    : [...indexBy(all, ({ scope }) => [scope]).values()].flatMap((same) => same.slice(0, 1));
}

export function grantsIn(register: Register): Grant[] {
  const clients: [string | undefined, Client[]][] = [
    ...indexBy(allEntriesOf(register), ({ id }) => [id]),
    [undefined, rosterOf(register).anonymous],
  ];
  return clients.flatMap(([principal, entries]) => {
    const pages = principal === undefined ? [] : unique(pagesListing(register, principal));
    return scopesOn(entries).flatMap(({ scope, entry }) => {
      const access = scope === undefined ? 'unclassified' : scopeClassIn(register, scope);
      return (pages.length > 0 ? pages : [undefined]).map((page) => ({ principal, scope, access, page, entry }));
    });
  });
}
