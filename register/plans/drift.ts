/** Where the roster no longer agrees with the freezes in the change logs. */

import { LapseError } from '../../config/errors.js';
import { byPrincipal, memoize } from '../collections.js';
import type { PrincipalScopes } from '../facts.js';
import type { Page } from '../page/page.js';
import { type Register, rosterOf, sharersOf } from '../register.js';
import { listsOf, namesOf } from '../roster/roster.js';
import { freezeEffectOf } from './effect.js';
import { standingLosses } from './losses.js';
import { isUnownedByLapse } from './safeguards.js';

/** The pages that are unowned by a lapse. A roster that cannot be read shows no drift, and `check` reports it. */
function lapsedPages(register: Register): Page[] {
  try {
    rosterOf(register);
  } catch (error) {
    if (error instanceof LapseError) return [];
    throw error;
  }
  return [...register.pages.values()].filter(isUnownedByLapse);
}

export function scopesBackOn(register: Register, page: Page): PrincipalScopes[] {
  const rows = standingLosses(register, page).map(({ principal, scopes, place }) => ({
    principal,
    scopes: listsOf(rosterOf(register), principal, place).flatMap((list) =>
      scopes.filter((scope) => list.scopes?.includes(scope)),
    ),
  }));
  return byPrincipal(rows).filter(({ scopes }) => scopes.length > 0);
}

/**
 * The writes that a freeze left because another page listed the client ("Shared clients are spared", in docs/rules.md),
 * and that no owned page needs any more. Each client is reported under one page only.
 */
export const pendingFreezes = memoize(
  (register: Register): { page: string; scopes: PrincipalScopes[]; sharers: string[] }[] => {
    const spokenFor = new Set<string>();
    return lapsedPages(register).flatMap((page) => {
      const left = page.standingFreeze?.surviving ?? [];
      if (left.length === 0) return [];
      const rows = freezeEffectOf(register, page.slug).removed.filter(({ principal, scopes }) => {
        const taken = [page, ...sharersOf(register, page, principal)].flatMap((it) => standingLosses(register, it));
        const names = namesOf(rosterOf(register), principal);
        const holds = (list: PrincipalScopes[], scope: string) =>
          list.some((it) => names.includes(it.principal) && it.scopes.includes(scope));
        // A scope that was taken and has come back is a person's doing.
        return (
          !names.some((name) => spokenFor.has(name)) &&
          scopes.some((scope) => holds(left, scope) && !holds(taken, scope))
        );
      });
      for (const { principal } of rows) spokenFor.add(principal);
      const sharers = rows.flatMap(({ principal }) => sharersOf(register, page, principal).map(({ slug }) => slug));
      return rows.length > 0 ? [{ page: page.slug, scopes: rows, sharers }] : [];
    });
  },
);
