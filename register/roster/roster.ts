import { indexBy, unique } from '../collections.js';
import type { SourceFile } from '../source.js';
import {
  type Client,
  type Obstacle,
  type ParsedRoster,
  type RosterSettings,
  type ScopeList,
  UNKNOWN_ID,
} from './format.js';
import { byPart, editParts, readPart } from './parts.js';
import { isCiphertext, sopsObstacle } from './sops.js';

/** All the rosters of the settings, as one. */
export interface Roster extends Required<ParsedRoster> {
  /** Every entry that goes by an id, in all files. */
  byId: Map<string, Client[]>;
  /** Entries with scopes whose id cannot be read. Each may be any client's. */
  anonymous: Client[];
  scopeNames: Set<string>;
  /** By path, the files that cannot be edited at all. */
  encrypted: Map<string, Obstacle>;
  /** From a roster file's former path to its present one. */
  moves: Map<string, string>;
}

export const isAnonymous = ({ id }: Client): boolean => id === UNKNOWN_ID || isCiphertext(id);

export function readRosters(
  sources: SourceFile[],
  all: RosterSettings[],
  { neighbours = [], moves = new Map() }: { neighbours?: SourceFile[]; moves?: Roster['moves'] } = {},
): Roster {
  const parts = all.map((settings) => readPart(sources, settings, neighbours));
  const entries = parts.flatMap(({ parsed }) => parsed.clients);
  const clients = entries.filter((client) => !isAnonymous(client));
  const obstacles = parts.flatMap((part) => part.sources.flatMap((source) => sopsObstacle(source) ?? []));
  const encrypted = new Map(obstacles.map((obstacle) => [obstacle.file, obstacle]));
  const byId = indexBy(clients, (client) => [client.id]);
  for (const [id, named] of indexBy(clients, (client) => client.otherIds)) {
    if (!byId.has(id)) byId.set(id, unique(named.flatMap((client) => byId.get(client.id) ?? [])));
  }
  const scopeNames = new Set<string>();
  for (const { lists } of clients)
    for (const { scopes = [] } of lists) for (const scope of scopes) scopeNames.add(scope);
  return {
    clients,
    unlisted: parts.flatMap(({ parsed }) => parsed.unlisted ?? []),
    byId,
    anonymous: entries.filter((client) => isAnonymous(client) && client.lists.length > 0),
    scopeNames,
    encrypted,
    moves,
    classes: new Map(parts.flatMap(({ parsed }) => [...(parsed.classes ?? [])])),
    edit(changes, trial) {
      const made = editParts(parts, changes, trial);
      // A trial may return no edits, and an edit may reach beyond its list's file.
      const paths = [
        ...changes.map(({ list }) => list.file),
        ...(Array.isArray(made) ? made : []).map(({ path }) => path),
      ];
      return paths.map((path) => encrypted.get(path)).find(Boolean) ?? made;
    },
    notes: (changes) => unique(byPart(parts, changes).flatMap(([{ parsed }, own]) => parsed.notes?.(own) ?? [])),
  };
}

/** The principal's lists, or just those at `place`. */
export function listsOf(roster: Roster, principal: string, place?: Pick<ScopeList, 'file' | 'at'>): ScopeList[] {
  const lists = (roster.byId.get(principal) ?? []).flatMap((client) => client.lists);
  const path = place && (roster.moves.get(place.file) ?? place.file);
  return lists.filter(({ file, at }) => !place || (file === path && at === place.at));
}

export function scopesOf(roster: Roster, principal: string): string[] {
  return unique(listsOf(roster, principal).flatMap((list) => list.scopes ?? []));
}

export function entryWithLoophole(roster: Roster, principal: string): Client | undefined {
  return roster.byId.get(principal)?.find(({ loophole }) => loophole);
}

/** Every id under which a page or a setting may mean this principal. */
export function namesOf(roster: Roster, principal: string): string[] {
  return unique([principal, ...(roster.byId.get(principal) ?? []).flatMap(({ id, otherIds }) => [id, ...otherIds])]);
}
