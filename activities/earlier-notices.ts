/**
 * A notice goes through a workflow of its own, so a later claim or cancel could reach the page first. This keeps them
 * in order.
 */

import type { Vetted } from '../lifecycle/commands.js';
import { admit } from '../lifecycle/notices.js';
import { withLinkedIdentifiers } from '../lifecycle/people.js';
import { situationOf } from '../lifecycle/situation.js';
import type { Subject } from '../lifecycle/subject.js';
import type { World } from '../lifecycle/world.js';
import { parseOwner } from '../register/page/owner.js';
import { personKeys } from '../register/person.js';
import { recordNotices } from './admit.js';
import type { ReadServices } from './services.js';

/** Records the waiting notices that bear on these commands, and returns the commands that can be judged now. */
export async function takeInEarlierNotices(
  services: ReadServices,
  world: World,
  { key, reading }: Subject,
  commands: Vetted[],
): Promise<Vetted[]> {
  const page = situationOf(world.ledger, key, world.now);
  const people = [
    ...(reading?.page.owner.people ?? page.seen?.people ?? []),
    ...page.departures.flatMap(({ knownAs }) => knownAs),
    ...commands.flatMap((it) =>
      it.type === 'claim' ? parseOwner(it.owner).people : it.type === 'cancel' ? (it.person ?? []) : [],
    ),
  ];
  const keys = new Set(people.flatMap((person) => personKeys(withLinkedIdentifiers(world, person))));
  const { register } = world;
  let mustWait = false;
  for (const { runId, at, input } of await services.lapses.waitingNotices()) {
    if (input !== 'many' && !input.notices.some(({ person }) => personKeys(person).some((it) => keys.has(it))))
      continue;
    // Two kinds of notice cannot be recorded here: a file, which must first pass the guard against mass lapses, and any
    // notice while the register cannot be read. A cancel then waits for them.
    if (input === 'many' || !register) mustWait = true;
    else
      await recordNotices(
        services,
        admit(
          { ...world, register },
          { ...input, id: `${runId}.0`, at: input.receivedAt ?? at, isConfirmed: input.confirm },
        ),
      );
  }
  const cancelAt = commands.findIndex(({ type }) => type === 'cancel');
  return mustWait && cancelAt >= 0 ? commands.slice(0, cancelAt) : commands;
}
