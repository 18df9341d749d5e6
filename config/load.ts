import { readFile, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { messageOf, UsageError } from './errors.js';
import { type Config, configSchema, type Settings } from './schema.js';

const SIZE_LIMIT = 5 * 1024 * 1024;

export async function loadConfig(file = 'lapse.yaml'): Promise<Config> {
  const { repository, review, ...rest } = parseSettings(file, await readSettings(file));
  const beside = (path: string) => resolve(dirname(file), path.replaceAll('\\', '/'));
  return {
    ...rest,
    file: resolve(file),
    repository: { ...repository, ...(repository.path && { path: beside(repository.path) }) },
    review: { ...review, ...(review.people && { people: beside(review.people) }) },
  };
}

/** Windows PowerShell redirects to UTF-16, which YAML allows. */
export function settingsText(bytes: Uint8Array): string {
  return new TextDecoder({ 255: 'utf-16le', 254: 'utf-16be' }[bytes[0] ?? 0]).decode(bytes);
}

async function readSettings(file: string): Promise<string> {
  try {
    if ((await stat(file)).size > SIZE_LIMIT) throw new Error('it is over 5 MB');
    return settingsText(await readFile(file));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') {
      throw new UsageError(`Cannot read ${file}: ${messageOf(error)}. Name the settings file with --config.`);
    }
    throw new UsageError(`There is no ${file}. Run \`lapse init\` to write one, or name another with --config.`);
  }
}

export function parseSettings(file: string, text: string): Settings {
  const lines = new LineCounter();
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), {
    lineCounter: lines,
    merge: true,
    prettyErrors: false,
    logLevel: 'silent',
  });
  const at = (offset: number) => `${file}:${lines.linePos(offset).line || 1}`;

  const [fault] = document.errors;
  if (fault) {
    // The parser's own message may quote the line.
    const kind = fault.code.toLowerCase().replaceAll('_', ' ');
    throw new UsageError(`${at(fault.pos[0])}: not valid YAML (${kind}). Mend the syntax at or before this line.`);
  }
  let data: unknown;
  try {
    // A key with nothing after it, as when its entries are commented out, is unset.
    data = document.toJS({ reviver: (_, value) => value ?? undefined });
  } catch {
    throw new UsageError(
      `${file}: an alias has no anchor, or expands without bound. Quote patterns that start with *.`,
    );
  }

  const result = configSchema.safeParse(data ?? {}, {
    // Zod would first compile a parser, which takes longer than this one parse.
    jitless: true,
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data;
  const complaints = result.error.issues.flatMap(explain);
  throw new UsageError(
    complaints
      .map(({ path, says }) => `${at(offsetOf(document, path))}: ${path.join('.') || 'the file'}${says}`)
      .join('\n'),
  );
}

function explain(issue: z.core.$ZodIssue): { path: PropertyKey[]; says: string }[] {
  if (issue.code === 'invalid_union') {
    // The faults are those of the form that was meant: one roster, or a list.
    const meant = issue.errors.find(
      (faults) => !faults.some(({ code, path }) => code === 'invalid_type' && path.length === 0),
    );
    if (meant) return meant.flatMap((fault) => explain({ ...fault, path: [...issue.path, ...fault.path] }));
  }
  if (issue.code !== 'unrecognized_keys') {
    const message = issue.message.replace(/^Invalid input: /, '');
    return [{ path: issue.path, says: `${/^(?:is|must) /.test(message) ? '' : ':'} ${message}.` }];
  }
  const known = keysAt(configSchema, issue.path).join(', ');
  return issue.keys.map((key) => ({ path: [...issue.path, key], says: ` is not a setting. Use one of ${known}.` }));
}

function keysAt(schema: z.core.$ZodType | undefined, path: PropertyKey[]): string[] {
  const definition = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  if (definition && 'innerType' in definition) return keysAt(definition.innerType, path);
  if (definition?.type === 'pipe') return keysAt(definition.in, path);
  if (definition?.type === 'union') return keysAt(definition.options[typeof path[0] === 'number' ? 1 : 0], path);
  if (definition?.type === 'array') return keysAt(definition.element, path.slice(1));
  if (definition?.type === 'record' && path.length === 0)
    return [...(definition.keyType._zod.values ?? [])].map(String);
  if (definition?.type === 'record') return keysAt(definition.valueType, path.slice(1));
  if (definition?.type !== 'object') return [];
  return path.length > 0 ? keysAt(definition.shape[String(path[0])], path.slice(1)) : Object.keys(definition.shape);
}

/** Where the setting stands or, if it is missing, the nearest section around it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const key = String(path.at(-1));
  let node: unknown;
  if (isMap(parent)) node = parent.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === key)?.key;
  if (isSeq(parent)) node = parent.items[Number(key)];
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
