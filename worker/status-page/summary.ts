import { html } from 'hono/html';
import { isoDay, isoMinute, timeLeft } from '../../config/dates.js';
import { shellWord } from '../../config/shell.js';
import { isActive, isFrozen, isOpen, isResting } from '../../lifecycle/states.js';
import type { LapseView } from '../../lifecycle/view.js';
import { describeScopes } from '../../register/collections.js';
import { plainText } from '../../register/markdown.js';
import type { Page } from '../../register/page/page.js';
import { nameOf } from '../../wording/prose.js';
import { describePeople, sentences } from '../../wording/sentences.js';
import { clockBar } from './clock-bar.js';
import { badge, type Html, pullRequestLink, warning } from './layout.js';
import { awaitsReview, type Standing } from './standing.js';

type Sentence = string | false | undefined;

export function badges({ badges }: Standing): Html {
  return html`${badges.map((name) => html` ${badge(name)}`)}`;
}

/** The body of a page's card, and the top of its own view. */
export function summary(standing: Standing, now: number): Html {
  const { slug, view, open, troubles, restore, badges } = standing;
  const proposal = awaitsReview(standing) ? view?.proposal : undefined;
  const text = sentences(
    ...(view && isOpen(view.state) ? causes(view, now) : []),
    ...(view && open ? nextSteps(view, now, badges.includes('unreadable')) : []),
    ...(view ? aboutAccess(view, standing) : []),
    badges.includes('unassigned') && 'It names no person as its owner, and no clock runs.',
    badges.includes('exempt') && 'Pages of its kind never lapse.',
  );
  return html`${troubles.map(warning)}
    ${text ? html`<p>${text} ${proposal && whereIs(proposal)}</p>` : undefined}
    ${isResting(open) ? html`<p>It was ${open}, and rests until <code>lapse start ${shellWord(slug)} --reason 'why'</code>.</p>` : undefined}
    ${restore && html`<p>A restore awaits review. ${whereIs(restore)}</p>`}
    ${clockBar(standing, now)}`;
}

function whereIs({ branch, url }: { branch: string; url?: string }): Html {
  return pullRequestLink(url) ?? html`Branch <code>${branch}</code>`;
}

function causes({ state, leavers, byHand, reprieve }: LapseView, now: number): Sentence[] {
  const because = (reason?: string) => (reason ? ` (${reason})` : '');
  return [
    ...leavers.map(({ person, leftAt, lastDay, isMove, isTakenBack }) => {
      const verb = leftAt > now ? `leaves after ${lastDay}` : isMove ? 'has moved on' : 'has left';
      return !isTakenBack && `${nameOf(person)} ${verb}.`;
    }),
    byHand && `Started by ${byHand.by}${because(byHand.reason)}.`,
    reprieve &&
      isActive(state) &&
      `A restore${reprieve.by ? ` by ${reprieve.by}` : ''}${because(reprieve.reason)} put its freeze off until ${isoMinute(reprieve.until)}.`,
  ];
}

function nextSteps(
  { state, clock, claim, doubt, blackout, waitingFor }: LapseView,
  now: number,
  isUnreadable: boolean,
): Sentence[] {
  const held = blackout && `A blackout holds the freeze until ${isoDay(blackout.until)}.`;
  const [reminder] = clock?.reminders ?? [];
  switch (state) {
    case 'watching':
      if (waitingFor.staying.length > 0)
        return [`No clock runs while it is owned by ${describePeople(waitingFor.staying)}.`];
      return [waitingFor.until ? `Its clock starts on ${isoDay(waitingFor.until)}.` : 'No clock runs yet.'];
    case 'counting':
      return [
        `${timeLeft((clock?.deadline ?? now) - now).replace(/^l/, 'L')} left on the clock.`,
        reminder !== undefined && `The next reminder goes out on ${isoDay(reminder)}.`,
        held,
      ];
    case 'due':
      return [doubt || blackout ? 'The deadline has passed.' : 'The freeze is being proposed.', held];
    case 'proposed':
      // A merge is learned from the page's change log, so an emptied page may hide one.
      return isUnreadable
        ? ['A freeze was proposed. Until the page can be read, lapse cannot tell whether it has been merged.']
        : ['The freeze awaits review.'];
    case 'claiming':
      return [`${describePeople(claim?.people ?? [])} has claimed it, which counts once it is merged.`];
    default:
      return [];
  }
}

function aboutAccess(view: LapseView, { out, page }: Standing): Sentence[] {
  const { state, surviving, rosterDiffers, lastChange, deployed, notLiveIn = [], renamedTo } = view;
  const live = deployed.map((it) => `${it.environment} (${it.commit.slice(0, 7)}, ${isoDay(it.at)})`);
  return [
    out.length > 0 && `Out of the roster: ${describeScopes(out)}.`,
    isFrozen(state) && surviving.length > 0 && `These may still write: ${describeScopes(surviving)}.`,
    page && state === 'lapsed' && 'It is not frozen: the roster lacks no scope that a freeze took.',
    // Only in these two states: in others, `rosterDiffers` is also true after a freeze that took just what it proposed.
    rosterDiffers &&
      (state === 'lapsed' || state === 'declined') &&
      'The roster changed otherwise than proposed, and the timeline says how.',
    state === 'claimed' && notLiveIn.length > 0 && 'It has an owner again.',
    live.length > 0 && `The ${lastChange} is live in ${live.join(', ')}.`,
    notLiveIn.length > 0 && `The ${lastChange} is merged. Not yet live in ${notLiveIn.join(', ')}.`,
    renamedTo && `The page is now called ${renamedTo}.`,
  ];
}

export function ownerText({ owner }: Page): string {
  return describePeople(owner.people) || plainText(owner.text);
}
