import { isDeepStrictEqual } from 'node:util';
import { indexBy } from '../../collections.js';
import type { FileEdit } from '../../facts.js';
import { unlessBroken } from '../../source.js';
import { applySplices } from '../../splice.js';
import type { Obstacle } from '../format.js';
import { loadDocuments, valueAt, withValueAt } from '../yaml/data.js';
import { YamlEdit } from '../yaml/edit.js';
import { lineOf, TREE_LIMIT, type YamlFile } from '../yaml/file.js';
import { YamlTree } from '../yaml/tree.js';
import type { AccountPlan, Write } from './plan.js';
import { setValue } from './set-value.js';
import {
  ACCOUNTS,
  ADDITIONAL,
  grantsOf,
  keysOf,
  layerOf,
  lineIn,
  mergeLayers,
  ROLE_SECTIONS,
  SECTIONS,
  settersOf,
} from './values.js';

const INEXACT = 'no edit was found that changes this account and nothing else';
const LATER_DOCUMENT = 'a later YAML document sets accounts or roles, which Helm 4 merges and Helm 3 ignores';
const TOO_LONG = 'the file is too large to edit';

export function editAccounts(files: YamlFile[], values: unknown, plans: AccountPlan[]): FileEdit[] | Obstacle {
  const later = files.flatMap(laterDocumentsIn)[0];
  if (later) return later;

  const edits: FileEdit[] = [];
  const layers = new Map(files.map((file) => [file, layerOf(file)]));
  const all = plans.flatMap(({ writes }) => writes);
  for (const [file, writes] of indexBy(all, (write) => [write.file])) {
    const obstacle = (cause: string) => ({ file: file.path, line: lineIn(file, writes[0]?.path ?? []), cause });
    if (file.text.length > TREE_LIMIT) return obstacle(TOO_LONG);
    const edited = editFile(file, writes);
    if (!edited) return obstacle(INEXACT);
    layers.set(file, edited.layer);
    edits.push({ path: file.path, before: file.text, content: edited.content });
  }
  if (isExact(values, mergeLayers([...layers.values()]), plans)) return edits;
  const path = [ACCOUNTS, plans[0]?.change.principal ?? ''];
  const file = settersOf(files, path).at(-1);
  return { file: file?.path ?? '', line: file ? lineIn(file, path) : 1, cause: INEXACT };
}

function laterDocumentsIn(file: YamlFile): Obstacle[] {
  return file.documents.flatMap((document, index) => {
    const key = index > file.documentIndex && SECTIONS.find((each) => valueAt(document, each) !== undefined);
    return key ? [{ file: file.path, line: lineOf(file, [index, key]), cause: LATER_DOCUMENT }] : [];
  });
}

/** The parser reads every scalar as text. */
const asParsed = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value, (_, each) => (each === true ? 'true' : each)));

const withWrites = (layer: unknown, writes: Write[]): unknown =>
  writes.reduce((data, { path, value }) => withValueAt(data, path, asParsed(value)), layer);

/** Undefined unless a second parse shows the writes, and no other change. */
function editFile(file: YamlFile, writes: Write[]): { content: string; layer: unknown } | undefined {
  const before = layerOf(file);
  const ofLists = writes.filter(({ path }) => Array.isArray(valueAt(before, ...path)));
  let content = file.text;
  return unlessBroken(() => {
    if (ofLists.length > 0) {
      const tree = new YamlTree(content);
      const edit = new YamlEdit(content, tree);
      edit.reconcile(tree.root, before, withWrites(before, ofLists));
      content = applySplices(content, edit.splices);
    }
    for (const { path, value } of writes.filter((write) => !ofLists.includes(write))) {
      content = applySplices(content, setValue(content, path, value));
    }
    const layer = withWrites(before, writes);
    const isRight = isDeepStrictEqual(
      loadDocuments(file.path, content),
      file.documents.with(file.documentIndex, layer),
    );
    return isRight ? { content, layer } : undefined;
  });
}

/** After Helm's merge, each account has what it should, and every other role is as it was. */
function isExact(before: unknown, after: unknown, plans: AccountPlan[]): boolean {
  const wanted = new Map(plans.map(({ change }) => [change.principal, change.wanted]));
  const changed = new Set(plans.map(({ role, copy }) => (copy ? [ADDITIONAL, copy] : role.path).join('.')));
  const keysIn = (section: string) => [before, after].flatMap((values) => keysOf(valueAt(values, section)));
  const isAccountRight = (account: string) =>
    isDeepStrictEqual(new Set(grantsOf(after, account)), new Set(wanted.get(account) ?? grantsOf(before, account)));
  const isRoleRight = (section: string, name: string) =>
    changed.has(`${section}.${name}`) ||
    isDeepStrictEqual(valueAt(before, section, name), valueAt(after, section, name));
  return (
    keysIn(ACCOUNTS).every(isAccountRight) &&
    ROLE_SECTIONS.every((section) => keysIn(section).every((name) => isRoleRight(section, name)))
  );
}
