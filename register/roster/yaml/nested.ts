/** Helm values inside another file: under a key, as Flux holds them, or in a string, as Argo CD and ConfigMaps do. */
import { type SourceFile, unlessBroken } from '../../source.js';
import { isMapping, loadDocuments, type Mapping, type Path, refuseMisreadList } from './data.js';
import { lineOf, readYamlFile } from './file.js';

export interface NestedValues extends SourceFile {
  /** Set by a path or held in a string, so they cannot be the clients that the file itself lists. */
  isIndirect: boolean;
}

/**
 * Each set of nested values as a file of its own, under the outer file's path and at its line.
 * `valuesIn` says which values a map holds, if any. `valuesSetAt` says the same of a path that begins with one of `keys`.
 * Only strings that hold one of `keys` are parsed.
 */
export function nestedValues(
  source: SourceFile,
  keys: string[],
  valuesIn: (map: Mapping) => unknown,
  valuesSetAt: (steps: string[], value: unknown) => unknown,
): NestedValues[] {
  const mayHoldValues = (text: string) => keys.some((key) => text.includes(key));
  if (!mayHoldValues(new TextDecoder().decode(source.bytes))) return [];
  const file = unlessBroken(() => readYamlFile(source));
  if (!file) return [];

  const found: NestedValues[] = [];
  const add = (text: string, path: Path, isIndirect = false) => {
    const bytes = new TextEncoder().encode('\n'.repeat(lineOf(file, path) - 1) + text);
    found.push({ path: source.path, bytes, isIndirect });
  };
  const seen = new Set<unknown>();

  /** A path such as `oauth.clients[0].scopes[1]` is a key for Skaffold and k3s, and a field for Argo CD, Flux and Kustomize. */
  function setByPath(map: Mapping): unknown[] {
    const { name, path = name, targetPath = path } = map;
    return [[targetPath, map.value], ...Object.entries(map)].flatMap(([at, value]) => {
      const steps = typeof at === 'string' ? at.split(/[./[\]]+/).filter(Boolean) : [];
      const from = steps.findIndex((step) => keys.includes(step));
      return (from >= 0 && steps.length > 1 && valuesSetAt(steps.slice(from), value)) || [];
    });
  }

  function visit(value: unknown, path: Path, isInString: boolean): void {
    if (typeof value === 'string' && /\n|^[\s[]*\{/.test(value) && mayHoldValues(value) && !seen.has(value)) {
      seen.add(value);
      const documents = unlessBroken(() =>
        loadDocuments(source.path, value, (node) => refuseMisreadList(source.path, value, node)),
      );
      // A template is no YAML yet. Like any broken file, it is then searched for the client's id.
      if (documents) visit(documents, path, true);
      else add(value, path);
    }
    if (typeof value !== 'object' || value === null || seen.has(value)) return;
    seen.add(value);
    if (isMapping(value) && (isInString || path.length > 1)) {
      const values = valuesIn(value);
      if (values) add(JSON.stringify(values), path, isInString);
      else for (const set of setByPath(value)) add(JSON.stringify(set), path, true);
    }
    for (const [key, child] of Object.entries(value)) {
      visit(child, isInString ? path : [...path, Array.isArray(value) ? Number(key) : key], isInString);
    }
  }

  visit(file.documents, [], false);
  return found;
}
