import { UsageError } from '../../../config/errors.js';
import { indexBy, unique } from '../../collections.js';
import { FileError, type SourceFile } from '../../source.js';
import { type Client, type RosterSettings, UNKNOWN_ID } from '../format.js';
import { partlyRead, scopesIn } from '../scopes.js';
import { isMapping, type Path, resolvePath, valueAt } from '../yaml/data.js';
import type { LocatedList } from '../yaml/edit-lists.js';
import type { OutlinedFile } from '../yaml/excerpt.js';
import { lineOf, readYamlFile, type YamlFile } from '../yaml/file.js';
import { separatorIn } from '../yaml/list-edit.js';

/** A client as plain data, which can pass between threads. */
export interface Entry extends Omit<Client, 'line' | 'lists'> {
  path: Path;
  lists: LocatedList[];
}

const LATER_DOCUMENT = 'they are in a later YAML document, which Helm 4 merges and Helm 3 ignores';
const RENAMED = 'a later YAML document gives the client another id, which Helm 4 takes and Helm 3 ignores';

const ID_KEYS = ['id', 'clientId', 'client_id', 'client-id'];
export const SCOPE_KEYS = ['scopes', 'scope', 'allowedScopes', 'allowed_scopes'];

function textAt(entry: unknown, dotted: string): string[] {
  const path = resolvePath(entry, dotted);
  const value = path && valueAt(entry, ...path);
  return typeof value === 'string' && value !== '' ? [value] : [];
}

function idsOf(entry: unknown, key: string | undefined, idKey: string | undefined): string[] {
  if (idKey) return textAt(entry, idKey);
  const ids = unique([...(key === undefined ? [] : [key]), ...ID_KEYS.flatMap((each) => textAt(entry, each))]);
  return ids.length > 0 ? ids : textAt(entry, 'name');
}

/** `idsByKey` carries ids from file to file, since an overlay's map entry need not repeat its id. */
function entriesIn(
  file: YamlFile,
  index: number,
  rules: RosterSettings,
  idsByKey: Map<string, string[]>,
  withNameless: boolean,
): Entry[] | undefined {
  const document = file.documents[index];
  const isLater = index > file.documentIndex;
  const root = resolvePath(document, rules.clients);
  const holder = root && valueAt(document, ...root);
  if (!root || holder === null) return undefined;
  if (!isMapping(holder) && !Array.isArray(holder)) {
    const fault = `${rules.clients} is neither a list nor a map.`;
    throw new FileError(file.path, lineOf(file, [index, ...root]), fault, 'Point roster.clients at the clients.');
  }

  const entries = Object.entries(holder).flatMap(([key, entry]) => {
    const mapKey = Array.isArray(holder) ? undefined : key;
    let ids = idsOf(entry, mapKey, rules.id);
    if (mapKey !== undefined) {
      const earlier = idsByKey.get(mapKey) ?? [];
      if (ids.length === 0) ids = earlier.length > 0 ? earlier : [mapKey];
      idsByKey.set(mapKey, ids);
    }
    const [id = UNKNOWN_ID, ...otherIds] = ids;
    return ids.length > 0 || withNameless ? [{ id, otherIds, key, mapKey, entry }] : [];
  });
  const counts = new Map<string, number>();
  for (const { id } of entries) counts.set(id, (counts.get(id) ?? 0) + 1);

  const seen = new Map<string, number>();
  const base: Path = [index, ...root];
  return entries.map(({ id, otherIds, key, mapKey, entry }) => {
    const same = counts.get(id) ?? 0;
    const ordinal = (seen.get(id) ?? 0) + 1;
    if (same > 1) seen.set(id, ordinal);
    const namesake = same > 1 ? `${mapKey ?? `entry ${ordinal} of ${same}`}: ` : '';
    const label = isLater ? `document ${index + 1}: ${namesake}` : namesake;
    const entryPath = base.concat(mapKey ?? Number(key));
    const lists = (rules.scopes ?? SCOPE_KEYS).flatMap((dotted): LocatedList[] => {
      const path = resolvePath(entry, dotted);
      const value = path && valueAt(entry, ...path);
      if (!path || value === null) return [];
      const scopes = scopesIn(value);
      return [
        {
          file: file.path,
          at: label + dotted,
          scopes,
          ...(!scopes && { partly: partlyRead(value) }),
          separator: separatorIn(value),
          path: entryPath.concat(path),
          entryDepth: entryPath.length,
          barred: isLater ? LATER_DOCUMENT : undefined,
        },
      ];
    });
    // A copy has none of the spare room that flatMap leaves, which adds up in a large roster.
    return { id, otherIds, file: file.path, path: entryPath, lists: lists.slice() };
  });
}

/** An edit for one id would, under the other Helm, be an edit for the other id. */
function barRenamed(first: Entry[], later: Entry[]): void {
  const place = ({ path }: Entry) => (typeof path.at(-1) === 'string' ? [JSON.stringify(path.slice(1))] : []);
  const overrides = indexBy(later, place);
  for (const entry of overrides.size > 0 ? first : []) {
    const ids = [entry.id, ...entry.otherIds];
    const laterIds = (overrides.get(place(entry)[0] ?? '') ?? []).flatMap(({ id, otherIds }) => [id, ...otherIds]);
    if (laterIds.some((id) => !ids.includes(id))) for (const list of entry.lists) list.barred = RENAMED;
  }
}

/** A class, since a closure for each of a large roster's clients costs much more memory. */
export class LocatedClient implements Client {
  readonly id: string;
  readonly otherIds: string[];
  readonly file: string;
  readonly lists: LocatedList[];
  private readonly path: Path;

  constructor(
    entry: Entry,
    private readonly files: OutlinedFile[],
  ) {
    this.id = entry.id;
    this.otherIds = entry.otherIds;
    this.file = entry.file;
    this.lists = entry.lists;
    this.path = entry.path;
  }

  line(): number {
    const own = this.files.find(({ path }) => path === this.file);
    return own ? lineOf(own, this.path) : 1;
  }
}

/** The entries of every document, since a scope is held if either Helm would render it. */
export function readEntries(files: YamlFile[], rules: RosterSettings, { withNameless = false } = {}): Entry[] {
  const idsByKey = new Map<string, string[]>();
  const found = files.flatMap((file) => {
    const perDocument = file.documents.map((_, index) => entriesIn(file, index, rules, idsByKey, withNameless));
    const later = perDocument.slice(file.documentIndex + 1).flatMap((entries) => entries ?? []);
    barRenamed(perDocument[file.documentIndex] ?? [], later);
    return perDocument;
  });
  if (found.some(Boolean)) return found.flatMap((entries) => entries ?? []);
  const names = rules.files.join(' or ');
  throw new UsageError(`There is nothing at ${rules.clients} in ${names}. Correct roster.clients in lapse.yaml.`);
}

export function readClients(sources: SourceFile[], rules: RosterSettings): Entry[] {
  return readEntries(sources.map(readYamlFile), rules);
}
