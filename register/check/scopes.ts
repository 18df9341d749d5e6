import { operationsOf, operationsUsing } from '../plans/api-impact.js';
import type { Register } from '../register.js';

const WRITING_METHODS = ['POST', 'PUT', 'PATCH', 'DELETE'];

/** Whether every operation that uses this scope in the OpenAPI document writes, so that it belongs in `scopes.write`. */
export function onlyWritesUse(register: Register, scope: string): boolean {
  const operations = operationsOf(register);
  // Never suggest a scope that may stand for several: in `scopes.write`, `vans:*` would match `vans:read` too.
  if (!Array.isArray(operations) || /[*\s,]/.test(scope)) return false;
  const using = operationsUsing(operations, scope);
  return using.length > 0 && using.every(({ method }) => WRITING_METHODS.includes(method));
}

/** The `scopes.write` setting with these scopes added, as text to show to a person. */
export function writeSetting({ rules }: Register, scopes: string[]): string {
  return `scopes.write: [${[...rules.scopes.write, ...scopes].map((scope) => JSON.stringify(scope)).join(', ')}]`;
}

/** What to do about a scope that is not clearly a read or a write. Gives the exact setting if OpenAPI shows that it writes. */
export function howToClassify(register: Register, scope: string): string {
  return onlyWritesUse(register, scope)
    ? `Only writing operations use it in the OpenAPI document. To let a freeze remove it, set ${writeSetting(register, [scope])}.`
    : 'Add it to scopes.read or scopes.write.';
}
