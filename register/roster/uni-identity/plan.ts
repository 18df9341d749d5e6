/** Decides, on plain data, what each file should hold. */
import { unique } from '../../collections.js';
import type { ListChange } from '../format.js';
import { isMapping, type Path, valueAt, withValueAt } from '../yaml/data.js';
import type { YamlFile } from '../yaml/file.js';
import { isOwnRole } from './holders.js';
import {
  ACCOUNTS,
  ADDITIONAL,
  GLOBAL,
  keysOf,
  layerOf,
  merge,
  mergeLayers,
  ROLE_SECTIONS,
  type Role,
  roleOf,
  settersOf,
  splitScope,
} from './values.js';

export interface Write {
  file: YamlFile;
  path: Path;
  value: unknown;
}

export interface AccountPlan {
  change: ListChange;
  role: Role;
  /** The name of the copy, if the account moves to one. */
  copy?: string;
  writes: Write[];
}

/** A role's name is a Kubernetes label value, of at most 63 characters. This leaves room for a number. */
const NAME_LIMIT = 58;

export function planChanges(
  files: YamlFile[],
  neighbours: YamlFile[],
  values: unknown,
  changes: ListChange[],
): AccountPlan[] {
  const all = [...files, ...neighbours];
  const documents = all.flatMap((file) => file.documents);
  const taken = new Set(documents.flatMap((each) => ROLE_SECTIONS.flatMap((key) => keysOf(valueAt(each, key)))));
  return changes.flatMap((change) => {
    const role = roleOf(values, change.principal);
    if (!role) return [];
    const writes = verbWrites(files, role, change);
    if (isOwnRole(all, role, change.principal)) return [{ change, role, writes }];
    const copy = freeName(all, taken, change.principal);
    taken.add(copy);
    return [{ change, role, copy, writes: moveWrites(files, role, change.principal, copy, writes) }];
  });
}

/** It does not say "read-only", since a restore gives the writes back to this very role. */
function freeName(files: YamlFile[], taken: Set<string>, account: string): string {
  const words = account.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const stem = ['account', ...words].join('-').slice(0, NAME_LIMIT).replace(/-$/, '');
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    // Something that names a missing role must not come to hold the new one.
    const mention = new RegExp(`(?<![\\w-])${name}(?![\\w-])`);
    if (!taken.has(name) && !files.some(({ text }) => mention.test(text))) return name;
  }
}

/**
 * A freeze removes a verb from every values file. A restore adds it only to the last file that sets the resource,
 * since an earlier file may never have had it.
 */
function verbWrites(files: YamlFile[], role: Role, { list: { scopes = [] }, wanted }: ListChange): Write[] {
  const lost = scopes.filter((scope) => !wanted.includes(scope)).map(splitScope);
  const gained = wanted.filter((scope) => !scopes.includes(scope)).map(splitScope);
  return unique([...lost, ...gained].map(({ resource }) => resource)).flatMap((resource) => {
    const verbsIn = (all: typeof lost) => all.filter((each) => each.resource === resource).map(({ verb }) => verb);
    const path = [...role.path, ...GLOBAL, resource];
    const last = settersOf(files, path).at(-1) ?? settersOf(files, role.path).at(-1);
    return files.flatMap((file) => {
      const held = valueAt(layerOf(file), ...path);
      const verbs: string[] = Array.isArray(held) ? held : [];
      const value = [
        ...verbs.filter((verb) => !verbsIn(lost).includes(verb)),
        ...(file === last ? verbsIn(gained) : []),
      ];
      return value.length === verbs.length ? [] : [{ file, path, value }];
    });
  });
}

/** Each layer gets a copy of its own part of the role, so that a base deployed alone gains nothing from an overlay. */
function moveWrites(files: YamlFile[], role: Role, account: string, copy: string, verbs: Write[]): Write[] {
  const writes: Write[] = [];
  let soFar: unknown;
  for (const [index, file] of files.entries()) {
    const layer = verbs
      .filter((write) => write.file === file)
      .reduce((data, { path, value }) => withValueAt(data, path, value), layerOf(file));
    const original = valueAt(layer, ...role.path);
    const scopes = original === null ? null : valueAt(original, 'scopes');
    const head = soFar ? {} : { description: 'Held by one system account alone', protected: true };
    let part: unknown = scopes === undefined ? undefined : { ...head, scopes };
    soFar = merge(soFar, part);
    if (soFar && valueAt(layer, ADDITIONAL) === null) {
      // The null deleted every earlier additional role. The map that takes its place has to do the same.
      const earlier = valueAt(mergeLayers(files.slice(0, index).map(layerOf)), ADDITIONAL);
      writes.push(...keysOf(earlier).map((name) => ({ file, path: [ADDITIONAL, name], value: null })));
      part = withNulls(soFar, part);
    }
    if (part) writes.push({ file, path: [ADDITIONAL, copy], value: part });
    if (valueAt(layer, ACCOUNTS, account) === role.name) writes.push({ file, path: [ACCOUNTS, account], value: copy });
  }
  return writes;
}

/** A copy of `whole`, with null wherever `part` has null. Helm reads a null as a deletion. */
function withNulls(whole: unknown, part: unknown): unknown {
  if (!isMapping(part)) return part === null ? null : whole;
  return keysOf(part).reduce((data, key) => withValueAt(data, [key], withNulls(valueAt(whole, key), part[key])), whole);
}
