import type { Settings } from '../../config/schema.js';
import { staleBefore } from '../check/stale-review.js';
import type { Flag, PrincipalScopes } from '../facts.js';
import { isMatchable } from '../page/owner-match.js';
import type { Page } from '../page/page.js';
import { lastReviewed } from '../page/reviewed.js';
import { freezeEffectOf } from '../plans/effect.js';
import { isRosterReadable, type Register } from '../register.js';

export interface Ownership {
  page: string;
  kind: string;
  eligible: boolean;
  owner: 'person' | 'loose' | 'team' | 'unassigned' | 'unreadable';
  ownerText: string;
  /** Whether a notice could name each owner for sure. */
  matchable: boolean;
  /** What a freeze would remove. Null if the page, its clients or the roster cannot be read. */
  writes: PrincipalScopes[] | null;
  /** What a freeze would flag. */
  flags: Flag[];
  lastReviewed: string | null;
  stale: boolean;
}

/** The most urgent first. */
const URGENCY: Ownership['owner'][] = ['unreadable', 'unassigned', 'team', 'loose', 'person'];

function readingOf({ owner, problems }: Page): Ownership['owner'] {
  if (problems.some(({ code }) => code === 'unreadable-owner')) return 'unreadable';
  if (owner.who !== 'people') return owner.who;
  return owner.people.every(isMatchable) && !owner.unsure?.length ? 'person' : 'loose';
}

function rankOf({ owner, eligible, writes, stale }: Ownership): number[] {
  const isExempt = !eligible && writes !== null;
  return [owner === 'person' && writes !== null, isExempt, writes?.length === 0]
    .map(Number)
    .concat(URGENCY.indexOf(owner), Number(!stale));
}

/** Every page, with those that need a person first. */
export function ownershipOf(register: Register, { review }: Pick<Settings, 'review'>, today: string): Ownership[] {
  const limit = staleBefore(review.cron, today);
  const rows = [...register.pages.values()].map((page): Ownership => {
    const owner = readingOf(page);
    const reviewed = lastReviewed(page);
    const isReadable = page.problems.length === 0 && (!page.eligible || isRosterReadable(register));
    const effect = isReadable ? freezeEffectOf(register, page.slug) : undefined;
    const isUnknown =
      !effect || (effect.removed.length === 0 && effect.surviving.some(({ scopes }) => scopes.length === 0));
    return {
      page: page.slug,
      kind: page.kind,
      eligible: page.eligible,
      owner,
      ownerText: page.owner.text,
      matchable: owner !== 'unreadable' && page.owner.people.length > 0 && page.owner.people.every(isMatchable),
      writes: isUnknown ? null : effect.removed,
      flags: effect?.flags ?? [],
      lastReviewed: reviewed ?? null,
      stale: reviewed !== undefined && reviewed < limit,
    };
  });
  return rows
    .map((row) => ({ row, rank: rankOf(row).join('') }))
    .sort((a, b) => a.rank.localeCompare(b.rank))
    .map(({ row }) => row);
}
