/** What the owners' answers come to: a pull request, and the review's second and last post. */

import { type Asking, type OwnerAnswer, unanswered } from '../lifecycle/asking.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import type { ReviewEnding } from '../lifecycle/reviews.js';
import { describePerson } from '../register/person.js';
import { OWNER_REPLIES, whatWasAnswered } from './owner-replies.js';
import { codes, toMarkdown } from './prose.js';
import type { Description } from './pull-request.js';

export function describeReviewDates(
  dates: { slug: string; who: string; day: string }[],
  unreadable: string[],
): Description {
  const shown = dates
    .slice(0, 200)
    .map(({ slug, who, day }) => `- ${toMarkdown([{ code: slug }, `: ${who.slice(0, 150)}, on ${day}`])}`);
  const more = dates.length > shown.length ? [`- … and ${dates.length - shown.length} more`] : [];
  return {
    title: 'Record the pages that were confirmed in the review',
    body: [
      'Each page was confirmed by its owner, or reviewed by the squad. Only `Last reviewed` changes.',
      '',
      ...shown,
      ...more,
      ...(unreadable.length > 0
        ? ['', toMarkdown(['Confirmed too, but left out until it can be read: ', ...codes(unreadable.slice(0, 50))])]
        : []),
    ].join('\n'),
  };
}

export function askingOutcome(asking: Asking, proposal: ReviewEnding | undefined): SquadMessage {
  const { asks = [], answers, unsure = [] } = asking;
  const leavers = proposal?.leavers ?? [];
  const silent = unanswered({
    asks,
    answers: [...answers, ...leavers, ...unsure.map(({ page, mayBe = {} }) => ({ page, person: mayBe }))],
  });
  const section = (heading: string, all: string[]) => ({
    heading: `${heading} (${all.length})`,
    lines: all.toSorted().slice(0, 15),
    more: Math.max(all.length - 15, 0),
  });
  const answered = (kind: OwnerAnswer['answer']) =>
    answers
      .filter(({ answer }) => answer === kind)
      .map(
        ({ page, person, nominee, isDeclined }) =>
          `${page}: ${describePerson(person)}${nominee ? `, who invited ${describePerson(nominee)}` : ''}${isDeclined ? '. They declined, so find somebody else' : ''}`,
      );
  const open = (reached: boolean) =>
    silent
      .filter(({ ask }) => ask.sent > 0 === reached)
      .map(
        ({ ask, pages }) =>
          `${pages.join(', ').slice(0, 200)}: ${describePerson(ask.person)}${reached ? '' : `. ${ask.unreachable ?? 'Slack did not take the message.'}`}`,
      );
  const record = proposal?.branch
    ? [OWNER_REPLIES.recorded(proposal), ...(proposal.warning ? [proposal.warning] : [])]
    : [];
  return {
    headline: `The owners have answered the review: ${answered('mine').length} confirmed, ${silent.length} silent`,
    sections: [
      { lines: record },
      section('Confirmed, but unreadable: mend each, and run lapse confirm PAGE --squad', proposal?.unreadable ?? []),
      section('Not theirs, so find each another owner', answered('not-mine')),
      section('Being handed over', answered('hand-over')),
      section(
        'Has left or moved on since being asked',
        leavers.map(({ page, person }) => `${page}: ${describePerson(person)}`),
      ),
      section('Silent, which starts nothing: ask their team', open(true)),
      section('Could not be reached', open(false)),
    ].filter(({ lines }) => lines.length > 0),
    answers: unsure
      .slice(0, 50)
      .map((it) => ({ ...it, text: `${whatWasAnswered(it)} They only may be the owner, so that needs your word.` })),
    details: [section('Confirmed', answered('mine'))],
    inReview: asks.length + answers.length + unsure.length === 0 ? 'reply' : undefined,
  };
}
