import type { Rules } from '../../config/schema.js';
import { memoize } from '../collections.js';
import { isCiphertext } from './sops.js';

export type ScopeClass = 'write' | 'read' | 'unclassified';

const OIDC_SCOPES = new Set(['openid', 'profile', 'email', 'address', 'phone', 'offline_access']);
const isWriteVerb = (word: string) => /^(?:write|create|update|delete)$/.test(word);
const isReadVerb = (word: string) => /^(?:read|list|get|view)$/.test(word);

/** Compiles a pattern of scopes or file names, in which `*` matches any text and all else is literal. */
export function wildcard(pattern: string): RegExp {
  return new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`, 's');
}

const compile = memoize((patterns: string[]) => patterns.map(wildcard));

/**
 * A freeze removes only a `write`, and must never take away reading. So a scope that may allow both, such as
 * `vans:read_write`, is `unclassified`. The settings decide first, then the roster's format, then the scope's name.
 */
export function classifyScope(
  scope: string,
  patterns: Pick<Rules['scopes'], 'read' | 'write'>,
  byFormat?: ScopeClass,
): ScopeClass {
  // A server may split such a list item into several scopes, and one of them may be a read.
  // One with an invisible character could not be written to the change log, and so not be restored.
  if (/[\s,\p{Cc}\p{Cf}]/u.test(scope)) return 'unclassified';
  if (compile(patterns.read).some((pattern) => pattern.test(scope))) return 'read';
  if (compile(patterns.write).some((pattern) => pattern.test(scope))) return 'write';
  if (byFormat) return byFormat;
  if (OIDC_SCOPES.has(scope.toLowerCase())) return 'read';

  const parts = scope.toLowerCase().split(/[:./+]/);
  const last = parts.at(-1) ?? '';
  const ends = [parts[0] ?? '', last];
  const writes = ends.some(isWriteVerb) || /[_-]write$/.test(last);
  const reads = ends.some(isReadVerb) || /(?:^|[^a-z\d])read(?:_?only)?$/.test(last);
  const words = [...parts, ...last.split(/[^a-z\d]/)];
  if (writes && !reads && !words.some(isReadVerb)) return 'write';
  return reads && !words.some(isWriteVerb) ? 'read' : 'unclassified';
}

const TEMPLATED = /\{\{|\{%|\$[{(]|\(\(|<%|(?:^|[\s,])\$\w/;

const isLiteral = (value: unknown): value is string =>
  typeof value === 'string' && !TEMPLATED.test(value) && !isCiphertext(value);

/**
 * Splits a value that `scopesIn` cannot read, such as `[vans:read, "{{ extra }}"]`, into its plain scopes and the rest.
 * `rest` is for comparing two versions. It leaves out spaces and ciphertext, which change when a file is merely
 * reformatted or encrypted again.
 */
export function partlyRead(value: unknown): { scopes: string[]; rest: string } {
  const items = [value].flat();
  const rest = JSON.stringify(items.filter((item) => !isLiteral(item))).replace(/\s|ENC\[[^\]]*\]/g, '');
  return { scopes: items.filter(isLiteral), rest };
}

export function scopesIn(value: unknown): string[] | undefined {
  if (isLiteral(value)) return value.match(/[^\s,]+/g) ?? [];
  return Array.isArray(value) && value.every(isLiteral) ? value : undefined;
}
