/**
 * Suppose a page is renamed, and in the same commit is given another client or is damaged. It may then count as deleted,
 * which ends its clock. This finds the files that it may have become, so that the squad can be warned.
 */

import { unique } from '../register/collections.js';
import { isMatchable, matchOwner } from '../register/page/owner-match.js';
import { isExempt, type Page, slugOf } from '../register/page/page.js';
import { markOf } from '../register/page/rename.js';
import { isRosterReadable } from '../register/register.js';
import { filesThatMayList, type Sharer } from '../register/sharing.js';
import { hasDeparted } from './departures.js';
import { type Fact, only } from './facts.js';
import { keyOf } from './identity.js';
import { type Situation, situationOf } from './situation.js';
import { stateOf } from './state.js';
import { isActive } from './states.js';
import { isTakenBack } from './taken-back.js';
import type { World } from './world.js';

const MOST_HEIRS = 5;

/** It leaves out pages that shared a client before the clock began, and those that surely get a clock of their own. */
export function heirsOf(page: Situation, world: World): Fact<'seen'>['heirs'] {
  const { clock, seen, facts, departures, handStart } = page;
  const { register } = world;
  const notices = departures.flatMap(({ notices }) => notices);
  // A move counts for this page alone, so it is lost too, even if its clock has not begun.
  const hasMove = isActive(stateOf(page)) && notices.some(({ pages }) => pages);
  const start = clock ?? (hasMove ? only(facts, 'begun').at(-1) : undefined);
  if (!start || !register) return undefined;

  const clients = seen?.mark?.clients ?? [];
  const sharers = only(facts, 'seen').findLast(({ n }) => n < start.n)?.sharers ?? [];
  const leavers = notices.filter(({ pages }) => !pages);
  const listing = [...register.pages.values()].filter((it) => markOf(it).clients.some((id) => clients.includes(id)));
  // With no roster to look the clients up in, any damaged file may be this page.
  const mayList = isRosterReadable(register)
    ? clients.flatMap((client) => filesThatMayList(register, client))
    : [...register.files.pages, ...(register.files.strays ?? [])];
  const heirs = unique([...listing, ...mayList.filter(isDamaged)]).flatMap((file) => {
    const slug = slugOf(file.path);
    if (sharers.includes(slug)) return [];
    if (!('slug' in file)) return { slug, isPossibleMatch: false, isDamaged: true };
    if (isExempt(file) || getsOwnClock(world, file)) return [];
    const isPossibleMatch = leavers.some(({ person }) => matchOwner(file.owner, person) === 'perhaps');
    return { slug, isPossibleMatch, ...(isDamaged(file) && { isDamaged: true }) };
  });
  // A new page that names a leaver gets a clock from their notice. Nothing would bring any other clock back, so the
  // squad is then warned even if no heir was found.
  const namesLeaver = !hasMove && !handStart && leavers.length > 0 && Boolean(seen?.people.length);
  return heirs.length > 0 || !namesLeaver ? heirs.slice(0, MOST_HEIRS) : undefined;
}

/** The moves that were kept for the page while it could not be read, and that have never counted on it. */
export function movesStillKept({ key }: Situation, { ledger }: World): Fact<'notice'>[] {
  return ledger
    .ofType('notice')
    .filter(({ pages, keptFor }) => pages?.includes(key) && keptFor?.includes(key))
    .filter((move) => !isTakenBack(ledger, move, key) && !ledger.binding(move.id).some(({ page }) => page === key));
}

const isDamaged = (file: Sharer) => !('slug' in file) || file.problems.length > 0 || file.formerPaths !== undefined;

function getsOwnClock(world: World, page: Page): boolean {
  const key = keyOf(world, page.slug);
  if (situationOf(world.ledger, key, world.now).clock) return true;
  const { people } = page.owner;
  const haveAllLeft = people.length > 0 && people.every((it) => isMatchable(it) && hasDeparted(world, it, key));
  return haveAllLeft && page.problems.length === 0;
}
