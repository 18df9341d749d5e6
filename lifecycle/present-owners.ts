import type { Person } from '../register/facts.js';
import { individualsIn } from '../register/page/owner-match.js';
import type { Page } from '../register/page/page.js';
import { hasDeparted } from './departures.js';
import { keyOf } from './identity.js';
import { isAmong } from './people.js';
import type { Situation } from './situation.js';
import { isOwnerless } from './state.js';
import type { World } from './world.js';

/**
 * The page's owners who are still here. An exempt page has no lapse to show that an owner has left, so the notices are
 * checked too.
 */
export function presentOwners(world: World, { slug, owner }: Page, page?: Situation): Person[] {
  if (page && isOwnerless(page)) return [];
  const gone = page?.owners.flatMap(({ person, isGone }) => (isGone ? person : [])) ?? [];
  const key = page?.key ?? keyOf(world, slug);
  return individualsIn(owner).filter((person) => !isAmong(person, gone) && !hasDeparted(world, person, key));
}
