/** Helm values inside another file: under a key, as Flux holds them, or in a string, as Argo CD and ConfigMaps do. */
import { type SourceFile, unlessBroken } from '../../source.js';
import { isMapping, loadDocuments, type Mapping, type Path } from './data.js';
import { lineOf, readYamlFile } from './file.js';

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
): SourceFile[] {
  const mayHoldValues = (text: string) => keys.some((key) => text.includes(key));
  if (!mayHoldValues(new TextDecoder().decode(source.bytes))) return [];
  const file = unlessBroken(() => readYamlFile(source));
  if (!file) return [];

  const found: SourceFile[] = [];
  const add = (text: string, path: Path) =>
    found.push({ path: source.path, bytes: new TextEncoder().encode('\n'.repeat(lineOf(file, path) - 1) + text) });
  const seen = new Set<unknown>();

  /** As `helm --set`, Argo CD's parameters and Kustomize's patches set one: `{name: "oauth.clients[0].scopes[1]", value: …}`. */
  function setByPath({ name, path = name, targetPath = path, value }: Mapping): unknown {
    const steps = typeof targetPath === 'string' ? targetPath.split(/[./[\]]+/).filter(Boolean) : [];
    const from = steps.findIndex((step) => keys.includes(step));
    return from >= 0 && steps.length > 1 && valuesSetAt(steps.slice(from), value);
  }

  function visit(value: unknown, path: Path, isInString: boolean): void {
    if (typeof value === 'string' && /\n|^\s*\{/.test(value) && mayHoldValues(value) && !seen.has(value)) {
      seen.add(value);
      const documents = unlessBroken(() => loadDocuments(source.path, value));
      // A template is no YAML yet. Like any broken file, it is then searched for the client's id.
      if (documents) visit(documents, path, true);
      else add(value, path);
    }
    if (typeof value !== 'object' || value === null || seen.has(value)) return;
    seen.add(value);
    const values = isMapping(value) && (isInString || path.length > 1) && (valuesIn(value) || setByPath(value));
    if (values) add(JSON.stringify(values), path);
    for (const [key, child] of Object.entries(value)) {
      visit(child, isInString ? path : [...path, Array.isArray(value) ? Number(key) : key], isInString);
    }
  }

  visit(file.documents, [], false);
  return found;
}
