import { LapseError, UsageError } from '../../config/errors.js';
import { byPrincipal } from '../collections.js';
import type { FileEdit, Flag, Person, PrincipalScopes } from '../facts.js';
import { claimOpening, type Loss, nameOf, restoreClosing, restoreOpening, restoringWords } from '../page/change-log.js';
import { editPage, type PageChange } from '../page/edit.js';
import type { Owner } from '../page/owner.js';
import { assign, personMarkdown } from '../page/owner-edit.js';
import type { Page } from '../page/page.js';
import { type Register, requirePage, rosterOf } from '../register.js';
import { restoreScopes } from '../roster/edit.js';
import type { ScopeList } from '../roster/format.js';
import { listsOf } from '../roster/roster.js';
import { listsPrincipal } from './losses.js';
import { type Owed, unansweredLosses } from './owed.js';

export interface Claim {
  /** The day of the entry, as YYYY-MM-DD. */
  date: string;
  claimant: Owner;
  /** Those of the page's people who have left, or make way. */
  departed: Person[];
  /** Who made the claim, if not the claimant. */
  recordedBy?: string;
}

export interface ClaimPlan {
  /** The slug. */
  page: string;
  restored: PrincipalScopes[];
  flags: Flag[];
  /** What the reviewer of each roster's format should know. */
  notes: string[];
  files: FileEdit[];
  /** The change-log entry, without its bullet. */
  entry: string;
}

/** Records the claimant as owner and, on a page that was frozen, puts back what its principals lost. */
export function planClaim(register: Register, slug: string, claim: Claim): ClaimPlan {
  const page = requirePage(register, slug);
  if (claim.claimant.who !== 'people') {
    throw new UsageError('A claim needs a person. Write the owner as `Name (@handle, email)`, or add `, Team`.');
  }
  const recorder = claim.recordedBy ? `, as recorded by ${nameOf({ name: claim.recordedBy.slice(0, 100) })}` : '';
  const opening = claimOpening(claim.claimant.people.map(personMarkdown).join(' and ') + recorder);
  return planWithEntry(register, page, {
    date: claim.date,
    opening,
    editOwner: (value) => assign(page.owner, value, claim),
  });
}

/** Puts the scopes back for a while, and leaves the owner as it is. */
export function planRestore(
  register: Register,
  slug: string,
  { date, until, reason, by }: { date: string; until: number; reason: string; by?: string },
): ClaimPlan {
  const plan = planWithEntry(register, requirePage(register, slug), {
    date,
    opening: restoreOpening(until, reason),
    closing: by && restoreClosing(by),
    editOwner: () => [],
  });
  if (plan.restored.length > 0) return plan;
  const why =
    plan.flags.map(({ detail }) => detail).join(' ') ||
    'The roster lacks no scope that a freeze in its change log took.';
  throw new LapseError(`There is nothing that lapse can restore for ${slug}. ${why}`);
}

function planWithEntry(
  register: Register,
  page: Page,
  { date, opening, closing, editOwner }: Omit<PageChange, 'words'> & { opening: string; closing?: string },
): ClaimPlan {
  const { restored, unrestored, back, flags, notes, files } = putBack(register, page);
  const { file, entry } = editPage(page, {
    date,
    editOwner,
    words: restoringWords(opening, restored, unrestored, back) + (closing ? ` ${closing}` : ''),
  });
  return { page: page.slug, restored: byPrincipal(restored), flags, notes, files: [...files, file], entry };
}

export function putBack(register: Register, page: Page) {
  const { missing: owed, back } = unansweredLosses(register, page);
  const refusals = new Map<Loss, Flag>();
  const lists = new Map<Loss, ScopeList>();
  for (const loss of owed) {
    const list = listThatLost(register, page, loss);
    if ('reason' in list) refusals.set(loss, list);
    else lists.set(loss, list);
  }
  // A claim with nothing to restore must work even when the roster is broken.
  const { files = [], notes = [], failed = undefined } = lists.size > 0 ? restoreScopes(rosterOf(register), lists) : {};
  for (const loss of owed) {
    const obstacle = failed?.get(loss.principal);
    if (!obstacle) continue;
    const why = `its scopes at ${obstacle.file}:${obstacle.line} cannot be edited: ${obstacle.cause}`;
    refusals.set(loss, refusal(loss, 'cannot-edit', why));
  }
  const restored = owed.filter((loss) => !refusals.has(loss));
  return { restored, unrestored: [...refusals.keys()], back, flags: [...refusals.values()], notes, files };
}

function refusal({ principal, scopes }: Loss, reason: Flag['reason'], why: string): Flag {
  return { reason, principal, detail: `${principal} does not get ${scopes.join(', ')} back, because ${why}.` };
}

/** A scope goes back to the very list that lost it, or nowhere: any other could grant more than was taken. */
function listThatLost(register: Register, page: Page, loss: Owed): ScopeList | Flag {
  const { principal, place } = loss;
  if (loss.doubt) return refusal(loss, 'cannot-edit', loss.doubt);
  const roster = rosterOf(register);
  if (!roster.byId.has(principal)) return refusal(loss, 'not-in-roster', 'it is no longer in the roster');
  if (!listsPrincipal(register, page, principal)) return refusal(loss, 'cannot-edit', 'the page no longer lists it');
  const [list, another] = listsOf(roster, principal, place).filter(({ alwaysNamed }) => place || !alwaysNamed);
  if (another) return refusal(loss, 'cannot-edit', 'the change log does not say which of its lists lost them');
  if (list?.scopes) return list;
  const where = place ? ` in ${place.file}` : '';
  return refusal(loss, 'cannot-edit', `the list that lost them${where} is gone or cannot be read`);
}
