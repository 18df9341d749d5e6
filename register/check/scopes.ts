import { operationsOf, operationsUsing } from '../plans/api-impact.js';
import type { Register } from '../register.js';

const WRITING_METHODS = ['POST', 'PUT', 'PATCH', 'DELETE'];

/** Whether the OpenAPI document suggests putting this scope into `scopes.write`. */
export function onlyWritesUse(register: Register, scope: string): boolean {
  const operations = operationsOf(register);
  // As a pattern, `vans:*` would take `vans:read` too.
  if (!Array.isArray(operations) || /[*\s,]/.test(scope)) return false;
  const using = operationsUsing(operations, scope);
  return using.length > 0 && using.every(({ method }) => WRITING_METHODS.includes(method));
}

/** The setting as it would stand with these scopes added. */
export function writeSetting({ rules }: Register, scopes: string[]): string {
  return `scopes.write: [${[...rules.scopes.write, ...scopes].map((scope) => JSON.stringify(scope)).join(', ')}]`;
}

/** The remedy for an unclassified scope: the very setting that would settle it, if there is one. */
export function howToClassify(register: Register, scope: string): string {
  return onlyWritesUse(register, scope)
    ? `Only writing operations use it in the OpenAPI document. To let a freeze remove it, set ${writeSetting(register, [scope])}.`
    : 'Add it to scopes.read or scopes.write.';
}
