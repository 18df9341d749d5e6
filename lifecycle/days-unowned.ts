/** How long a page held writes with no owner. Only the audit shows this, and no rule acts on it. */

import { endOfDay } from '../config/dates.js';
import { type Fact, newest, only } from './facts.js';
import type { Ledger } from './ledger.js';
import { type Departure, type Situation, situationOf } from './situation.js';
import { hasLostOwner, isOwnerless } from './state.js';

export interface Spell {
  from: number;
  /** Missing while it lasts. */
  to?: number;
  /** The page was frozen at the time, but held writes because the freeze was partial or a scope had been put back. */
  isAfterFreeze: boolean;
}

export interface UnownedLapse {
  begun: Fact<'begun'>;
  spells: Spell[];
}

/**
 * Whether the page's clients hold a write, or a scope that may be one. The answer is yes unless a fact says otherwise.
 */
export function holdsWrites({ standing }: Situation): boolean {
  const last = newest(standing, 'writes', 'frozen', 'lifted', 'owned');
  if (last?.type === 'writes') return last.areHeld;
  return last?.type !== 'frozen' || last.surviving.length > 0;
}

function isUnowned(page: Situation): boolean {
  return page.seen?.is === 'eligible' && (hasLostOwner(page) ? isOwnerless(page) : Boolean(page.freeze));
}

/**
 * When the owner really left. That is their last day, even if the squad learned of it, and the clock began, much later.
 */
function wentAt({ leftAt, notices }: Departure): number {
  const pastDays = notices.flatMap(({ at, lastDay }) => (lastDay && endOfDay(lastDay) <= at ? endOfDay(lastDay) : []));
  return Math.min(leftAt, ...pastDays);
}

/** When the page became unowned: when its last owner left, or at a later edit, revert or the like that made it so. */
function unownedSince(ledger: Ledger, { key, facts, owners, departures, handStart }: Situation): number {
  const startedAt = handStart?.at ?? Infinity;
  const named = owners
    .filter(({ isGone }) => isGone)
    .map(({ departure }) => (departure ? wentAt(departure) : startedAt));
  const lastWent = named.length > 0 ? Math.max(...named) : Math.min(...departures.map(wentAt));

  // Two edits do not restart the count, since the page meant the leaver all along: mending a page that could not be
  // read, and writing out a possible match in full.
  const sightings = only(facts, 'seen').filter(({ is }) => is !== 'unreadable');
  const wasMeant = ({ confirmedBy, notice }: Fact<'left'>) =>
    confirmedBy ?? ledger.notice(notice)?.askedAbout?.includes(key);
  const shown = (seen?: Fact<'seen'>) => JSON.stringify([seen?.people, seen?.is]);
  const changes = [
    ...sightings.slice(1).filter((seen, index) => shown(seen) !== shown(sightings[index])),
    ...only(facts, 'left').filter((left) => left.late && !wasMeant(left)),
    ...only(facts, 'frozen', 'lifted', 'reverted', 'writes', 'cancel', 'owned'),
  ];
  const lostAt = Math.min(lastWent, startedAt);
  return Math.max(Number.isFinite(lostAt) ? lostAt : 0, ...changes.map(({ at }) => at));
}

/**
 * Each of a page's lapses, with the periods in which it held writes and had no owner. A claim where nobody left does
 * not count as a lapse.
 */
export function unownedSpells(ledger: Ledger, key: string, now: number): UnownedLapse[] {
  const facts = ledger.ofPage(key).filter(({ type }) => type !== 'note');
  const lapses: (UnownedLapse & { hasCause?: boolean })[] = [];
  for (const [index, fact] of facts.entries()) {
    if (fact.type === 'begun') lapses.push({ begun: fact, spells: [] });
    const [lapse, to] = [lapses.at(-1), facts[index + 1]?.at];
    if (!lapse) continue;
    // Look at the page just before its next fact. A last day may have ended in between, and no fact records that.
    const page = situationOf(ledger, key, to === undefined ? now : to - 1, facts.slice(0, index + 1));
    lapse.hasCause ||= hasLostOwner(page);
    if ((to ?? Infinity) <= fact.at || !isUnowned(page) || !holdsWrites(page)) continue;

    const counted = lapses.slice(0, -1).flatMap(({ spells }) => spells.at(-1)?.to ?? []);
    const spell = { from: Math.max(unownedSince(ledger, page), ...counted), to, isAfterFreeze: Boolean(page.freeze) };
    const joins = (it: Spell) => (it.to ?? now) >= spell.from && it.isAfterFreeze === spell.isAfterFreeze;
    const from = Math.min(spell.from, ...lapse.spells.filter(joins).map((it) => it.from));
    if (from <= (to ?? Infinity)) lapse.spells = [...lapse.spells.filter((it) => !joins(it)), { ...spell, from }];
  }
  return lapses.filter(({ hasCause }) => hasCause);
}
