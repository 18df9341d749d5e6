import { unique } from '../collections.js';
import type { Flag } from '../facts.js';
import { namesNobody } from '../page/owner.js';
import type { Page } from '../page/page.js';
import { isProtected, type Register } from '../register.js';
import { filesThatMayList, type Sharer, sharerName } from '../sharing.js';

const SHARERS_NAMED = 5;

/**
 * Whether a page is frozen and still has no owner, so that "Shared clients are spared" (docs/rules.md) does not count it.
 * The owner field is checked as well as the log, since somebody may have claimed the page by editing that field alone.
 */
export function isUnownedByLapse(other: Sharer): boolean {
  if (!('slug' in other)) return false;
  return (
    other.eligible && other.problems.length === 0 && other.standingFreeze !== undefined && namesNobody(other.owner)
  );
}

/** Why a principal must keep all its scopes, if it must. */
export function safeguardOf(
  register: Register,
  page: Page,
  principal: string,
): Pick<Flag, 'reason' | 'detail'> | undefined {
  if (isProtected(register, principal)) {
    return { reason: 'protected-principal', detail: `${principal} is protected, so it keeps its scopes.` };
  }
  const users = filesThatMayList(register, principal).filter(
    (other) => other.path !== page.path && !isUnownedByLapse(other),
  );
  if (users.length === 0) return undefined;
  const slugs = unique(users.slice(0, SHARERS_NAMED).map(sharerName)).join(', ');
  const more = users.length > SHARERS_NAMED ? ` and ${users.length - SHARERS_NAMED} more` : '';
  return {
    reason: 'shared-principal',
    detail: `${principal} is also listed on ${slugs}${more}, so it keeps its scopes.`,
  };
}
