import { DAY } from '../config/duration.js';
import { indexBy } from '../register/collections.js';
import { matchPerson } from '../register/person.js';
import { unreadablePages } from '../register/register.js';
import { standingNotices } from './departures.js';
import { type Fact, only } from './facts.js';
import { keyOf } from './identity.js';
import { isAmong } from './people.js';
import type { World } from './world.js';

/** How long an invitation is listed as open. It never expires, but after a quarter the next review asks again. */
const SHOWN_FOR = 92 * DAY;

/**
 * The invitations and handovers that nobody has accepted or declined, oldest first. Of several to the same audience
 * about one page, only the newest is listed.
 */
export function openInvitations(world: World): Fact<'invited'>[] {
  const { ledger, register, now } = world;
  const recent = ledger.ofType('invited').filter(({ at }) => at + SHOWN_FOR > now);
  const refusals = ledger.ofType('turnedDown');
  return [...indexBy(recent, ({ slug, to }) => [`${slug} ${to}`]).values()]
    .flatMap((alike) => alike.slice(-1))
    .filter(({ at, slug, nominee, owners }) => {
      const key = keyOf(world, slug);
      const page = register?.pages.get(slug);
      const isUnreadable = !register || unreadablePages(register).some((it) => it.slug === slug);
      const hasNoNewOwner = isUnreadable || page?.owner.people.every((person) => isAmong(person, owners));
      const isClaimed = only(ledger.ofPage(key), 'claim').some((claim) => claim.at >= at);
      const isOut =
        nominee &&
        (standingNotices(world, nominee, key).length > 0 ||
          refusals.some((it) => it.slug === slug && it.at >= at && matchPerson(it.person, nominee)));
      return hasNoNewOwner && !isClaimed && !isOut;
    });
}
