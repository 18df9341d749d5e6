import { byPrincipal } from '../collections.js';
import { type Flag, type FreezeEffect, UNKNOWN_CLIENTS } from '../facts.js';
import { unlistedOverlaysOf } from '../overlays.js';
import type { Page } from '../page/page.js';
import { hasPrincipals, principalsOf, type Register, rosterOf, scopeClassIn, unknownNamesOf } from '../register.js';
import { unreadScopesOf } from '../roster/edit.js';
import type { Obstacle } from '../roster/format.js';
import { entryWithLoophole } from '../roster/roster.js';

export function cannotEdit(principal: string, { cause }: Obstacle): string {
  return `The scopes of ${principal} cannot be edited, because ${cause}.`;
}

export function cannotEditFlag(principal: string, obstacle: Obstacle): Flag {
  const detail = `${obstacle.file}:${obstacle.line}: ${cannotEdit(principal, obstacle)} Edit them by hand.`;
  return { reason: 'cannot-edit', principal, detail };
}

/** Flags the access that a freeze cannot see, which makes it partial. */
export function addDoubts(register: Register, page: Page, effect: FreezeEffect): void {
  for (const principal of unknownNamesOf(register, page)) {
    const detail = `${principal} is on the page but not in the roster, so any access it has elsewhere stays.`;
    // The roster may hold it under an encrypted id.
    const obstacle = unreadScopesOf(rosterOf(register), principal);
    effect.flags.push(obstacle ? cannotEditFlag(principal, obstacle) : { reason: 'not-in-roster', principal, detail });
    effect.surviving.push({ principal, scopes: [] });
  }
  for (const principal of principalsOf(register, page)) {
    const loophole = entryWithLoophole(rosterOf(register), principal)?.loophole;
    if (!loophole) continue;
    effect.flags.push({ reason: 'unenforced-grant', principal, detail: `${principal} may still write. ${loophole}` });
    effect.surviving.push({ principal, scopes: [] });
  }
  if (hasPrincipals(register, page) === 'unsure') {
    const detail = `${page.path}:${page.lines.principals} does not say which clients are the page's own, so any writes stay. List them in backticks in a Principal field, or write none.`;
    effect.flags.push({ reason: 'unreadable-principals', detail });
    effect.surviving.push({ principal: UNKNOWN_CLIENTS, scopes: [] });
  }
  for (const principal of [...principalsOf(register, page), ...unknownNamesOf(register, page)]) {
    for (const { file, scopes, isNested } of unlistedOverlaysOf(register, principal)) {
      const detail = isNested
        ? `${file} has nested values that may hold ${principal}. No freeze edits those, so what they grant stays.`
        : `${file} may also hold ${principal} but is not in roster.files, so what it grants stays.`;
      effect.flags.push({ reason: 'unlisted-overlay', principal, detail });
      const writes = scopes.filter((scope) => scopeClassIn(register, scope) !== 'read');
      effect.surviving.push({ principal, scopes: writes });
    }
  }
  effect.surviving = byPrincipal(effect.surviving);
}
