import { isDeepStrictEqual } from 'node:util';
import { indexBy } from '../../collections.js';
import type { FileEdit } from '../../facts.js';
import { unlessBroken } from '../../source.js';
import { applySplices, type Splice } from '../../splice.js';
import type { ListChange, Obstacle, ScopeList } from '../format.js';
import { scopesIn } from '../scopes.js';
import { loadDocuments, type Path, valueAt, withValueAt } from './data.js';
import { YamlEdit } from './edit.js';
import { Excerpt, type OutlinedFile } from './excerpt.js';
import { lineOf, TREE_LIMIT } from './file.js';
import { YamlTree } from './tree.js';

/** A list with its place in the YAML, which only its format sees. */
export interface LocatedList extends ScopeList {
  /** From the document's index down. */
  path: Path;
  /** How much of the path leads to the client. */
  entryDepth: number;
  /** Why no edit of it would be right, as when Helm 3 and Helm 4 disagree. */
  barred?: string;
}

export type Change = ListChange & { list: LocatedList };
type Target = Change & { path: Path };

const INEXACT = 'no edit was found that changes these scopes and nothing else';
const OVERWRITTEN = 'Helm lets a merge key (<<) below them overwrite them';
const TOO_LONG = 'they are tied to too much of the file by anchors, aliases or merge keys';

/** A `trial` stops short of the whole file, so it returns no edits. */
export function editLists(files: OutlinedFile[], changes: Change[], trial: boolean): FileEdit[] | Obstacle {
  const edits: FileEdit[] = [];
  const byFile = indexBy(changes, (change) => [change.list.file]);
  for (const file of files) {
    const own = byFile.get(file.path);
    if (!own) continue;
    const splices = findSplices(file, own);
    if (!Array.isArray(splices)) return splices;
    if (trial) continue;
    const content = applySplices(file.text, splices);
    // The excerpt has been checked. Where it is quick, so is the file.
    const targets = own.map((change) => ({ ...change, path: change.list.path }));
    if (file.text.length <= TREE_LIMIT && !isExact(loadDocuments(file.path, file.text), content, targets)) {
      return obstacleAt(file, own[0], INEXACT);
    }
    edits.push({ path: file.path, before: file.text, content });
  }
  return edits;
}

function obstacleAt(file: OutlinedFile, change: Change | undefined, cause: string): Obstacle {
  return { file: file.path, line: lineOf(file, change?.list.path ?? []), cause };
}

function findSplices(file: OutlinedFile, changes: Change[]): Splice[] | Obstacle {
  const barred = changes.find(({ list }) => list.barred);
  if (barred?.list.barred) return obstacleAt(file, barred, barred.list.barred);

  const excerpt = new Excerpt(
    file,
    changes.map(({ list }) => list.path.slice(0, list.entryDepth)),
  );
  if (excerpt.text.length > TREE_LIMIT) return obstacleAt(file, changes[0], TOO_LONG);
  const targets = changes.map((change) => ({ ...change, path: excerpt.pathOf(change.list.path) }));
  const documents = tryLoading(excerpt.text);
  if (
    !documents ||
    !targets.every(({ path, list }) => isDeepStrictEqual(scopesIn(valueAt(documents, ...path)), list.scopes))
  ) {
    return obstacleAt(file, changes[0], INEXACT);
  }

  const tree = new YamlTree(excerpt.text);
  const overwritten = targets.find(({ path }) => tree.isOverwritten(path.slice(1)));
  if (overwritten) return obstacleAt(file, overwritten, OVERWRITTEN);
  const edit = new YamlEdit(excerpt.text, tree);
  edit.reconcile(tree.root, documents[0], valueAt(withTargets(documents, targets), 0));
  const exact = isExact(documents, applySplices(excerpt.text, edit.splices), targets);
  return (exact && excerpt.splicesInFile(edit.splices)) || obstacleAt(file, changes[0], INEXACT);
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
