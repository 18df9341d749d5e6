/** Values files beside the roster that the settings do not list. Any of them may be deployed too. */
import { memoize } from '../../collections.js';
import { type SourceFile, unlessBroken } from '../../source.js';
import type { Client, Obstacle } from '../format.js';
import { isMapping, valueAt, withValueAt } from '../yaml/data.js';
import { readYamlFile, type YamlFile } from '../yaml/file.js';
import { type NestedValues, nestedValues } from '../yaml/nested.js';
import type { AccountPlan } from './plan.js';
import { ACCOUNTS, GLOBAL, grantsOf, keysOf, layerOf, lineIn, merge, roleOf, SECTIONS, splitScope } from './values.js';

/** Helm cannot deploy a file that does not parse, so such a file gives nobody a role. */
export function readNeighbours(sources: SourceFile[]): YamlFile[] {
  return sources.flatMap((source) => unlessBroken(() => readYamlFile(source)) ?? []);
}

export const nestedIn = memoize((source: SourceFile): NestedValues[] =>
  nestedValues(
    source,
    SECTIONS,
    (map) => SECTIONS.some((section) => isMapping(map[section])) && map,
    (steps, value) => {
      // One verb of a list cannot be placed, so the whole list is unknown.
      const keys = steps.filter((step) => !/^(?:\d+|-)$/.test(step));
      return withValueAt({}, keys, keys.length === steps.length ? value : 'unknown');
    },
  ),
);

/** What each file grants the account by changing its role. One that names the account is an overlay like any other. */
export function roleOverrides(neighbours: YamlFile[], values: unknown, account: string): Client[] {
  const role = roleOf(values, account);
  if (!role) return [];
  return neighbours.flatMap((file) => {
    const layer = layerOf(file);
    const resources = keysOf(valueAt(layer, ...role.path, ...GLOBAL));
    if (resources.length === 0 || valueAt(layer, ACCOUNTS, account) !== undefined) return [];
    const scopes = grantsOf(merge(values, layer), account)?.filter((it) => resources.includes(splitScope(it).resource));
    const lists = [{ file: file.path, at: ACCOUNTS, scopes }];
    return [{ id: account, otherIds: [], file: file.path, line: () => lineIn(file, role.path), lists }];
  });
}

const LEFT_BEHIND = 'this file changes its role and is not in roster.files, so a copy of the role might lack a read';

export function obstacleBeside(neighbours: YamlFile[], values: unknown, plans: AccountPlan[]): Obstacle | undefined {
  const [override] = plans.flatMap(({ copy, change }) =>
    copy ? roleOverrides(neighbours, values, change.principal) : [],
  );
  return override && { file: override.file, line: override.line(), cause: LEFT_BEHIND };
}
