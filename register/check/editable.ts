import type { Finding } from '../facts.js';
import type { Page } from '../page/page.js';
import { cannotEdit } from '../plans/doubts.js';
import { principalsOf, type Register, rosterOf, scopesOfClass, unknownNamesOf } from '../register.js';
import { obstaclesTo, unreadScopesOf } from '../roster/edit.js';
import { warning } from './finding.js';

/** Foretells each `cannot-edit` flag, by a trial of the freeze's own edit. */
export function checkEditable(register: Register, page: Page): Finding[] {
  if (!page.eligible || page.text === '') return [];
  const roster = rosterOf(register);
  const principals = principalsOf(register, page);
  const writes = principals.map((principal) => ({ principal, scopes: scopesOfClass(register, principal, 'write') }));
  const failed = obstaclesTo(roster, writes);
  return [...principals, ...unknownNamesOf(register, page)].flatMap((principal) => {
    const obstacle = failed.get(principal) ?? unreadScopesOf(roster, principal);
    if (!obstacle) return [];
    const place = { page: page.slug, file: obstacle.file, line: obstacle.line, about: [principal] };
    const remedy = failed.has(principal)
      ? 'Spell them out once, in the first document, below any merge key.'
      : 'Spell them out in the roster, or set roster.scopes.';
    return [warning('cannot-edit', place, cannotEdit(principal, obstacle), obstacle.remedy ?? remedy)];
  });
}
