import { memoize } from '../collections.js';
import type { FreezeEffect } from '../facts.js';
import type { Register } from '../register.js';
import { isMapping, loadDocuments, valueAt } from '../roster/yaml/data.js';
import { FileError, ROSTER_LIMIT, type SourceFile, textOf } from '../source.js';

export interface Operation {
  /** In upper case. */
  method: string;
  path: string;
}

/** What the OpenAPI document says about a freeze. It is shown to people, and never changes what is removed. */
export interface ApiImpact {
  /** Operations that a principal can call now and no longer will. `reads` marks GET and HEAD. */
  lost: (Operation & { principal: string; reads: boolean })[];
  /** The operations that ask for each unclassified scope. */
  unclassified: { scope: string; operations: Operation[] }[];
  /** Why the document could not be used. */
  problem?: string;
}

export interface Secured extends Operation {
  /** Holding all the scopes of any one of these opens the operation. */
  alternatives: string[][];
}

const METHODS = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options', 'trace'];

const operationsIn = memoize((source: SourceFile): Secured[] => {
  const [api] = loadDocuments(source.path, textOf(source, ROSTER_LIMIT));
  const paths = valueAt(api, 'paths');
  if (!isMapping(paths)) throw new FileError(source.path, 1, 'It has no paths.', 'Name an OpenAPI document.');
  const schemes = valueAt(api, 'components', 'securitySchemes') ?? valueAt(api, 'securityDefinitions');

  // An API key or a password is another credential, so it is no way in for a client that holds a token.
  const takesToken = ([name, scopes]: [string, unknown]) =>
    (Array.isArray(scopes) && scopes.length > 0) ||
    /^(?:oauth2|openIdConnect|bearer)$/i.test(
      String(valueAt(schemes, name, 'scheme') ?? valueAt(schemes, name, 'type')),
    );
  // An operation with no requirement at all is open to everybody.
  const alternativesIn = (security: unknown) =>
    (Array.isArray(security) && security.length > 0 ? security.filter(isMapping) : [{}])
      .map((requirement) => Object.entries(requirement))
      .filter((needs) => needs.length === 0 || needs.some(takesToken))
      .map((needs) => needs.flatMap(([, scopes]) => (Array.isArray(scopes) ? scopes.map(String) : [])));

  return Object.entries(paths).flatMap(([path, item]) => {
    const reference = valueAt(item, '$ref');
    if (typeof reference === 'string' && !reference.startsWith('#/')) {
      throw new FileError(source.path, 1, 'Its paths refer to other files.', 'Name a bundled copy of the document.');
    }
    const pointer = typeof reference === 'string' ? reference.split('/').slice(1) : undefined;
    const methods = pointer ? valueAt(api, ...pointer.map((key) => key.replace(/~1/g, '/').replace(/~0/g, '~'))) : item;
    return METHODS.filter((method) => isMapping(valueAt(methods, method))).map((method) => ({
      method: method.toUpperCase(),
      path,
      alternatives: alternativesIn(valueAt(methods, method, 'security') ?? valueAt(api, 'security')),
    }));
  });
});

/** The document's operations, or why there are none. Undefined when `scopes.openapi` is not set. */
export function operationsOf({ files, rules }: Register): Secured[] | FileError | undefined {
  const path = rules.scopes.openapi;
  if (path === undefined) return undefined;
  if (!files.openapi) return new FileError(path, 1, 'The OpenAPI document does not exist.', 'Correct scopes.openapi.');
  try {
    return operationsIn(files.openapi);
  } catch (error) {
    if (error instanceof FileError) return error;
    throw error;
  }
}

export function opens({ alternatives }: Secured, held: string[]): boolean {
  return alternatives.some((needed) => needed.every((scope) => held.includes(scope)));
}

export const operationName = ({ method, path }: Operation): string => `${method} ${path}`;

/** Routers spell a parameter as `{id}`, `:id` or `<id>`, and name it as they like. */
export function operationKey({ method, path }: Operation): string {
  return `${method} ${path.replace(/\{[^}]*\}|<[^>]*>|(?<=\/):\w+/g, '{}').replace(/^\/|\/$/g, '')}`;
}

export function operationsUsing(operations: Secured[], scope: string): Operation[] {
  return operations
    .filter(({ alternatives }) => alternatives.some((needed) => needed.includes(scope)))
    .map(({ method, path }) => ({ method, path }));
}

export function impactOf(register: Register, { removed, kept, flags }: FreezeEffect): ApiImpact | undefined {
  const operations = operationsOf(register);
  if (!Array.isArray(operations)) return operations && { lost: [], unclassified: [], problem: operations.message };

  const lost = removed.flatMap(({ principal, scopes }) => {
    const after = kept.find((row) => row.principal === principal)?.scopes ?? [];
    const before = [...after, ...scopes];
    return operations
      .filter((operation) => opens(operation, before) && !opens(operation, after))
      .map(({ method, path }) => ({ principal, method, path, reads: method === 'GET' || method === 'HEAD' }));
  });
  const doubtful = new Set(flags.flatMap((flag) => (flag.reason === 'unclassified-scope' && flag.scope) || []));
  const unclassified = [...doubtful].map((scope) => ({
    scope,
    operations: operationsUsing(operations, scope),
  }));
  return { lost: lost.sort((a, b) => Number(b.reads) - Number(a.reads)), unclassified };
}

/** Plain sentences, with lost reads first. */
export function describeLostOperations({ lost, problem }: ApiImpact): string[] {
  if (problem) return [`The effect on the API is unknown. ${problem}`];
  if (lost.length === 0) return ['No documented operation is lost.'];
  return lost.map((each) => `${each.principal} loses ${operationName(each)}${each.reads ? ', which is a READ' : ''}.`);
}

export function describeUnclassified({ unclassified }: ApiImpact): string[] {
  return unclassified.map(
    ({ scope, operations }) =>
      `${scope} is used by ${operations.map(operationName).join(', ') || 'no documented operation'}.`,
  );
}
