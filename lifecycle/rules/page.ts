/** The page itself: changed, renamed, gone or back. */

import { isDeepStrictEqual } from 'node:util';
import { unique } from '../../register/collections.js';
import type { Page } from '../../register/page/page.js';
import { markOf, pagesLike } from '../../register/page/rename.js';
import { isRosterReadable, principalsOf, type Register, sharersOf } from '../../register/register.js';
import { leastDeadline } from '../clock.js';
import { holdsWrites } from '../days-unowned.js';
import { type Draft, type Fact, only } from '../facts.js';
import { heirsOf } from '../heirs.js';
import { hasOtherClients, recordedAt } from '../identity.js';
import type { Ledger } from '../ledger.js';
import type { Situation } from '../situation.js';
import { hasLostOwner, stateOf } from '../state.js';
import { isActive } from '../states.js';
import { type Rule, withReading } from './rule.js';

export const clockCameBack: Rule = (page, { unattendedUntil, settings, now }) => {
  const last = page.facts.findLast(({ type }) => type !== 'note');
  const wasLost = last && unattendedUntil && last.at < unattendedUntil && isActive(stateOf(page));
  return Boolean(wasLost) && resumed(page, 'recovery', leastDeadline(now, settings.clock));
};

/**
 * A clock that resumes gets at least until `least`. The exception is a recovered one whose freeze is still open, since
 * people have had their warning.
 */
function resumed({ clock, proposal }: Situation, why: Fact<'resumed'>['after'], least: number): Draft {
  const isOpen = proposal?.kind === 'freeze' && proposal.opened && !proposal.isWithdrawing && why === 'recovery';
  return { type: 'resumed', after: why, ...(clock && !isOpen && clock.deadline < least && { deadline: least }) };
}

export const pageIsGone: Rule = (page, evidence) => {
  const { seen } = page;
  if (!evidence.isGone || !seen || seen.is === 'gone') return undefined;
  const { slug, people, unsure, team, channel, mark, twins } = seen;
  const heirs = heirsOf(page, evidence);
  return { type: 'seen', is: 'gone', slug, people, unsure, team, channel, mark, twins, heirs };
};

/** A page that cannot be read keeps all that was last known of it. Only its name can change, so that messages follow it. */
export const damagedPageWasRenamed: Rule = ({ seen, key }, { damaged, ledger }) => {
  if (!damaged || !seen || seen.is === 'gone' || seen.slug === damaged.slug) return undefined;
  const { is, people, unsure, team, channel, mark, twins, sharers, isAlone } = seen;
  const known = { is, people, unsure, team, channel, mark, twins, sharers, isAlone };
  return { type: 'seen', ...known, slug: damaged.slug, ...copyReplaced(ledger, damaged.slug, key) };
};

/** After a rename in two commits, the copy had a key of its own until the original went. */
function copyReplaced(ledger: Ledger, slug: string, key: string): Pick<Fact<'seen'>, 'replaces'> {
  const copy = recordedAt(ledger, slug);
  return copy && copy.page !== key && copy.is !== 'gone' ? { replaces: copy.page } : {};
}

export const pageHasChanged: Rule = (page, { reading, damaged, register, ledger, settings, now }) => {
  const { seen, key } = page;
  const source = reading?.page ?? (seen ? undefined : damaged);
  if (!source) return undefined;
  const { slug, owner, eligible } = source;
  const mark = markOf(source);
  const alike = register ? pagesLike(register, mark).flatMap((it) => (it.slug === slug ? [] : it.slug)) : [];
  // A copy that appears during a lapse may be the first half of a rename. Do not list it as a twin, or the clock could
  // not follow it.
  const keepsTwins = seen?.mark && hasLostOwner(page) && isDeepStrictEqual(seen.mark.clients, mark.clients);
  const sighting = {
    slug,
    is: !reading ? 'unreadable' : eligible ? 'eligible' : 'exempt',
    people: owner.people,
    unsure: owner.unsure ?? [],
    team: owner.team,
    channel: owner.channel,
    mark,
    isAlone: register?.pages.size === 1 || undefined,
    sharers: sharersNow(register, source, reading?.damagedSharers) ?? seen?.sharers,
    twins: keepsTwins ? seen.twins : alike.slice(0, 50),
  } as const;
  if (
    seen &&
    Object.entries(sighting).every(([field, value]) => isDeepStrictEqual(seen[field as keyof typeof sighting], value))
  )
    return undefined;
  const isBack = seen && seen.is !== 'eligible' && eligible && hasLostOwner(page) && !page.declined;
  // No reminder has named these clients, so their users get the whole grace.
  const listed = only(page.facts, 'seen').findLast((it) => it.mark?.clients.length);
  const hasNewClients = listed && page.clock && hasOtherClients(listed, source);
  const least = leastDeadline(now, settings.clock);
  const addsClientLate =
    !page.proposal &&
    page.clock &&
    page.clock.deadline < least &&
    mark.clients.some((it) => seen?.mark?.clients.includes(it) === false);
  return [
    { type: 'seen', ...sighting, ...(seen && copyReplaced(ledger, slug, key)) },
    ...(isBack ? [resumed(page, 'return', least)] : []),
    ...(hasNewClients ? [resumed(page, 'other-clients', now + settings.clock.grace)] : []),
    ...(addsClientLate && !hasNewClients ? [resumed(page, 'other-clients', least)] : []),
  ];
};

/** Only the audit reads this, to count the days that the page held writes with no owner. */
export const writesHaveChanged = withReading((page, reading) => {
  const effect = (hasLostOwner(page) || page.freeze) && reading.page.eligible && reading.effect;
  const areHeld = effect && effect.removed.length + effect.surviving.length > 0;
  return Boolean(effect && areHeld !== holdsWrites(page)) && { type: 'writes', areHeld: Boolean(areHeld) };
});

function sharersNow(register: Register | undefined, page: Page, damaged: string[] = []): string[] | undefined {
  if (!register || !isRosterReadable(register)) return undefined;
  const listing = principalsOf(register, page).flatMap((client) => sharersOf(register, page, client));
  return unique([...listing.map(({ slug }) => slug), ...damaged])
    .sort()
    .slice(0, 50);
}
