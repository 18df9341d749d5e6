/** The sentences that messages, replies and pull requests share. */

import { isoDay, isoMinute } from '../config/dates.js';
import { shellWord } from '../config/shell.js';
import { type Audience, addressOf, type Reader, readerOf } from '../lifecycle/audience.js';
import type { Drift } from '../lifecycle/drift.js';
import { isResting, isRunning } from '../lifecycle/states.js';
import type { Obstacle } from '../lifecycle/subject.js';
import type { LapseView, Leaver } from '../lifecycle/view.js';
import { describeScopes } from '../register/collections.js';
import type { Person, PrincipalScopes } from '../register/facts.js';
import type { Page } from '../register/page/page.js';
import { describePerson } from '../register/person.js';

export const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' ');

/** A person's own text, with a full stop if it needs one, so that a sentence can follow it. */
export const withFullStop = (text: string): string => (/[\p{STerm}…]["'”’)]*$/u.test(text) ? text : `${text}.`);

export function describePeople(people: Person[]): string {
  return people.map(describePerson).join(' and ');
}

export function describeAudience(audience: Audience): string {
  const address = addressOf(audience);
  const at = address && ` (${address})`;
  const names: Record<Reader, string> = {
    squad: "the squad's channel",
    'work-requests': 'the work-request channel',
    channel: `the counterpart's channel${at}`,
    person: `the manager${at}`,
    mover: `the earlier owner${at}`,
    colleague: address,
  };
  return names[readerOf(audience)] ?? address;
}

/** The repository's copy of a notice keeps only its feed, so these words stand in for its `source`. */
const FEEDS: Record<Leaver['feed'], string> = {
  notice: 'an offboarding notice',
  file: 'a list of leavers',
  review: 'the register review',
  okta: 'Okta',
  github: 'GitHub',
  answer: 'their own answer',
};

export const sourceOf = ({ source, feed }: Pick<Leaver, 'source' | 'feed'>): string => source ?? FEEDS[feed];

export function describeLeaver(leaver: Leaver, now: number): string {
  const { person, lastDay, leftAt, isMove, isMatchedByName, isTakenBack } = leaver;
  const who = describePerson(person);
  if (isTakenBack)
    return `A notice about ${who} started this, and has been taken back since. If it was wrong for this page too, cancel it here.`;
  const [ahead, past] = isMove
    ? ['is still with us, but is giving up this page', 'is still with us, but has given up this page']
    : ['is leaving', 'has left'];
  const doubt = isMatchedByName ? ' This was matched by name alone: cancel it if that is someone else.' : '';
  return `${who} ${leftAt > now ? ahead : past}${lastDay ? ` (last day ${lastDay})` : ''}. We learned from ${sourceOf(leaver)}.${doubt}`;
}

export function describeHandStart({ by, reason, people, atOnce }: NonNullable<LapseView['byHand']>): string {
  if (atOnce) return `${by} asked for the freeze to be proposed again at once: ${withFullStop(reason)}`;
  return `${people.length > 0 ? `The page names ${describePeople(people)}. ` : ''}${by} started the clock by hand: ${withFullStop(reason)}`;
}

export function describeReprieve({ scopes, until, reason, by }: NonNullable<LapseView['reprieve']>): string {
  return `The freeze was lifted${by ? ` by ${by}` : ''}${reason ? ` (${reason})` : ''}, and the roster holds ${describeScopes(scopes)} again. Unless the page is claimed, the freeze is proposed again at ${isoMinute(until)}.`;
}

export function describeRefreeze(scopes: PrincipalScopes[]): string {
  return `Its freeze left ${describeScopes(scopes)}, which no owned page needs now, so that can be frozen too.`;
}

/** Why the page has, or had, a clock. */
export function describeCauses({ byHand, reprieve, refreeze, leavers }: LapseView, now: number): string[] {
  return [
    ...leavers.map((leaver) => describeLeaver(leaver, now)),
    ...(reprieve ? [describeReprieve(reprieve)] : []),
    ...(refreeze ? [describeRefreeze(refreeze)] : []),
    ...(byHand ? [describeHandStart(byHand)] : []),
  ];
}

export function whyWatching({ staying, until }: LapseView['waitingFor']): string {
  if (staying.length > 0) return `No clock runs while the page also names ${describePeople(staying)}.`;
  return until
    ? `The clock starts once the last day is over, at ${isoMinute(until)}.`
    : 'The clock starts once the page can be read.';
}

export function describeBlackout({ until, reason }: NonNullable<LapseView['blackout']>): string {
  return `The deadline falls in a blackout${reason ? ` (${reason})` : ''}, so the freeze is proposed on ${isoDay(until)}. A claim stops it until then.`;
}

export function describeDoubt({ text, path }: NonNullable<LapseView['doubt']>): string {
  return `It is not clear whether "${text}" in ${path} names a person who is still here. Write "Name (email), Team" or "unassigned, Team", or have the new owner claim the page. Until then no freeze is proposed.`;
}

export function describeDrift(drift: Drift): string {
  if (drift.is === 'reverted') return `Its ${drift.what} was reverted: the base branch no longer holds it.`;
  return drift.is === 'writes-are-back'
    ? `It was frozen, but the roster holds ${describeScopes(drift.scopes)} again.`
    : describeRefreeze(drift.scopes);
}

/** The advice for a possible match. */
export const SPELL_IT_OUT =
  'write them on the page as the notice names them. The notice is remembered, and then counts.';

export const startAdvice = (page: string): string => `To run a new clock: lapse start ${shellWord(page)} --reason "…"`;

/** Where a lapse stands, for someone whose command has just reached it. */
export function describeStanding({ page, state, clock, waitingFor }: LapseView, isTrial = false): string {
  if (isResting(state)) return `The lapse rests because it was ${state}. ${startAdvice(page)}`;
  if (state === 'watching') return whyWatching(waitingFor);
  if (state === 'claiming') return 'A claim is open for review.';
  if (state === 'counting' && clock)
    return `The clock ${isTrial ? 'would run' : 'runs'} until ${isoMinute(clock.deadline)}.`;
  return state ? `The lapse is ${state}.` : 'The page has no lapse.';
}

/** A reminder of the running clock, added to replies so that a refusal does not read as "nothing is happening". */
export function describeRunningClock({ page, state, clock }: LapseView): string | undefined {
  if (!isRunning(state) || !clock) return undefined;
  return state === 'counting'
    ? `The clock runs: ${page} needs a new owner by ${isoMinute(clock.deadline)}.`
    : `The clock has run out, and ${page} can lose its write access at any time.`;
}

export function whyExempt({ kind }: Pick<Page, 'kind'>): string {
  return `Its kind is ${kind}, and only Actuation and Projection pages lapse.`;
}

export function describeObstacle(obstacle: Obstacle, directory: string): string {
  switch (obstacle.is) {
    case 'problem':
      return obstacle.page.problems
        .slice(0, 1)
        .map(({ file, line, message, remedy }) => `${file}:${line}: ${message} ${remedy}`)
        .join('');
    case 'damaged':
      return `${obstacle.path} has no Kind field any more. Put it back, or delete the page.`;
    case 'cut-short':
      return `${obstacle.path} no longer says which clients are its own. Put its Principal field back, or write none in it.`;
    case 'in-subfolder':
      return `${obstacle.path} is in a subfolder, where it is not read as a page. Move it back, or delete it.`;
    case 'no-pages':
      return `${directory || '.'} holds no pages any more. If it has moved, first set name to the one that lapse doctor shows, which keeps the clocks, and then register.directory.`;
    case 'roster':
      return obstacle.reason;
    case 'no-register':
      return 'The register cannot be read.';
  }
}

export const NOTES = {
  damagedSharers: (pages: string[]) =>
    `${pages.join(', ')} shared a client with this page, and no longer says which clients are its own. Mend it or delete it: until then no freeze is proposed.`,
  blocked: (reason: string) =>
    `Blocked: ${reason} Nothing is lost, and the work resumes by itself once that is mended.`,
  takenBackElsewhere: (person: Person) =>
    `The notice of ${describePerson(person)} was taken back on another page. This clock goes on: if the notice was wrong here too, cancel it.`,
  keptMoveIsLost: (person: Person) =>
    `The page has gone before it could be read, so the notice that ${describePerson(person)} has left it starts no clock. If it has only been renamed, send the notice again with: lapse offboard --page NEW-NAME`,
  unblocked: 'Working again.',
  undeliverable: (to: Audience, reason: string) =>
    `Messages are not reaching ${describeAudience(to)}: ${reason} The clock is not affected, and they are retried.`,
  renamed: (to: string) => `The page is now called ${to}, and its lapse goes on under that name.`,
  refused: (command: string, why: string) => `Refused to ${command}: ${why}`,
};

export function describeSent(kind: 'opening' | 'reminder', to: Audience): string {
  return `Sent ${kind === 'opening' ? 'the opening message' : 'a reminder'} to ${describeAudience(to)}.`;
}
