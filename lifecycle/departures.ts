/** What the notices say of a person. A departure belongs to the person, so none of this depends on a page's lapse. */
import { createHash } from 'node:crypto';
import { endOfDay } from '../config/dates.js';
import { DAY } from '../config/duration.js';
import { unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { hasIdentifier } from '../register/page/owner.js';
import { matchPerson, personKeys } from '../register/person.js';
import { type Fact, only } from './facts.js';
import { isAmong, withLinkedIdentifiers } from './people.js';
import { isTakenBack, takenBackBy } from './taken-back.js';
import type { World } from './world.js';

export const YEAR = 365 * DAY;

type Notice = Fact<'notice'>;

/** When the person counts as gone: when the squad learned, or when their last day is over, whichever is later. */
export function leftAt({ at, learnedAt = at, lastDay }: Notice): number {
  return Math.max(Math.min(learnedAt, at), lastDay ? endOfDay(lastDay) : 0);
}

/**
 * Of one person's notices, the one that says when they go. A newer notice replaces an older one only while the older
 * one's last day is still ahead. A move and a notice for the whole company never replace each other, and the earlier
 * day counts.
 */
export function decisive(notices: Notice[]): Notice | undefined {
  const inOrder = notices.toSorted((a, b) => a.at - b.at);
  return [inOrder.filter(({ pages }) => !pages), inOrder.filter(({ pages }) => pages)]
    .flatMap((alike) =>
      alike.length > 0 ? alike.reduce((known, next) => (leftAt(known) > next.at ? next : known)) : [],
    )
    .sort((a, b) => leftAt(a) - leftAt(b))[0];
}

/** Sixteen bits of an identifier's hash: enough to tell a namesake's from the leaver's, and too few to say what it is. */
export function checkOf(notice: string, identifier: 'email' | 'github', value: string): string {
  return createHash('sha256')
    .update(`${notice} ${personKeys({ [identifier]: value })[0]}`)
    .digest('hex')
    .slice(0, 4);
}

/**
 * The notice's person, ready to be compared with `other`. The repository's copy of a notice may hold only a check value
 * for an email or a login. If `other`'s fits that value it is filled in, and otherwise a placeholder that matches
 * nobody is.
 */
function subjectFor(other: Person, { id, person, withheld = {} }: Notice): Person {
  const restore = (identifier: 'email' | 'github') => {
    const value = other[identifier];
    if (!withheld[identifier]) return person[identifier];
    return value && checkOf(id, identifier, value) === withheld[identifier] ? value : `withheld-${id}`;
  };
  return { ...person, email: restore('email'), github: restore('github') };
}

/** Every notice of this person, oldest first, whether or not it still stands. */
export function noticesOf(world: Pick<World, 'ledger' | 'register'>, person: Person): Notice[] {
  const linked = withLinkedIdentifiers(world, person);
  return world.ledger.noticesOf(linked).filter((notice) => {
    const subject = subjectFor(linked, notice);
    if (subject.hasNamesake && !hasIdentifier(person)) return false;
    return matchPerson(person, subject) ?? matchPerson(linked, subject);
  });
}

/**
 * The notices that count for this person on this page. Without a page's key, moves are left out. See "A leaver is
 * remembered" in docs/rules.md.
 */
export function standingNotices(world: Omit<World, 'settings'>, person: Person, key?: string): Notice[] {
  return noticesOf(world, person).filter(
    (notice) =>
      !isRepeatOn(notice, key) &&
      (notice.pages?.includes(key ?? '') ?? true) &&
      Math.max(notice.at, leftAt(notice)) + YEAR > world.now &&
      !isTakenBack(world.ledger, notice, key),
  );
}

/**
 * Whether the person has left the company or, given a page's key, that page. False while their last day is still ahead.
 */
export function hasDeparted(world: Omit<World, 'settings'>, person: Person, key?: string): boolean {
  const notice = decisive(standingNotices(world, person, key));
  return notice !== undefined && leftAt(notice) <= world.now;
}

const hasSamePages = (a: Notice, b: Notice) => `${a.pages?.toSorted()}` === `${b.pages?.toSorted()}`;

export function saysTheSame(a: Notice, b: Notice): boolean {
  return hasSamePages(a, b) && a.lastDay === b.lastDay;
}

/**
 * Whether a notice that follows a cancel or a declined freeze may be the old news again. A file or a review lists a
 * leaver for ever, so theirs always may. One from another feed may only within one grace period.
 */
export function mayRepeat({ settings }: World, notice: Notice, saidNoAt: number): boolean {
  return notice.feed === 'file' || notice.feed === 'review' || notice.at <= saidNoAt + settings.clock.grace;
}

export const isRepeatOn = ({ isRepeat, repeatsOn }: Notice, key = '') => Boolean(isRepeat ?? repeatsOn?.includes(key));

/** Whether a new notice only repeats one that was cancelled. A move is judged for each of its pages. */
export function isRepeat(world: World, notice: Notice, key?: string): boolean {
  const earlier = noticesOf(world, notice.person).filter((it) => it.id !== notice.id && !isRepeatOn(it, key));
  return earlier.some((cancelled) => {
    const [cancel] = saysTheSame(cancelled, notice) ? takenBackBy(world.ledger, cancelled, key) : [];
    return (
      cancel &&
      mayRepeat(world, notice, cancel.at) &&
      !earlier.some((it) => it.at > cancelled.at && hasSamePages(it, notice) && !isTakenBack(world.ledger, it, key)) &&
      !isNewlyNamed(world, notice, cancelled, cancel.at)
    );
  });
}

/** Whether a page has come to name the person since the cancel, as for a rehire. */
function isNewlyNamed(world: World, notice: Notice, cancelled: Notice, since: number): boolean {
  const person = withLinkedIdentifiers(world, notice.person);
  const seenOn = only(world.ledger.mentioning(person), 'seen').map(({ page }) => page);
  const names = ({ is, people }: Fact<'seen'>) => is !== 'gone' && isAmong(person, people);
  return unique([...seenOn, ...notice.namedOn]).some((key) => {
    const sightings = only(world.ledger.ofPage(key), 'seen');
    const before = sightings.findLast(({ at }) => at <= since);
    const named = [
      before ? names(before) : cancelled.namedOn.includes(key),
      ...sightings.filter(({ at }) => at > since).map(names),
      notice.namedOn.includes(key),
    ];
    return named.some((isNamed, index) => isNamed && named[index - 1] === false);
  });
}
