import { memoize } from '../collections.js';
import type { Flag, FreezeEffect } from '../facts.js';
import { isExempt, type Page } from '../page/page.js';
import { findPage, principalsOf, type Register, requirePage, rosterOf, scopeClassIn } from '../register.js';
import { obstaclesTo, unreadScopesOf } from '../roster/edit.js';
import type { Obstacle } from '../roster/format.js';
import { listsOf, scopesOf } from '../roster/roster.js';
import { addDoubts, cannotEditFlag } from './doubts.js';
import { safeguardOf } from './safeguards.js';

/** The trial edit is slow, and the watcher asks about every open clock at each look. */
const triedEffects = memoize((register: Register) => memoize((page: Page) => effectOn(register, page)));

/** What a freeze of this page would do. It does nothing to an exempt page. */
export function freezeEffectOf(register: Register, slug: string, uneditable?: Map<string, Obstacle>): FreezeEffect {
  if (isExempt(findPage(register, slug))) return { removed: [], kept: [], surviving: [], flags: [] };
  const page = requirePage(register, slug);
  return uneditable ? effectOn(register, page, uneditable) : triedEffects(register)(page);
}

/** `uneditable` holds the principals whose edit failed. By default, a trial finds them. */
export function effectOn(register: Register, page: Page, uneditable?: Map<string, Obstacle>): FreezeEffect {
  const roster = rosterOf(register);
  const effect: FreezeEffect = { removed: [], kept: [], surviving: [], flags: [] };
  const classOf = (scope: string) => scopeClassIn(register, scope);

  for (const principal of principalsOf(register, page)) {
    const flag = (reason: Flag['reason'], detail: string, scope?: string) =>
      effect.flags.push({ reason, principal, ...(scope !== undefined && { scope }), detail });
    const lists = listsOf(roster, principal);
    const scopes = scopesOf(roster, principal);
    const unread = unreadScopesOf(roster, principal);

    const safeguard = safeguardOf(register, page, principal);
    const failed = uneditable?.get(principal);
    const removed = safeguard || failed ? [] : scopes.filter((scope) => classOf(scope) === 'write');
    const kept = scopes.filter((scope) => !removed.includes(scope));
    const surviving = kept.filter((scope) => classOf(scope) !== 'read');
    if (removed.length > 0) effect.removed.push({ principal, scopes: removed });
    if (kept.length > 0) effect.kept.push({ principal, scopes: kept });
    if (surviving.length > 0 || unread) effect.surviving.push({ principal, scopes: surviving });

    if (safeguard) {
      flag(safeguard.reason, safeguard.detail);
      continue;
    }
    const obstacle = failed ?? unread;
    if (obstacle) effect.flags.push(cannotEditFlag(principal, obstacle));
    for (const scope of kept.filter((each) => classOf(each) === 'unclassified')) {
      flag('unclassified-scope', `${principal} keeps ${scope}, which is not clearly a read or a write.`, scope);
    }
    if (lists.some((list) => list.scopes?.length && list.scopes.every((scope) => removed.includes(scope)))) {
      flag('emptied', `${principal} is left with an empty list, which some servers read as all scopes.`);
    }
  }

  const obstacles = uneditable ? undefined : obstaclesTo(roster, effect.removed);
  if (obstacles?.size) return effectOn(register, page, obstacles);
  addDoubts(register, page, effect);
  return effect;
}
