/** Who can write what, and who answers for it: one row for each client. */

import { setImmediate } from 'node:timers/promises';
import { indexBy, memoize } from '../../register/collections.js';
import { mayCover, scopesByClient } from '../../register/grants.js';
import { pagesListing, type Register, rosterOf } from '../../register/register.js';
import type { ScopeClass } from '../../register/roster/scopes.js';
import type { Standing } from './standing.js';

export type Access = ScopeClass | 'frozen';

/** Stands for an id, or for scopes, that cannot be read. */
const UNREADABLE = '(unreadable)';

const GROUPS = [
  'Can write, and no person answers for it',
  'Frozen',
  'Can write, and has an owner',
  'Cannot write',
] as const;

/** A large roster must not hold up the worker's other answers, so they get a turn after this many clients. */
const AT_A_TIME = 1000;

export interface ClientRow {
  client: string;
  scopes: Map<string, Access>;
  pages: Standing[];
  group: (typeof GROUPS)[number];
}

const clientsIn = memoize(async (register: Register) => {
  const clients: { client: string; held: Map<string, Access>; slugs: string[] }[] = [];
  for (const [client = UNREADABLE, scopes] of scopesByClient(register)) {
    const held = new Map(scopes.map(([scope = UNREADABLE, access]) => [scope, access]));
    const slugs = pagesListing(register, client).map(({ slug }) => slug);
    if (clients.push({ client, held, slugs }) % AT_A_TIME === 0) await setImmediate();
  }
  return clients;
});

/**
 * The roster must be readable. Within a group, clients with no page come first, and the rest keep the order of
 * `standings`. With a `wanted` scope, a row holds only what may cover that.
 */
export async function clientRows(register: Register, standings: Standing[], wanted?: string): Promise<ClientRow[]> {
  const bySlug = indexBy(standings, ({ slug }) => [slug]);
  // A page that was emptied or deleted still answers for the clients that it was last seen to list.
  const lastListing = indexBy(standings, ({ page, turn, path, out }) =>
    !page && (path || out.length > 0) ? (turn?.page.seen?.mark?.clients ?? []) : [],
  );
  const frozen = indexBy(
    standings.flatMap(({ out }) => out),
    ({ principal }) =>
      rosterOf(register)
        .byId.get(principal)
        ?.map(({ id }) => id) ?? [],
  );
  const covers = mayCover(wanted ?? '*');
  const isWanted = ([scope]: [string, Access]) => covers(scope === UNREADABLE ? undefined : scope);

  const rows: ClientRow[] = [];
  for (const [index, { client, held, slugs }] of (await clientsIn(register)).entries()) {
    const lost = frozen.get(client)?.flatMap(({ scopes }) => scopes.map((scope) => [scope, 'frozen'] as const));
    // `held` comes last, so a frozen scope that some roster file still grants is shown as held.
    const all = lost ? new Map<string, Access>([...lost, ...held]) : held;
    const scopes = wanted ? new Map([...all].filter(isWanted)) : all;
    const pages = [...slugs.flatMap((slug) => bySlug.get(slug) ?? []), ...(lastListing.get(client) ?? [])];
    if (!wanted || scopes.size > 0) rows.push({ client, scopes, pages, group: groupOf([...all.values()], pages) });
    if (index % AT_A_TIME === 0) await setImmediate();
  }
  const places = new Map(standings.map((it, index) => [it, index]));
  const placeOf = ({ pages: [first] }: ClientRow) => (first && places.get(first)) ?? -1;
  return rows.sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group) || placeOf(a) - placeOf(b));
}

function groupOf(accesses: Access[], pages: Standing[]): ClientRow['group'] {
  const mayWrite = accesses.includes('write') || accesses.includes('unclassified');
  if (mayWrite) return pages.some(({ owners }) => owners.length > 0) ? GROUPS[2] : GROUPS[0];
  return accesses.includes('frozen') ? GROUPS[1] : GROUPS[3];
}
