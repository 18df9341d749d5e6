import { indexBy, memoize, unique } from '../collections.js';
import type { FileEdit, PrincipalScopes } from '../facts.js';
import type { Loss } from '../page/change-log.js';
import type { ListChange, Obstacle, ScopeList } from './format.js';
import { listsOf, type Roster } from './roster.js';

interface RosterEdit {
  files: FileEdit[];
  /** Principals whose edit failed its check in some file. They are left alone in every file. */
  failed: Map<string, Obstacle>;
  notes: string[];
}

function removalsOf(roster: Roster, removed: PrincipalScopes[]): ListChange[] {
  return removed.flatMap(({ principal, scopes }) =>
    listsOf(roster, principal).flatMap((list): ListChange[] => {
      const wanted = list.scopes?.filter((scope) => !scopes.includes(scope));
      return wanted && wanted.length !== list.scopes?.length ? [{ principal, list, wanted }] : [];
    }),
  );
}

/** The principals that `removeScopes` would fail on. It is quick, however large the roster. */
export function obstaclesTo(roster: Roster, removed: PrincipalScopes[]): Map<string, Obstacle> {
  return applyChanges(roster, removalsOf(roster, removed), true).failed;
}

/** Why some or all of a principal's scopes cannot even be read, if so. */
export function unreadScopesOf(roster: Roster, principal: string): Obstacle | undefined {
  const clients = roster.byId.get(principal) ?? [];
  const unread = clients.find(({ lists }) => lists.some((list) => !list.scopes));
  const client =
    unread ?? roster.anonymous[0] ?? (clients.some(({ lists }) => lists.length > 0) ? undefined : clients[0]);
  if (!client) return undefined;
  const given = roster.encrypted.get(client.file) ?? unread?.lists.find((list) => !list.scopes)?.unread;
  const cause = client.lists.length > 0 ? 'they are templated or in an unknown form' : 'the roster gives none';
  return { cause, ...given, file: client.file, line: client.line() };
}

/** Takes the scopes out of every list of their principals. */
export function removeScopes(roster: Roster, removed: PrincipalScopes[]): RosterEdit & { losses: Loss[] } {
  const changes = removalsOf(roster, removed);
  const { files, failed, notes } = applyChanges(roster, changes);
  const made = changes.filter(({ principal }) => !failed.has(principal));
  return { files, failed, notes, losses: made.map((change) => lossOf(roster, change)) };
}

/** Adds each loss's scopes to the end of its list, unless the list holds them already. */
export function restoreScopes(roster: Roster, lists: Map<Loss, ScopeList>): RosterEdit {
  const changes = new Map<ScopeList, ListChange>();
  for (const [{ principal, scopes, separator = commaStyleOf(roster) }, list] of lists) {
    const held = changes.get(list)?.wanted ?? list.scopes ?? [];
    const missing = unique(scopes).filter((scope) => !held.includes(scope));
    if (missing.length > 0) changes.set(list, { principal, list, wanted: [...held, ...missing], separator });
  }
  return applyChanges(roster, [...changes.values()]);
}

function applyChanges(roster: Roster, changes: ListChange[], trial = false): RosterEdit {
  const failed = new Map<string, Obstacle>();
  const together = roster.edit(changes, trial);
  if (Array.isArray(together)) return { files: together, failed, notes: roster.notes(changes) };

  let accepted: ListChange[] = [];
  let files: FileEdit[] = [];
  for (const [principal, own] of indexBy(changes, (change) => [change.principal])) {
    const attempt = roster.edit([...own, ...accepted], trial);
    if (Array.isArray(attempt)) [accepted, files] = [[...accepted, ...own], attempt];
    else failed.set(principal, attempt);
  }
  return { files, failed, notes: roster.notes(accepted) };
}

/** Records all that a restore will need and could not see in the frozen roster. */
function lossOf(roster: Roster, { principal, list, wanted }: ListChange): Loss {
  return {
    principal,
    scopes: unique(list.scopes ?? []).filter((scope) => !wanted.includes(scope)),
    place: list.alwaysNamed || listsOf(roster, principal).length > 1 ? { file: list.file, at: list.at } : undefined,
    separator: wanted.length < 2 && list.separator && commaStyleOf(roster) ? list.separator : undefined,
  };
}

/** The first separator in the roster that is not a plain space. */
const commaStyleOf = memoize(
  ({ clients }: Roster) =>
    clients.flatMap((client) => client.lists).find(({ separator = ' ' }) => separator !== ' ')?.separator,
);
