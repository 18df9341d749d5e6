import { isCiphertext } from '../sops.js';
import { isMapping, valueAt, withValueAt } from '../yaml/data.js';
import type { YamlFile } from '../yaml/file.js';
import { ACCOUNTS, layerOf, type Role } from './values.js';

/** Whether a change to the role reaches this account alone, whichever of the files are deployed. */
export function isOwnRole(files: YamlFile[], role: Role, account: string): boolean {
  const parts = files.map((file) => valueAt(layerOf(file), ...role.path)).filter(isMapping);
  const isProtected = parts.every(
    (part, index) => /^true$/i.test(String(part.protected)) || (index > 0 && part.protected === undefined),
  );
  const isNamed = files.some(({ documents }) =>
    documents.some((document) => names(withValueAt(document, [ACCOUNTS, account], null), role.name)),
  );
  return isProtected && !isNamed && !files.some((file) => isAliased(file, role));
}

function names(value: unknown, name: string): boolean {
  if (typeof value === 'string') return value === name || isCiphertext(value) || value.split(/[\s,=]+/).includes(name);
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, child]) => key !== 'description' && names(child, name));
}

/** An alias or a merge key shows as one map or list that stands both inside the role and outside it. */
function isAliased(file: YamlFile, role: Role): boolean {
  const outside = collectionsIn(withValueAt(layerOf(file), role.path, null));
  return [...collectionsIn(valueAt(layerOf(file), ...role.path))].some((each) => outside.has(each));
}

function collectionsIn(value: unknown, found = new Set<object>()): Set<object> {
  if (typeof value !== 'object' || value === null || found.has(value)) return found;
  found.add(value);
  for (const child of Object.values(value)) collectionsIn(child, found);
  return found;
}
