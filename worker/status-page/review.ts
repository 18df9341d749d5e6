/** The open review, and the open invitations. */

import { html } from 'hono/html';
import { lastReviewed } from '../../register/page/reviewed.js';
import {
  answerGroups,
  describeAnswerOf,
  describeOpenInvitation,
  isAskingAbout,
  reviewHeadline,
  type ShownLine,
} from '../../wording/review-status.js';
import { type Html, pageLink, section } from './layout.js';
import type { Sources } from './read.js';
import type { Standing } from './standing.js';

/** For all the pages, or for the one that is being shown. */
export function askingSections(answers: ShownLine[], pages: Standing[], { review }: Sources): Html {
  const groups = answerGroups(answers).map(
    ({ heading, owners }) => html`<li>
      <h3>${heading}</h3>
      <ul>${owners.map(({ who, pages }) => html`<li>${who}: ${pages.map((page, index) => html`${index > 0 ? ', ' : ''}${pageLink(page)}`)}</li>`)}</ul>
    </li>`,
  );
  const invitations = pages
    .flatMap(({ invitations }) => invitations)
    .map((it) => html`<li>${pageLink(it.slug)}: ${describeOpenInvitation(it)}</li>`);
  return html`${
    review && isAskingAbout(review, answers)
      ? section('Open review', html`<p>${reviewHeadline(review)}</p><ul class="cards answers">${groups}</ul>`)
      : undefined
  }
    ${invitations.length > 0 ? section('Open invitations', html`<ul>${invitations}</ul>`) : undefined}`;
}

/**
 * The page's Last reviewed date, and its owners' answers. The date changes only when the review's pull request is
 * merged.
 */
export function reviewed({ page, answers }: Standing, { review }: Sources): string {
  const said = answers.map((line) => `${describeAnswerOf(line, Boolean(review?.isOpen))}: ${line.who}`);
  return [(page && lastReviewed(page)) ?? 'No date', ...said].join(' · ');
}
