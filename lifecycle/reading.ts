/** What the base branch shows of one page. */

import { LapseError, sentenceOf } from '../config/errors.js';
import { byPrincipal, memoize } from '../register/collections.js';
import type { FreezeEffect, PrincipalScopes } from '../register/facts.js';
import type { LogEntry } from '../register/page/change-log.js';
import type { Page } from '../register/page/page.js';
import { freezeEffectOf } from '../register/plans/effect.js';
import { owedTo } from '../register/plans/owed.js';
import { isUnownedByLapse } from '../register/plans/safeguards.js';
import { type Register, rosterOf } from '../register/register.js';
import { keyOf } from './identity.js';
import { situationOf } from './situation.js';
import type { World } from './world.js';

export interface Reading {
  page: Page;
  /** What a freeze would do. Missing while the roster cannot be read, and `rosterTrouble` says why. */
  effect?: FreezeEffect;
  rosterTrouble?: string;
  /** The pages that shared a client with this one, and have been emptied or cut short. They may still need it. */
  damagedSharers?: string[];
  /** What freezes took from its clients, and the roster still lacks. */
  frozenScopes: PrincipalScopes[];
}

export function readingOf(register: Register, page: Page): Reading {
  try {
    rosterOf(register);
  } catch (error) {
    if (!(error instanceof LapseError)) throw error;
    return { page, rosterTrouble: sentenceOf(error), frozenScopes: [] };
  }
  return {
    page,
    frozenScopes: byPrincipal(owedTo(register, page)),
    // A getter, because it costs a trial edit of the roster and most turns never ask for it.
    get effect() {
      return freezeEffectOf(register, page.slug);
    },
  };
}

/** How the ledger refers to a change-log entry. */
export const entryId = ({ type, date, version }: LogEntry): string => `${type} ${date} v${version}`;

/** The freeze or restore that the page's log ends on, if no claim follows it. */
export function openEntry({ log }: Page): LogEntry | undefined {
  const entry = log.findLast(({ type }) => type !== 'other');
  return entry?.type === 'claim' ? undefined : entry;
}

const lapsedPages = memoize((register: Register) => [...register.pages.values()].filter(isUnownedByLapse));
const variantsOf = memoize((_register: Register) => new Map<string, Register>());

/**
 * Suppose a page was frozen, then had an owner, and now says `unassigned` again. Its change log still ends on the
 * freeze, and only the ledger knows of the owner in between. This gives a register in which such a page does not count
 * as frozen, so that other pages' freezes spare its clients.
 */
export function withAnsweredFreezes(world: World): World {
  const { register, ledger, now } = world;
  if (!register) return world;
  const answered = lapsedPages(register).filter(({ slug, standingFreeze }) => {
    const { standing } = situationOf(ledger, keyOf(world, slug), now);
    const id = standingFreeze && entryId(standingFreeze);
    return standing.some(
      (fact) => (fact.type === 'owned' && fact.answers === id) || (fact.type === 'answered' && fact.entry === id),
    );
  });
  if (answered.length === 0) return world;
  const name = answered.map(({ slug }) => slug).join('/');
  const pages = register.files.pages.map((page) =>
    answered.includes(page) ? { ...page, standingFreeze: undefined } : page,
  );
  const cleared = pages.filter((page) => answered.some(({ path }) => path === page.path));
  const variant = variantsOf(register).get(name) ?? {
    ...register,
    files: { ...register.files, pages },
    pages: new Map([...register.pages, ...cleared.map((page) => [page.slug, page] as const)]),
  };
  variantsOf(register).set(name, variant);
  return { ...world, register: variant };
}

export const canPlanFreeze = ({ rosterTrouble, damagedSharers = [] }: Reading): boolean =>
  !rosterTrouble && damagedSharers.length === 0;
