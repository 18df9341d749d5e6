import { indexBy } from '../../collections.js';
import type { SourceFile } from '../../source.js';
import type { Client, RosterSettings } from '../format.js';
import { resolvePath, valueAt } from '../yaml/data.js';
import { readYamlFile } from '../yaml/file.js';
import { type Entry, LocatedClient, readEntries } from './read.js';

/** Helm replaces a list of clients, and merges a map of them key by key. A null deletes. */
function laidOver(earlier: Entry[], own: Entry[], holder: unknown): Entry[] {
  if (holder === null || Array.isArray(holder)) return own;
  const keyOf = ({ key }: Entry) => String(key);
  const overrides = indexBy(own, (entry) => [keyOf(entry)]);
  const kept = earlier.flatMap((entry) => {
    const override = valueAt(holder, keyOf(entry));
    if (override === null) return [];
    const replaced = overrides.get(keyOf(entry))?.flatMap(({ lists }) => lists.map(({ at }) => at)) ?? [];
    return [
      { ...entry, lists: entry.lists.filter(({ at }) => !replaced.includes(at) && valueAt(override, at) !== null) },
    ];
  });
  return [...own, ...kept];
}

export function deployClients(layers: SourceFile[], settings: RosterSettings): Client[] | undefined {
  const files = layers.map(readYamlFile);
  const holders = files.map(({ documents }) =>
    documents.flatMap((document) => {
      const path = resolvePath(document, settings.clients);
      return path ? [valueAt(document, ...path)] : [];
    }),
  );
  if (holders.at(-1)?.length === 0) return undefined;
  const byFile = indexBy(readEntries(files, settings, { withNameless: true }), ({ file }) => [file]);
  return files
    .reduce<Entry[]>((earlier, { path }, at) => laidOver(earlier, byFile.get(path) ?? [], holders[at]?.[0]), [])
    .map((entry) => new LocatedClient(entry, files));
}
