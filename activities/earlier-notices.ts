/** Commands keep their order. A notice has a workflow of its own, which a claim or a cancel could otherwise overtake. */
import type { Lapses } from '../client/lapses.js';
import type { Vetted } from '../lifecycle/commands.js';
import { admit } from '../lifecycle/notices.js';
import { withLinkedIdentifiers } from '../lifecycle/people.js';
import { situationOf } from '../lifecycle/situation.js';
import { stateOf } from '../lifecycle/state.js';
import { isActive } from '../lifecycle/states.js';
import type { Subject } from '../lifecycle/subject.js';
import type { World } from '../lifecycle/world.js';
import { parseOwner } from '../register/page/owner.js';
import { personKeys } from '../register/person.js';
import type { Register } from '../register/register.js';
import { recordNotices } from './admit.js';
import type { ReadServices } from './world.js';

/** Records the waiting notices that bear on these commands, and returns the commands that can be judged now. */
export async function takeInEarlierNotices(
  services: ReadServices & { lapses: Pick<Lapses, 'waitingNotices'> },
  world: World & { register: Register },
  { key, reading }: Subject,
  commands: Vetted[],
): Promise<Vetted[]> {
  const page = situationOf(world.ledger, key, world.now);
  const people = [
    ...(reading?.page.owner.people ?? []),
    ...page.departures.flatMap(({ knownAs }) => knownAs),
    ...commands.flatMap((it) =>
      it.type === 'claim' ? parseOwner(it.owner).people : it.type === 'cancel' ? (it.person ?? []) : [],
    ),
  ];
  const keys = new Set(people.flatMap((person) => personKeys(withLinkedIdentifiers(world, person))));
  const waiting = await services.lapses.waitingNotices();
  for (const { runId, at, input } of waiting) {
    if (input === 'many' || !input.notices.some(({ person }) => personKeys(person).some((it) => keys.has(it))))
      continue;
    const { notices, feed, by, confirm, receivedAt = at } = input;
    await recordNotices(
      services,
      admit(world, { id: `${runId}.0`, at: receivedAt, feed, by, notices, isConfirmed: confirm }),
    );
  }
  // A file must pass the guard against mass lapses first. A cancel that may be for one of its rows waits for that.
  const cancelAt = commands.findIndex(({ type }) => type === 'cancel');
  const mustWait = cancelAt >= 0 && !isActive(stateOf(page)) && waiting.some(({ input }) => input === 'many');
  return mustWait ? commands.slice(0, cancelAt) : commands;
}
