/** How long a page held writes with nobody to answer for them. It is evidence, and no rule acts on it. */

import { isDeepStrictEqual } from 'node:util';
import { endOfDay } from '../config/dates.js';
import { type Fact, newest, only } from './facts.js';
import type { Ledger } from './ledger.js';
import { type Situation, situationOf } from './situation.js';
import { hasLostOwner, isOwnerless } from './state.js';

export interface Spell {
  from: number;
  /** Missing while it lasts. */
  to?: number;
  /** The writes were those that a partial freeze had left. */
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

/** A clock counts from when the squad learned. The owner went on their last day, which may be long before. */
function lostOwnerAt({ facts, departures }: Situation, { startedAt }: Fact<'clock'>): number {
  const wentAt = departures.map(({ leftAt, notice }) => (notice.lastDay ? endOfDay(notice.lastDay) : leftAt));
  if (!departures.some(({ leftAt }) => leftAt === startedAt)) return startedAt;
  const sightings = only(facts, 'seen');
  const namedSince = sightings.findLast(
    ({ people, is }, index) =>
      index > 0 && !isDeepStrictEqual([people, is], [sightings[index - 1]?.people, sightings[index - 1]?.is]),
  );
  return Math.min(startedAt, Math.max(...wentAt, namedSince?.at ?? 0));
}

/** Each of a page's lapses, with the spells in which it held writes and had no owner. A claim where nobody left is none. */
export function unownedSpells(ledger: Ledger, key: string): UnownedLapse[] {
  const facts = ledger.ofPage(key).filter(({ type }) => type !== 'note');
  const lapses: (UnownedLapse & { hasCause?: boolean })[] = [];
  let countedUntil = 0;
  for (const [index, fact] of facts.entries()) {
    if (fact.type === 'begun') lapses.push({ begun: fact, spells: [] });
    const lapse = lapses.at(-1);
    if (!lapse) continue;
    const page = situationOf(ledger, key, fact.at, facts.slice(0, index + 1));
    lapse.hasCause ||= hasLostOwner(page);
    if (!isUnowned(page) || !holdsWrites(page)) continue;

    const from = Math.max(fact.type === 'clock' && !fact.setBy ? lostOwnerAt(page, fact) : fact.at, countedUntil);
    const to = facts[index + 1]?.at;
    if (to !== undefined && to <= from) continue;
    const [last, isAfterFreeze] = [lapse.spells.at(-1), Boolean(page.freeze)];
    if (last?.to === from && last.isAfterFreeze === isAfterFreeze) last.to = to;
    else lapse.spells.push({ from, to, isAfterFreeze });
    countedUntil = to ?? Infinity;
  }
  return lapses.filter(({ hasCause }) => hasCause);
}
