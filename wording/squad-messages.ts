/** What the squad is told of a lapse. They run lapse, so these messages use its terms and give all the detail. */

import { isoDay, isoMinute, timeLeft } from '../config/dates.js';
import { isOwnClaim } from '../lifecycle/commands.js';
import type { EventType } from '../lifecycle/events.js';
import { isFrozen, isRunning, type State } from '../lifecycle/states.js';
import { type LapseView, somebodyHasLeft, stillToLeave } from '../lifecycle/view.js';
import { describeScopes } from '../register/collections.js';
import type { PrincipalScopes } from '../register/facts.js';
import { type Briefing, pageLink } from './about.js';
import { READS_CAN_BREAK, ROTATE_SECRETS } from './advice.js';
import type { Link, Said } from './events.js';
import { type Button, buttonsFor, headed, type Message } from './message.js';
import { codes, type Line } from './prose.js';
import { describeBlackout, describeCauses, describePeople, sentences, whyWatching, withFullStop } from './sentences.js';
import { lastMoment, whatBreaks } from './standing.js';
import { usageHeadline, usageLines } from './usage.js';

type ForSquad = Omit<Briefing, 'sender' | 'owners'>;

const isAtRisk = (state: State | undefined) => state === 'watching' || isRunning(state);
/** These have a Claim button, while the page can be claimed. */
const OFFERS_CLAIM: readonly EventType[] = [
  'counting',
  'extended',
  'abandoned',
  'proposed',
  'restored',
  'resumed',
  'reverted',
  'frozen',
  'lapsed',
];

const NOBODY_ELSE_HEARS =
  "Warning: no channel or manager is known on the counterpart's side, so only this channel hears of this. Please pass it on.";

/** The scopes that the opening message and the last reminder list as at stake. */
export function scopesAtStake({ state, atStake }: LapseView): PrincipalScopes[] {
  return (isAtRisk(state) && atStake) || [];
}

/** The thread's first message, which is rewritten as the lapse goes on. */
export function squadOpening(briefing: ForSquad): Message {
  const { view, now, about } = briefing;
  const { page, team, state, proposal, blackout, surviving } = view;
  const hasOutcome = isFrozen(state) || state === 'claiming' || state === 'claimed';
  return headed(
    headlineOf(view),
    [
      [
        ...describeCauses(view, now).map((cause) => [cause]),
        blackout && [describeBlackout(blackout)],
        state === 'watching' && [whyWatching(view.waitingFor)],
        claimLine(view),
      ],
      isAtRisk(state) ? [...atStake(briefing), whatBreaks(about.whatBreaks, 30)] : [],
      [
        isFrozen(state) && surviving.length > 0 && [`The freeze is partial, and leaves ${describeScopes(surviving)}.`],
        state === 'frozen' && ['A claim gives it an owner, and restores what was removed.'],
        hasOutcome && somebodyHasLeft(view, now) && [ROTATE_SECRETS],
        proposal && linkLine(proposal),
        state === 'counting' && !view.reachesCounterpart && [NOBODY_ELSE_HEARS],
      ],
    ],
    {
      buttons: [...claimButtons(view), ...(stillToLeave(view, now).length > 0 ? buttonsFor(page, 'askSuccessor') : [])],
      footnote: ['The page: ', pageLink(page, about.url), team ? `, run by ${team}.` : '.'],
    },
  );
}

export function squadReminder(briefing: ForSquad, isLast: boolean): Message {
  const { view, now } = briefing;
  const left = timeLeft(lastMoment(view) - now);
  const headline = `${isLast ? 'Last reminder' : 'Reminder'}, ${left} to go: ${headlineOf(view)}`;
  const advice = scopesAtStake(view).length > 0 && [
    `${READS_CAN_BREAK} Each client must stop asking for these scopes.`,
  ];
  const details = [view.blackout && [describeBlackout(view.blackout)], ...atStake(briefing), advice];
  return headed(headline, [isLast ? details : details.slice(0, 1)], { buttons: claimButtons(view) });
}

export function squadNews(type: EventType, { text, link }: Said, view: LapseView): Message {
  return {
    headline: `${view.page}: ${text}`,
    paragraphs: [[[{ code: view.page }, `: ${text}`], ...(link ? [linkLine(link)] : [])]],
    buttons: OFFERS_CLAIM.includes(type) ? claimButtons(view) : [],
  };
}

/** Other teams read that channel, so it says who is asking. */
export function workRequest({ view, sender }: Briefing, { link }: Said): Message {
  const { page, team, claim, proposal } = view;
  const scopes = describeScopes(proposal?.scopes ?? [], claim ? 'to' : 'from');
  const change = claim
    ? `It names ${describePeople(claim.people)} as the owner${scopes && `, and restores ${scopes}`}.`
    : `It records that nobody owns it${scopes && `, and removes ${scopes}`}.`;
  const reviewers = `the ${sender.service} team${team ? ` or ${team}` : ''}`;
  return headed(`${sender.service}: a change for ${page} is open for review`, [
    [[change], [`Please could somebody from ${reviewers} review it.`], link && linkLine(link)],
  ]);
}

export function claimButtons({ page, state }: LapseView): Button[] {
  return !state || ['claiming', 'claimed', 'cancelled', 'retired'].includes(state)
    ? []
    : buttonsFor(page, 'claim', 'suggest');
}

export function linkLine({ url, branch = '' }: Link): Line {
  return url ? [{ link: url, text: 'Open the pull request' }] : ['Branch: ', { code: branch }];
}

function headlineOf(view: LapseView): string {
  const { page, state, blackout, doubt, claim, surviving, rosterDiffers } = view;
  const when = doubt
    ? 'waits until its owner is clear'
    : blackout
      ? `will be proposed on ${isoDay(blackout.until)}`
      : 'is being proposed';
  const headlines: Record<State, string> = {
    watching: `${page} is losing an owner`,
    counting: `${page} needs a new owner by ${isoMinute(lastMoment(view))}`,
    due: `${page} was not claimed in time: a freeze ${when}`,
    proposed: `${page} was not claimed in time: a freeze is open for review`,
    claiming: `${page} is being claimed by ${describePeople(claim?.people ?? [])}`,
    claimed: `${page} has an owner`,
    frozen: `${page} has no owner, and its write access is frozen${surviving.length > 0 ? ' (partial)' : ''}`,
    lapsed: `${page} has no owner${rosterDiffers ? '' : ', and lost no access'}`,
    declined: `${page}: the freeze was declined${rosterDiffers ? '' : ', so access is unchanged'}`,
    cancelled: `${page}: this notice was cancelled`,
    retired: `${page} no longer needs an owner here`,
  };
  return state ? headlines[state] : `${page} stays as it was`;
}

function claimLine({ claim, proposal }: LapseView): Line | undefined {
  if (!claim) return undefined;
  const restores = describeScopes(proposal?.scopes ?? [], 'to');
  return [
    sentences(
      !isOwnClaim(claim) && `${claim.by} made the claim for them.`,
      claim.reason && `Reason: ${withFullStop(claim.reason)}`,
      proposal
        ? `The change that records the new owner${restores && ` and restores ${restores}`} is open for review.`
        : 'The change that records this is being prepared.',
    ),
  ];
}

function atStake({ view: { atStake: removed }, usage }: ForSquad): Line[] {
  if (!removed) return [['A freeze would remove its write scopes. They cannot be listed just now.']];
  if (removed.length === 0) return [['No scope would be removed, but the register would show it as having no owner.']];
  if (usage.length > 0) return [usageHeadline(usage), ...usageLines(usage).map((line) => ['• ', ...line])];
  return [
    ['A freeze would remove these write scopes:'],
    ...removed.map(({ principal, scopes }) => ['• ', { code: principal }, ': ', ...codes(scopes)]),
  ];
}
