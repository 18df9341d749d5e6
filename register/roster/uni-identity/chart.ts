/** The chart is installed from its Helm repository, so a checkout often holds an overlay alone, without the built-in roles. */
import { posix } from 'node:path';
import { type SourceFile, unlessBroken } from '../../source.js';
import { valueAt } from '../yaml/data.js';
import { readYamlFile, type YamlFile } from '../yaml/file.js';
import { layerOf } from './values.js';

export const WITHOUT_CHART =
  "its role is built into the chart, whose own values are not in roster.files, so the role's other permissions are unknown";
export const CHART_REMEDY =
  "List the chart's own values.yaml first in roster.files, or give the account a role under additionalRoles.";

/** A file that defines all of these is taken for the chart's own values, since an overlay has no reason to. */
const BUILT_IN_ROLES = ['platform-administrator', 'administrator', 'user', 'reader'];

function wrapsIdentity(chart: SourceFile): boolean {
  const dependencies = unlessBroken(() => valueAt(layerOf(readYamlFile(chart)), 'dependencies') ?? []) ?? [];
  return [dependencies].flat().some((it) => String(valueAt(it, 'name')).includes('identity'));
}

/** Whether the file is the `values.yaml` beside a `Chart.yaml`, or a copy of the chart's own. */
export function isChartValues(file: YamlFile, beside: SourceFile[]): boolean {
  const { dir, base } = posix.parse(file.path);
  const defines = (role: string) =>
    ['description', 'scopes'].every((key) => valueAt(layerOf(file), 'roles', role, key));
  return (
    (base === 'values.yaml' && beside.some((it) => it.path === posix.join(dir, 'Chart.yaml') && !wrapsIdentity(it))) ||
    BUILT_IN_ROLES.every(defines)
  );
}
