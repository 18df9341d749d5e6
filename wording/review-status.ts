/** The review's questions and the open invitations, as `lapse status` and the status page show them. */

import { isoDay, isoMinute } from '../config/dates.js';
import type { ReviewLine, ReviewStatus } from '../lifecycle/asking.js';
import type { Fact } from '../lifecycle/facts.js';
import { indexBy } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { describePerson } from '../register/person.js';
import { describeAudience, sentences } from './sentences.js';

/** A line of the review as it is shown. The review itself does not hear of departures, so `markLeavers` adds `left`. */
export type ShownLine = Omit<ReviewLine, 'answer'> & { answer: ReviewLine['answer'] | 'left' };

/** Marks each owner who has not answered, and who has left the page since being asked. Nobody should wait for them. */
export function markLeavers(lines: ReviewLine[], goneFrom: (page: string) => Person[]): ShownLine[] {
  return lines.map((line) => {
    // A line holds only a name, which may have been cut at 100 characters.
    const isMeant = (person: Person) => (person.name ?? describePerson(person)).slice(0, 100) === line.who;
    const isAwaited = line.answer === 'silent' || line.answer === 'unreachable';
    return isAwaited && goneFrom(line.page).some(isMeant) ? { ...line, answer: 'left' } : line;
  });
}

const HEADINGS: Record<ShownLine['answer'], string> = {
  silent: 'Still to answer',
  unreachable: 'Could not be reached',
  left: 'Has left or moved on',
  unsure: "Waiting for the squad's word",
  declined: 'Handover declined',
  'hand-over': 'Handing over',
  'not-mine': 'Not theirs',
  mine: 'Confirmed',
};

/**
 * Whether to show the open review beside `own`, the lines of one page or of all. A long review is cut to fit its memo,
 * so it is shown even for a page with no lines if some were cut.
 */
export function isAskingAbout({ isOpen, lines, total }: ReviewStatus & { isOpen: boolean }, own: ShownLine[]): boolean {
  return isOpen && (own.length > 0 || lines.length < total);
}

export function reviewHeadline({ until, total, open, lines }: ReviewStatus): string {
  return sentences(
    `The review is asking the owners until ${isoMinute(until)}. Answers: ${total - open} of ${total}.`,
    lines.length < total && `${total - lines.length} more are not listed.`,
  );
}

/** The owners under each answer, each with their pages. */
export function answerGroups(lines: ShownLine[]): { heading: string; owners: { who: string; pages: string[] }[] }[] {
  return Object.entries(HEADINGS).flatMap(([answer, heading]) => {
    const alike = lines.filter((line) => line.answer === answer);
    const owners = [...indexBy(alike, ({ who, nominee }) => [nominee ? `${who}, to ${nominee}` : who])].map(
      ([who, own]) => ({ who, pages: own.map(({ page }) => page) }),
    );
    return owners.length > 0 ? [{ heading, owners }] : [];
  });
}

/** For a page's own line, during the review and after it. */
export function describeAnswerOf({ answer }: ShownLine, isOpen: boolean): string {
  return answer === 'silent' && !isOpen ? 'Did not answer' : HEADINGS[answer];
}

export function describeInvitation({ at, slug, to, by, nominee, replaces }: Fact<'invited'>): string {
  const who = nominee ? describePerson(nominee) : describeAudience(to);
  const what = replaces ? `take ${slug} over from ${describePerson(replaces)}` : `find an owner for ${slug}`;
  return `On ${isoDay(at)}, ${by} invited ${who} to ${nominee && !replaces ? `own ${slug}` : what}.`;
}

export const describeOpenInvitation = (invited: Fact<'invited'>): string =>
  `${describeInvitation(invited)} Nobody has accepted yet.`;
