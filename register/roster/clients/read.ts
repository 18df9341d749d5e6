import { isDeepStrictEqual } from 'node:util';
import { UsageError } from '../../../config/errors.js';
import { unique } from '../../collections.js';
import { FileError, type SourceFile } from '../../source.js';
import { type Client, type RosterSettings, UNKNOWN_ID } from '../format.js';
import { partlyRead, scopesIn } from '../scopes.js';
import { isMapping, type Path, resolvePath, valueAt } from '../yaml/data.js';
import { type ClientPlace, type LocatedList, pathToClient } from '../yaml/edit-lists.js';
import type { OutlinedFile } from '../yaml/excerpt.js';
import { lineOf, readYamlFile, type YamlFile } from '../yaml/file.js';
import { separatorIn } from '../yaml/list-edit.js';

/** A client as plain data, which can pass between threads. */
export interface Entry extends Omit<Client, 'line' | 'lists'>, ClientPlace {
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
  const ids = key === undefined ? [] : [key];
  for (const each of ID_KEYS) ids.push(...textAt(entry, each));
  return ids.length > 0 ? unique(ids) : textAt(entry, 'name');
}

/** The list or map of clients in one document. */
interface Holder {
  file: YamlFile;
  documentIndex: number;
  root: Path;
  /** The clients' positions in the list, or their keys in the map. */
  keys: (string | number)[];
  idsAt(key: string | number): string[];
}

/** `idsByKey` carries ids from file to file, since an overlay's map entry need not repeat its id. */
function holderIn(
  file: YamlFile,
  documentIndex: number,
  rules: RosterSettings,
  idsByKey: Map<string, string[]>,
): Holder[] {
  const document = file.documents[documentIndex];
  const root = resolvePath(document, rules.clients);
  const clients = root && valueAt(document, ...root);
  if (!root || clients === null) return [];
  if (!isMapping(clients) && !Array.isArray(clients)) {
    const fault = `${rules.clients} is neither a list nor a map.`;
    const line = lineOf(file, [documentIndex, ...root]);
    throw new FileError(file.path, line, fault, 'Point roster.clients at the clients.');
  }

  const inMap = new Map<string, string[]>();
  for (const key of isMapping(clients) ? Object.keys(clients) : []) {
    const own = idsOf(valueAt(clients, key), key, rules.id);
    const ids = own.length > 0 ? own : (idsByKey.get(key) ?? [key]);
    idsByKey.set(key, ids);
    inMap.set(key, ids);
  }
  const idsAt = (key: string | number) =>
    typeof key === 'string' ? (inMap.get(key) ?? []) : idsOf(valueAt(clients, key), undefined, rules.id);
  const keys = Array.isArray(clients) ? clients.map((_, index) => index) : [...inMap.keys()];
  return [{ file, documentIndex, root, keys, idsAt }];
}

/** How often each id stands, if more than once. Sorting takes far less memory than a map of them all. */
function countRepeats(ids: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [at, id] of ids.sort().entries()) if (id === ids[at + 1]) counts.set(id, (counts.get(id) ?? 1) + 1);
  return counts;
}

function* entriesIn(
  { file, documentIndex, root, keys, idsAt }: Holder,
  all: Holder[],
  rules: RosterSettings,
  withNameless: boolean,
): Generator<Entry> {
  const isLater = documentIndex > file.documentIndex;
  const overrides = isLater
    ? []
    : all.filter(
        (other) => other.file === file && other.documentIndex > documentIndex && isDeepStrictEqual(other.root, root),
      );
  const counts = countRepeats(keys.map((key) => idsAt(key)[0] ?? UNKNOWN_ID));

  const seen = new Map<string, number>();
  const holder: Path = [documentIndex, ...root];
  for (const key of keys) {
    const ids = idsAt(key);
    if (ids.length === 0 && !withNameless) continue;
    const [id = UNKNOWN_ID] = ids;
    const mapKey = typeof key === 'string' ? key : undefined;
    const same = counts.get(id) ?? 0;
    const ordinal = (seen.get(id) ?? 0) + 1;
    if (same > 1) seen.set(id, ordinal);
    const namesake = same > 1 ? `${mapKey ?? `entry ${ordinal} of ${same}`}: ` : '';
    const label = isLater ? `document ${documentIndex + 1}: ${namesake}` : namesake;
    // Helm 3 and Helm 4 would then disagree on which client an edit of this entry is for.
    const isRenamed =
      mapKey !== undefined && overrides.some((later) => later.idsAt(key).some((other) => !ids.includes(other)));
    const entry = valueAt(file.documents, ...holder, key);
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
          holder,
          key,
          inner: path,
          barred: isLater ? LATER_DOCUMENT : isRenamed ? RENAMED : undefined,
        },
      ];
    });
    yield { id, otherIds: ids.slice(1), file: file.path, holder, key, lists };
  }
}

/** A class, since a closure for each of a large roster's clients costs much more memory. */
export class LocatedClient implements Client {
  readonly id: string;
  readonly otherIds: string[];
  readonly file: string;
  readonly lists: LocatedList[];
  readonly holder: Path;
  readonly key: string | number;

  constructor(
    entry: Entry,
    private readonly files: OutlinedFile[],
  ) {
    this.id = entry.id;
    this.otherIds = entry.otherIds;
    this.file = entry.file;
    this.lists = entry.lists;
    this.holder = entry.holder;
    this.key = entry.key;
  }

  line(): number {
    const own = this.files.find(({ path }) => path === this.file);
    return own ? lineOf(own, pathToClient(this)) : 1;
  }
}

/**
 * The entries of every document, since a scope is held if either Helm would render it.
 * They come one at a time, so that the thread that reads a large roster never holds them all.
 */
export function* readEntries(
  files: YamlFile[],
  rules: RosterSettings,
  { withNameless = false } = {},
): Generator<Entry> {
  const idsByKey = new Map<string, string[]>();
  const holders = files.flatMap((file) => file.documents.flatMap((_, index) => holderIn(file, index, rules, idsByKey)));
  if (holders.length === 0) {
    const names = rules.files.join(' or ');
    throw new UsageError(`There is nothing at ${rules.clients} in ${names}. Correct roster.clients in lapse.yaml.`);
  }
  for (const holder of holders) yield* entriesIn(holder, holders, rules, withNameless);
}

export function readClients(sources: SourceFile[], rules: RosterSettings): Entry[] {
  return [...readEntries(sources.map(readYamlFile), rules)];
}
