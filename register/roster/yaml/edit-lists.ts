import { isDeepStrictEqual } from 'node:util';
import type { FileEdit } from '../../facts.js';
import { unlessBroken } from '../../source.js';
import { applySplices } from '../../splice.js';
import type { ListChange, Obstacle, ScopeList } from '../format.js';
import { scopesIn } from '../scopes.js';
import { loadDocuments, type Path, valueAt, withValueAt } from './data.js';
import { YamlEdit } from './edit.js';
import { Excerpt, type OutlinedFile } from './excerpt.js';
import { lineOf, TREE_LIMIT } from './file.js';
import { isPlain } from './plain.js';
import { YamlTree } from './tree.js';

/** Where a client stands in the YAML. The path is kept in parts, so that the clients of a large roster can share them. */
export interface ClientPlace {
  /** The path to the list or map of clients, from the document's index down. */
  holder: Path;
  key: string | number;
}

/** A list with its place in the YAML, which only its format sees. */
export interface LocatedList extends ScopeList, ClientPlace {
  /** The path from the client to the list. */
  inner: Path;
  /** Why no edit of it would be right, as when Helm 3 and Helm 4 disagree. */
  barred?: string;
}

export const pathToClient = ({ holder, key }: ClientPlace): Path => [...holder, key];
export const pathToList = (list: LocatedList): Path => [...pathToClient(list), ...list.inner];

export type Change = ListChange & { list: LocatedList };
type Target = Change & { path: Path };

const INEXACT = 'no edit was found that changes these scopes and nothing else';
const OVERWRITTEN = 'Helm lets a merge key (<<) below them overwrite them';
const TOO_LONG = 'they are tied to too much of the file by anchors, aliases or merge keys';

/** A `trial` only looks for an obstacle, and returns no edits. */
export function editLists(files: OutlinedFile[], changes: Change[], trial: boolean): FileEdit[] | Obstacle {
  const edits: FileEdit[] = [];
  for (const file of files) {
    const own = changes.filter(({ list }) => list.file === file.path);
    const made = own.length > 0 ? editFile(file, own, trial) : [];
    if (!Array.isArray(made)) return made;
    edits.push(...made);
  }
  return edits;
}

function editFile(file: OutlinedFile, changes: Change[], trial: boolean): FileEdit[] | Obstacle {
  const obstacle = (cause: string, change = changes[0]): Obstacle => ({
    file: file.path,
    line: lineOf(file, change ? pathToList(change.list) : []),
    cause,
  });
  const barred = changes.find(({ list }) => list.barred);
  if (barred?.list.barred) return obstacle(barred.list.barred, barred);

  const excerpt = new Excerpt(
    file,
    changes.map(({ list }) => pathToClient(list)),
  );
  if (excerpt.text.length > TREE_LIMIT) return obstacle(TOO_LONG);
  const targets = changes.map((change) => ({ ...change, path: excerpt.pathOf(pathToList(change.list)) }));
  const documents = tryLoading(excerpt.text);
  const values = targets.map(({ path }) => valueAt(documents, ...path));
  if (!documents || !targets.every(({ list }, at) => isDeepStrictEqual(scopesIn(values[at]), list.scopes))) {
    return obstacle(INEXACT);
  }
  // Items can always be taken out of a plain list, so there is nothing to try.
  if (trial && values.every(Array.isArray) && isPlain(excerpt.text)) return [];

  const tree = new YamlTree(excerpt.text);
  const overwritten = targets.find(({ path }) => tree.isOverwritten(path.slice(1)));
  if (overwritten) return obstacle(OVERWRITTEN, overwritten);
  const edit = new YamlEdit(excerpt.text, tree);
  edit.reconcile(tree.root, documents[0], valueAt(withTargets(documents, targets), 0));
  const edited = applySplices(excerpt.text, edit.splices);
  const splices = isExact(documents, edited, targets) && excerpt.splicesInFile(edit.splices);
  if (!splices) return obstacle(INEXACT);
  if (trial) return [];

  // The excerpt is proved. A change to plain lines cannot reach any other entry, so that proves the file too.
  // After any other change the whole file is read back, unless it is too long.
  const content = applySplices(file.text, splices);
  const isLocal = isPlain(excerpt.text) && isPlain(edited) && excerpt.hasWholeLinesAt(edit.splices);
  if (!isLocal && file.text.length <= TREE_LIMIT) {
    const inFile = changes.map((change) => ({ ...change, path: pathToList(change.list) }));
    if (!isExact(loadDocuments(file.path, file.text), content, inFile)) return obstacle(INEXACT);
  }
  return [{ path: file.path, before: file.text, content }];
}

function withTargets(documents: unknown, targets: Target[]): unknown {
  return targets.reduce((data, { path, list, wanted, separator = ' ' }) => {
    const isList = Array.isArray(valueAt(documents, ...path));
    return withValueAt(data, path, isList ? wanted : wanted.join(list.separator ?? separator));
  }, documents);
}

/** Reads back with js-yaml what was placed with `yaml`, so that one parser's mistake cannot hide itself. */
function isExact(before: unknown[], content: string, targets: Target[]): boolean {
  const after = tryLoading(content);
  return (
    targets.every(({ path, wanted }) => isDeepStrictEqual(scopesIn(valueAt(after, ...path)), wanted)) &&
    isDeepStrictEqual(withTargets(after, targets), withTargets(before, targets))
  );
}

const tryLoading = (text: string) => unlessBroken(() => loadDocuments('', text));
