/** Where every page stands at this moment: its rules are run, and nothing is recorded. */

import { setImmediate } from 'node:timers/promises';
import { noticesOf } from '../lifecycle/departures.js';
import { recordedAt } from '../lifecycle/identity.js';
import { recordedSlugs } from '../lifecycle/lost.js';
import { openEntry } from '../lifecycle/reading.js';
import { Turn } from '../lifecycle/turn.js';
import type { World } from '../lifecycle/world.js';
import { unique } from '../register/collections.js';
import type { Page } from '../register/page/page.js';
import { markOf } from '../register/page/rename.js';
import type { Snapshot } from '../services/snapshots.js';
import type { ReadServices } from './services.js';
import { subjectIn } from './world.js';

export async function trialTurns(
  services: ReadServices,
  world: World,
  snapshot: Snapshot | undefined,
  slugs = slugsOfInterest(world),
): Promise<Turn[]> {
  const turns: Turn[] = [];
  for (const slug of slugs) {
    turns.push(new Turn({ ...world, ...(await subjectIn(services, world, snapshot, slug)) }));
    if (turns.length % 20 === 0) await setImmediate();
  }
  return turns;
}

/** The pages that have facts, or may be about to. */
function slugsOfInterest(world: World): string[] {
  const { ledger, register } = world;
  const mayNeedFacts = (page: Page) =>
    openEntry(page) ||
    ledger.seenLike(markOf(page)).length > 0 ||
    page.owner.people.some((person) => noticesOf(world, person).length > 0);
  return unique([
    ...recordedSlugs(ledger).filter((slug) => recordedAt(ledger, slug)),
    ...[...(register?.pages.values() ?? [])].filter(mayNeedFacts).map(({ slug }) => slug),
  ]);
}
