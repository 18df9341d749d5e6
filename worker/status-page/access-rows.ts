/** Who can write what, and who answers for it: one row for each client. */

import { indexBy } from '../../register/collections.js';
import { grantsInFiles } from '../../register/grants.js';
import { pagesListing, type Register, rosterOf } from '../../register/register.js';
import type { ScopeClass } from '../../register/roster/scopes.js';
import type { Standing } from './standing.js';

export type Access = ScopeClass | 'frozen';

/** Stands for an id, or for scopes, that cannot be read. */
export const UNREADABLE = '(unreadable)';

export const GROUPS = [
  'Can write, and no person answers for it',
  'Frozen',
  'Can write, and has an owner',
  'Cannot write',
] as const;

export interface ClientRow {
  client: string;
  scopes: Map<string, Access>;
  pages: Standing[];
  group: (typeof GROUPS)[number];
}

/** The roster must be readable. The rows keep the order of `standings`, and clients with no page come first. */
export function clientRows(register: Register, standings: Standing[]): ClientRow[] {
  const { clients, byId } = rosterOf(register);
  const held = new Map(clients.map(({ id }) => [id, new Map<string, Access>()]));
  const note = (client: string, scope: string, access: Access) =>
    held.set(client, (held.get(client) ?? new Map()).set(scope, access));
  for (const { principal, scopes } of standings.flatMap(({ out }) => out)) {
    for (const { id } of byId.get(principal) ?? []) for (const scope of scopes) note(id, scope, 'frozen');
  }
  // After those, since a scope that any file still gives is held.
  for (const { principal = UNREADABLE, scope = UNREADABLE, access } of grantsInFiles(register))
    note(principal, scope, access);

  const bySlug = indexBy(standings, ({ slug }) => [slug]);
  // A page that was emptied or deleted still answers for the clients that it was last seen to list.
  const lastListing = indexBy(standings, ({ page, turn, path, out }) =>
    !page && (path || out.length > 0) ? (turn?.page.seen?.mark?.clients ?? []) : [],
  );
  const places = new Map(standings.map((it, index) => [it, index]));
  const placeOf = ({ pages: [first] }: ClientRow) => (first && places.get(first)) ?? -1;
  return [...held]
    .map(([client, scopes]): ClientRow => {
      const listing = pagesListing(register, client).flatMap(({ slug }) => bySlug.get(slug) ?? []);
      const pages = [...listing, ...(lastListing.get(client) ?? [])];
      return { client, scopes, pages, group: groupOf(new Set(scopes.values()), pages) };
    })
    .sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group) || placeOf(a) - placeOf(b));
}

function groupOf(accesses: Set<Access>, pages: Standing[]): ClientRow['group'] {
  const mayWrite = accesses.has('write') || accesses.has('unclassified');
  if (mayWrite) return pages.some(({ owners }) => owners.length > 0) ? GROUPS[2] : GROUPS[0];
  return accesses.has('frozen') ? GROUPS[1] : GROUPS[3];
}
