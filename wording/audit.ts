/** The sentences that only the audit has. Its reader was not there, and may read them a year later. */

import { isoDay, isoMinute } from '../config/dates.js';
import { DAY } from '../config/duration.js';
import type { Spell } from '../lifecycle/days-unowned.js';
import type { Fact } from '../lifecycle/facts.js';
import type { NoticeOutcome, NoticeResult } from '../lifecycle/notice-outcomes.js';
import type { Person } from '../register/facts.js';
import { describePerson } from '../register/person.js';
import { firstFew } from './brevity.js';
import { whatWasAnswered } from './owner-replies.js';
import { sentences, sourceOf } from './sentences.js';

const RESULTS: Record<NoticeResult, string> = {
  clock: 'The clock was running already.',
  watching: 'It has started no clock: the page had another owner or a claim, or the last day had not come.',
  claimant: 'They were claiming the page, and a claim cannot outlast its claimant.',
  repeat: 'It is a repeat of an earlier notice, and had no effect.',
  'possible-match': 'It is a possible match: the page may mean them. Nothing starts until the squad says that it does.',
  exempt: 'The page names them, and is of a kind that never lapses.',
  'no-page': 'The page did not name them when it was read.',
  cancelled: 'It had no effect.',
  waiting: 'The page names them, and has not taken the notice in. `lapse status` says why.',
};

/** `keptFor` are the pages that cannot be read today, and on which the notice may yet count. */
export function describeOutcome(notice: Fact<'notice'>, outcome: NoticeOutcome, keptFor: string[]): string {
  const { key, result, left, clock, takenBack } = outcome;
  const { lastDay, pages, feed } = notice;
  const who = describePerson(left?.person ?? notice.person);
  const isForNone = result === 'no-page' && key === undefined;
  return sentences(
    `Heard from ${sourceOf({ feed })} that ${who} ${pages ? 'gives up a page' : 'leaves'}${lastDay ? ` (last day ${lastDay})` : ''}.`,
    left?.confirmedBy && `It was a possible match, which ${left.confirmedBy} confirmed.`,
    clock
      ? `It led to a clock, with the deadline ${isoMinute(clock.deadline)}.`
      : isForNone
        ? 'No page named them.'
        : RESULTS[result],
    isForNone && keptFor.length > 0 && `It is kept until ${firstFew(keptFor, 5)} can be read.`,
    takenBack &&
      `It was cancelled at ${isoMinute(takenBack.at)}${takenBack.reason && ` by ${takenBack.by} (${takenBack.reason})`}.`,
  );
}

/** To a tenth of a day. */
export function daysIn(spells: Spell[], now: number): number {
  return Math.round((spells.reduce((sum, { from, to = now }) => sum + to - from, 0) / DAY) * 10) / 10;
}

/** `firstRead` is when the ledger's record of the page begins. A last day may be long before that. */
export function describeSpells(spells: Spell[], now: number, firstRead = 0): string {
  if (spells.length === 0) return 'The page has held no write without an owner.';
  const days = daysIn(spells, now);
  const times = spells.map(
    ({ from, to, isAfterFreeze }) =>
      `${to ? `from ${isoMinute(from)} to ${isoMinute(to)}` : `since ${isoMinute(from)}`}${isAfterFreeze ? ' (after the freeze)' : ''}`,
  );
  const verb = spells.at(-1)?.to ? 'held' : 'has held';
  return sentences(
    `The page ${verb} writes with no owner for ${days} ${days === 1 ? 'day' : 'days'}: ${times.join(', and ')}.`,
    spells.some(({ from }) => from + DAY / 10 < firstRead) &&
      `The page was first read on ${isoDay(firstRead)}. The days before that assume that it had the same owner and writes.`,
  );
}

/**
 * For a lapse that began under an earlier version, which did not record when the page held writes, or whom it first
 * named.
 */
export function describeEstimate(spells: Spell[], now: number): { text: string; days?: number } {
  if (spells.length === 0)
    return { text: 'The lapse began under an earlier version, so its days with no owner are not known.' };
  const caveat =
    'That is an estimate: the lapse began under an earlier version, and the page is taken to have held writes.';
  return { text: `${describeSpells(spells, now)} ${caveat}`, days: daysIn(spells, now) };
}

export const AUDIT = {
  withheld: ({ person, feed }: Fact<'withheld'>) =>
    `Heard from ${sourceOf({ feed })} that ${describePerson(person)} leaves. It was withheld and had no effect, since too many pages would have lapsed at once.`,
  stored: (person: Person) => `A notice that ${describePerson(person)} leaves is stored, and not yet acted on.`,
  manyStored: 'A list of notices is stored, and not yet acted on.',
  answered: (fact: Fact<'answer'>) => sentences(whatWasAnswered(fact), !fact.counts && "It needed the squad's word."),
  turnedDown: ({ person }: Fact<'turnedDown'>) => `${describePerson(person)} declined to be the owner.`,
  confirmed: ({ who, day }: Fact<'reviewed'>) => `Confirmed by ${who} on ${day}, for Last reviewed.`,
};
