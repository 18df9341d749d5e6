import type { SourceFile } from '../../source.js';
import type {
  Client,
  ListChange,
  ParsedRoster,
  RosterFormat,
  RosterGuess,
  RosterSettings,
  ScopeList,
} from '../format.js';
import { partlyRead } from '../scopes.js';
import { valueAt } from '../yaml/data.js';
import { readYamlFile, type YamlFile } from '../yaml/file.js';
import { CHART_REMEDY, isChartValues, WITHOUT_CHART } from './chart.js';
import { editAccounts } from './edit.js';
import { nestedIn, obstacleBeside, readNeighbours, roleOverrides } from './neighbours.js';
import { type AccountPlan, planChanges } from './plan.js';
import {
  ACCOUNTS,
  ADDITIONAL,
  GLOBAL,
  grantsOf,
  keysOf,
  layerOf,
  lineIn,
  ROLE_SECTIONS,
  readValues,
  roleOf,
  SECTIONS,
  settersOf,
  splitScope,
} from './values.js';

function read(sources: SourceFile[], _settings: RosterSettings, beside: SourceFile[]): ParsedRoster {
  const listed = sources.map(readYamlFile);
  const chart = listed.find((file) => isChartValues(file, beside));
  // Helm begins with the chart's own values, wherever the settings list them.
  const files = chart ? [chart, ...listed.filter((file) => file !== chart)] : listed;
  const values = readValues(files);
  const neighbours = readNeighbours([...beside, ...[...sources, ...beside].flatMap(nestedIn)]);
  const plansFor = (changes: ListChange[]) => planChanges(files, neighbours, values, changes);
  const clients = keysOf(valueAt(values, ACCOUNTS)).flatMap((id): Client[] => {
    const setters = settersOf(files, [ACCOUNTS, id]);
    const [first, last] = [setters[0], setters.at(-1)];
    if (!first || !last) return [];
    // The list is named after the account's place, since its role may change.
    const list: ScopeList = { file: first.path, at: ACCOUNTS, alwaysNamed: true };
    const role = roleOf(values, id);
    if (chart || role?.path[0] === ADDITIONAL) list.scopes = grantsOf(values, id);
    else list.unread = { cause: WITHOUT_CHART, remedy: CHART_REMEDY };
    if (!list.scopes)
      list.partly = partlyRead({
        role: valueAt(values, ACCOUNTS, id),
        grants: role && valueAt(values, ...role.path, ...GLOBAL),
      });
    return [{ id, otherIds: [], file: last.path, line: () => lineIn(last, [ACCOUNTS, id]), lists: [list] }];
  });
  const scopes = clients.flatMap(({ lists }) => lists.flatMap((list) => list.scopes ?? []));
  return {
    clients,
    classes: new Map(scopes.map((scope) => [scope, splitScope(scope).verb === 'read' ? 'read' : 'write'])),
    unlisted: clients.flatMap(({ id }) => roleOverrides(neighbours, values, id)),
    edit(changes) {
      const plans = plansFor(changes);
      return obstacleBeside(neighbours, values, plans) ?? editAccounts(files, values, plans);
    },
    notes: (changes) => plansFor(changes).flatMap((plan) => notesOn(files, plan)),
  };
}

function deploy(layers: SourceFile[], settings: RosterSettings, beside: SourceFile[]): Client[] | undefined {
  const last = layers.map(readYamlFile).map(layerOf).at(-1);
  return SECTIONS.some((section) => valueAt(last, section) !== undefined)
    ? read(layers, settings, beside).clients
    : undefined;
}

function notesOn(files: YamlFile[], { change: { principal, list, wanted }, role, copy }: AccountPlan): string[] {
  const isRestore = wanted.length > (list.scopes?.length ?? 0);
  const hasOtherRole = files.some((file) => (valueAt(layerOf(file), ACCOUNTS, principal) ?? role.name) !== role.name);
  return [
    copy &&
      `${principal} moves to a role of its own, since others may hold its present one. That takes effect only after a rollout of the identity service.`,
    !copy &&
      `The role of ${principal} is edited in place, since nothing else in or beside the roster's files names it. Check that no values kept elsewhere give it to another account.`,
    hasOtherRole &&
      `An earlier values file gives ${principal} another role, which is left as it is. It counts wherever that file is deployed without the later one.`,
    isRestore &&
      settersOf(files, [...role.path, ...GLOBAL]).length > 1 &&
      `Each verb of ${principal} returns to the last values file that sets its resource. Add it to an earlier file by hand if that one is deployed alone.`,
  ].filter((note) => typeof note === 'string');
}

/** An overlay may hold roles and no accounts. */
function search(source: SourceFile, listed: Set<string>, only?: string): RosterGuess[] {
  if (only) return [];
  const layer = layerOf(readYamlFile(source));
  const accounts = keysOf(valueAt(layer, ACCOUNTS));
  const hasRoles = ROLE_SECTIONS.some((section) =>
    keysOf(valueAt(layer, section)).some((name) => valueAt(layer, section, name, ...GLOBAL)),
  );
  if (accounts.length === 0 && !hasRoles) return [];
  const matches = accounts.filter((account) => listed.has(account)).length;
  return [{ format: 'uni-identity', files: [source.path], clients: '', matches }];
}

/** The system accounts of uni-identity's Helm chart, each with the role that it names. */
export const uniIdentityFormat: RosterFormat = {
  read,
  deploy,
  isReadTogether: true,
  nestedIn,
  mayHoldRoster: (path, text) =>
    /\.(?:ya?ml|json)$/i.test(path) && /\b(?:systemAccounts|additionalRoles|roles)["']?\s*:/.test(text()),
  search,
};
