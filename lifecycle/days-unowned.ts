/** How long a page held writes with nobody to answer for them. It is evidence, and no rule acts on it. */

import { endOfDay } from '../config/dates.js';
import { type Fact, newest, only } from './facts.js';
import type { Ledger } from './ledger.js';
import { type Departure, type Situation, situationOf } from './situation.js';
import { hasLostOwner, isOwnerless } from './state.js';

export interface Spell {
  from: number;
  /** Missing while it lasts. */
  to?: number;
  /** A freeze stood, and was partial or had been got round. */
  isAfterFreeze: boolean;
}

export interface UnownedLapse {
  begun: Fact<'begun'>;
  spells: Spell[];
}

/** Whether the page's clients hold a write, or a scope that may be one. They are taken to, unless a fact says otherwise. */
export function holdsWrites({ standing }: Situation): boolean {
  const last = newest(standing, 'writes', 'frozen', 'lifted', 'owned');
  if (last?.type === 'writes') return last.areHeld;
  return last?.type !== 'frozen' || last.surviving.length > 0;
}

function isUnowned(page: Situation): boolean {
  return page.seen?.is === 'eligible' && (hasLostOwner(page) ? isOwnerless(page) : Boolean(page.freeze));
}

/** A clock counts from when the squad learned. But a notice may say that their last day was long before that. */
function wentAt({ leftAt, notices }: Departure): number {
  const pastDays = notices.flatMap(({ at, lastDay }) => (lastDay && endOfDay(lastDay) <= at ? endOfDay(lastDay) : []));
  return Math.min(leftAt, ...pastDays);
}

/** Since when a page that is unowned has been so: since its last owner went, or since whatever else has made it so. */
function unownedSince(ledger: Ledger, { key, facts, owners, departures, handStart }: Situation): number {
  const startedAt = handStart?.at ?? Infinity;
  const named = owners
    .filter(({ isGone }) => isGone)
    .map(({ departure }) => (departure ? wentAt(departure) : startedAt));
  const lastWent = named.length > 0 ? Math.max(...named) : Math.min(...departures.map(wentAt));

  // A page that is mended, or that spells out whom it only may have meant, named them all along.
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

/** Each of a page's lapses, with the spells in which it held writes and had no owner. A claim where nobody left is none. */
export function unownedSpells(ledger: Ledger, key: string, now: number): UnownedLapse[] {
  const facts = ledger.ofPage(key).filter(({ type }) => type !== 'note');
  const lapses: (UnownedLapse & { hasCause?: boolean })[] = [];
  for (const [index, fact] of facts.entries()) {
    if (fact.type === 'begun') lapses.push({ begun: fact, spells: [] });
    const [lapse, to] = [lapses.at(-1), facts[index + 1]?.at];
    if (!lapse) continue;
    // The page is judged just before its next fact, since no fact need mark the end of a last day.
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
