/** What a lapse says in chat. The reader is busy, on another team, and has never heard of this tool. */

import { isoDay, isoMinute, timeLeft } from '../config/dates.js';
import { shellWord } from '../config/shell.js';
import type { EventType } from '../lifecycle/events.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import { isFrozen, isRunning, type State } from '../lifecycle/states.js';
import type { LapseView } from '../lifecycle/view.js';
import { describeScopes } from '../register/collections.js';
import type { PrincipalScopes } from '../register/facts.js';
import type { Usage } from '../register/plans/usage.js';
import { READS_CAN_BREAK, ROTATE_SECRETS } from './advice.js';
import type { Link, Said } from './events.js';
import type { Button, Message } from './message.js';
import { codes, type Line } from './prose.js';
import { describeBlackout, describeCauses, describePeople, whyWatching } from './sentences.js';
import { usageHeadline, usageLines } from './usage.js';

const isAtRisk = (state: State | undefined) => state === 'watching' || isRunning(state);
/** These have a Claim button, while the page can be claimed. */
const OFFERS_CLAIM: readonly EventType[] = [
  'extended',
  'abandoned',
  'proposed',
  'restored',
  'resumed',
  'reverted',
  'frozen',
  'lapsed',
];

/** The scopes that the opening message and a reminder list as at stake. */
export function scopesAtStake({ state, atStake }: LapseView): PrincipalScopes[] {
  return (isAtRisk(state) && atStake) || [];
}

/** The thread's first message, which is rewritten as the lapse goes on. */
export function opening(view: LapseView, now: number, usage: Usage[] = []): Message {
  const { page, state, leavers, proposal } = view;
  const headline = headlineOf(view);
  const paragraphs: Line[][] = [[[{ strong: headline }]], background(view, now)];
  if (state === 'watching') paragraphs.push([[whyWatching(view.waitingFor)]]);
  if (isAtRisk(state)) paragraphs.push(atStake(view, usage), howToClaim(page));
  if (isFrozen(state))
    paragraphs.push([...partial(view), ...howToClaim(page, 'To take it over and get the scopes back')]);
  if (leavers.length > 0 && (isFrozen(state) || state === 'claiming' || state === 'claimed'))
    paragraphs.push([[ROTATE_SECRETS]]);
  if (proposal) paragraphs.push([linkLine(proposal)]);
  if (state === 'counting' && !view.reachesCounterpart) {
    paragraphs.push([
      [
        "Warning: no channel or manager is known on the counterpart's side, so only this channel hears of this. Please pass it on.",
      ],
    ]);
  }
  return { headline, paragraphs, buttons: claimButtons(view) };
}

export function reminder(view: LapseView, now: number, usage: Usage[] = []): Message {
  const headline = `Reminder, ${timeLeft((view.clock?.deadline ?? now) - now)} left: ${headlineOf(view)}`;
  return {
    headline,
    paragraphs: [[[{ strong: headline }]], background(view, now), atStake(view, usage), howToClaim(view.page)],
    buttons: claimButtons(view),
  };
}

export function news(type: EventType, { text, link }: Said, view: LapseView): Message {
  return {
    headline: `${view.page}: ${text}`,
    paragraphs: [[[{ code: view.page }, `: ${text}`], ...(link ? [linkLine(link)] : [])]],
    buttons: OFFERS_CLAIM.includes(type) ? claimButtons(view) : [],
  };
}

function claimButtons({ page, state }: LapseView): Button[] {
  if (!state || ['claiming', 'claimed', 'retired'].includes(state)) return [];
  return (['claim', 'suggest'] as const).map((action) => ({ action, subject: page }));
}

function headlineOf({ page, state, clock, blackout, claim, surviving, rosterDiffers }: LapseView): string {
  const headlines: Record<State, string> = {
    watching: `${page} is losing an owner`,
    counting: `${page} needs a new owner by ${isoMinute(clock?.deadline ?? 0)}`,
    due: `${page} was not claimed in time: a freeze ${blackout ? `will be proposed on ${isoDay(blackout.until)}` : 'is being proposed'}`,
    proposed: `${page} was not claimed in time: a freeze is open for review`,
    claiming: `${page} is being claimed by ${describePeople(claim?.people ?? [])}`,
    claimed: `${page} has an owner again`,
    frozen: `${page} has no owner, and its write access is frozen${surviving.length > 0 ? ' (partial)' : ''}`,
    lapsed: `${page} has no owner${rosterDiffers ? '' : ', and lost no access'}`,
    declined: `${page}: the freeze was declined${rosterDiffers ? '' : ', so access is unchanged'}`,
    cancelled: `${page}: this notice was cancelled`,
    retired: `${page} no longer needs an owner here`,
  };
  return state ? headlines[state] : `${page} stays as it was`;
}

function background(view: LapseView, now: number): Line[] {
  const { page, team, url, blackout } = view;
  return [
    [
      url ? { link: url, text: page } : { code: page },
      `${team ? `, run by ${team},` : ''} is a system that uses our service. Our register names a person who answers for each one.`,
    ],
    ...describeCauses(view, now).map((cause) => [cause]),
    ...(blackout ? [[describeBlackout(blackout)]] : []),
  ];
}

function atStake({ atStake: removed }: LapseView, usage: Usage[]): Line[] {
  if (!removed)
    return [['With no owner, its write scopes are removed by pull request. They cannot be listed just now.']];
  if (removed.length === 0) return [['No scope would be removed, but the register would show it as having no owner.']];
  return [
    ['With no owner, these write scopes are removed by a pull request that a person merges. Read scopes stay.'],
    ...removed.map(({ principal, scopes }) => ['• ', { code: principal }, ': ', ...codes(scopes)]),
    [`${READS_CAN_BREAK} Unless the page is claimed, each client must stop asking for the scopes listed above.`],
    ...(usage.length > 0 ? [usageHeadline(usage), ...usageLines(usage).map((line) => ['• ', ...line])] : []),
  ];
}

function partial({ surviving }: LapseView): Line[] {
  return surviving.length > 0 ? [[`The freeze is partial. These may still write: ${describeScopes(surviving)}.`]] : [];
}

function linkLine({ url, branch = '' }: Link): Line {
  return url ? [{ link: url, text: 'Open the pull request' }] : ['Branch: ', { code: branch }];
}

export function squadMessage({ headline, sections, matches = [] }: SquadMessage): Message {
  const paragraphs = sections.map(({ heading, lines, more }): Line[] => [
    ...(heading ? [[{ strong: heading }]] : []),
    ...lines.map((line) => [`• ${line}`]),
    ...(more ? [[`… and ${more} more`]] : []),
  ]);
  const rows = matches.map(({ page, text, leaver }) => ({
    line: [`• ${page}: ${text}`],
    buttons: (['startClock', 'dismiss'] as const).map((action) => ({ action, subject: page, person: leaver })),
  }));
  return { headline, paragraphs: [[[{ strong: headline }]], ...paragraphs], rows };
}

function howToClaim(page: string, purpose = 'If it is yours now'): Line[] {
  return [
    [
      `${purpose}: press Claim in Slack, or run `,
      { code: `lapse claim ${shellWord(page)} --owner "Your Name (you@example.com)"` },
      '.',
    ],
  ];
}
