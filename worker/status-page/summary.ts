import { html } from 'hono/html';
import { isoDay, isoMinute, timeLeft } from '../../config/dates.js';
import { shellWord } from '../../config/shell.js';
import { isEnding, isFrozen } from '../../lifecycle/states.js';
import type { LapseView } from '../../lifecycle/view.js';
import { describeScopes } from '../../register/collections.js';
import { plainText } from '../../register/markdown.js';
import type { Page } from '../../register/page/page.js';
import { describePerson } from '../../register/person.js';
import { describePeople } from '../../wording/sentences.js';
import type { LapseStatus } from '../../wording/status-row.js';
import { badge, clockBar, type Html, prose, pullRequestLink, warning } from './layout.js';
import { awaitsReview, type Standing } from './standing.js';

export function badges({ badges }: Standing): Html {
  return html`${badges.map((name) => html` ${badge(name)}`)}`;
}

/** The body of a page's card, and the top of its own view. */
export function summary(standing: Standing, now: number): Html {
  const { open, row, troubles, restore } = standing;
  const proposal = awaitsReview(standing) ? open?.proposal : undefined;
  const where = proposal && whereIs(proposal);
  const sentences = [
    row && !isEnding(row.state) && whoLeft(standing, now),
    open && nextStep(open, standing.lapse, now),
    open?.blackoutUntil && `A blackout holds the freeze until ${open.blackoutUntil.slice(0, 10)}.`,
    ...aboutAccess(standing),
  ].filter(Boolean);
  return html`${troubles.map(warning)}
    ${sentences.length > 0 ? html`<p>${prose(sentences.join(' '))} ${where}</p>` : undefined}
    ${restore && html`<p>A restore awaits review. ${whereIs(restore)}</p>`}
    ${open && clockBar(open, now)}`;
}

function whereIs({ branch, url }: { branch: string; url?: string | null }): Html {
  return pullRequestLink(url) ?? html`Branch <code>${branch}</code>`;
}

function whoLeft({ lapse }: Standing, now: number): string {
  return [
    ...(lapse?.leavers ?? [])
      .filter(({ isTakenBack }) => !isTakenBack)
      .map(({ person, leftAt, lastDay, isMove }) => {
        const verb = leftAt > now ? `leaves after ${lastDay}` : isMove ? 'has moved on' : 'has left';
        return `${person.name ?? describePerson(person)} ${verb}.`;
      }),
    ...(lapse?.byHand ? [`Started by ${lapse.byHand.by}.`] : []),
  ].join(' ');
}

function nextStep(status: LapseStatus, lapse: LapseView | undefined, now: number): string {
  const left = Date.parse(status.deadline ?? '') - now;
  switch (status.state) {
    case 'watching':
      return whenClockStarts(lapse);
    case 'counting':
      return left > 0 ? `${timeLeft(left).replace(/^l/, 'L')} left on the clock.` : 'The deadline has passed.';
    case 'due':
      return status.doubt || status.blackoutUntil ? 'The deadline has passed.' : 'The freeze is being proposed.';
    case 'proposed':
      return 'The freeze awaits review.';
    case 'claiming':
      return `${status.claimant} has claimed it, which counts once it is merged.`;
    default:
      return `It was ${status.state}, and rests until \`lapse start ${shellWord(status.page)} --reason 'why'\`.`;
  }
}

function whenClockStarts(lapse: LapseView | undefined): string {
  const { staying = [], until = undefined } = lapse?.waitingFor ?? {};
  if (staying.length > 0) return `No clock runs while it is owned by ${describePeople(staying)}.`;
  return until ? `Its clock starts on ${isoDay(until)}.` : 'No clock runs yet.';
}

function aboutAccess({ page, row, lapse, out, badges }: Standing): (string | false | undefined)[] {
  const until = row?.reprieve ? lapse?.reprieve?.until : undefined;
  const live = row?.deployed.map((it) => `${it.environment} (${it.commit.slice(0, 7)}, ${it.at.slice(0, 10)})`) ?? [];
  const wasFrozen = isFrozen(row?.state) || Boolean(page?.standingFreeze);
  return [
    out.length > 0 && `Out of the roster: ${describeScopes(out)}.`,
    out.length > 0 && row?.partial && `The freeze was partial, leaving ${describeScopes(row.surviving)}.`,
    page &&
      wasFrozen &&
      out.length === 0 &&
      !badges.includes('unreadable') &&
      'It is not frozen: the roster lacks no scope that a freeze took.',
    // The flag is also set by a freeze that took just what it proposed.
    row?.rosterDiffers &&
      (row.state === 'lapsed' || row.state === 'declined') &&
      'The roster changed otherwise than proposed, and the timeline says how.',
    until !== undefined && `A restore put its freeze off until ${isoMinute(until)}.`,
    live.length > 0 && `Its last change is live in ${live.join(', ')}.`,
    badges.includes('unassigned') && 'It names no person as its owner, and no clock runs.',
    badges.includes('exempt') && 'Pages of its kind never lapse.',
    Boolean(row?.renamedTo) && `The page is now called ${row?.renamedTo}.`,
  ];
}

export function ownerText({ owner }: Page): string {
  return describePeople(owner.people) || plainText(owner.text);
}
