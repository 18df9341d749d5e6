import type { Temporal } from '../client/connection.js';
import { lapsesOf } from '../client/lapses.js';
import { lastReview } from '../client/reviews.js';
import { describeUnattended, hasLiveWorker, START_A_WORKER, unattendedRegisters } from '../client/workers.js';
import { isoMinute } from '../config/dates.js';
import { isEnding } from '../lifecycle/states.js';
import type { WatcherStatus } from '../lifecycle/status.js';
import { describeScopes } from '../register/collections.js';
import { answerGroups, isAskingAbout, markLeavers, reviewHeadline } from '../wording/review-status.js';
import { thoseGone } from '../wording/standing.js';
import type { LapseStatus } from '../wording/status-row.js';
import { summaryOf } from '../wording/status-summary.js';
import { invitationLines, otherDrift, waitingProposals, whyUnwatched } from '../wording/watcher-warnings.js';
import { colors, count, printable } from './terminal.js';

const oneLine = (text: string) => printable(text).replace(/\s+/g, ' ');

export function formatList(rows: LapseStatus[], now: number): string {
  if (rows.length === 0) return 'No lapses.';
  const width = Math.max(...rows.map(({ page }) => page.length));
  const line = (row: LapseStatus) =>
    `${colors.bold(oneLine(row.page).padEnd(width))}  ${row.state.padEnd(9)}  ${oneLine(summaryOf(row, now))}`;
  return rows.map(line).join('\n');
}

export function formatTimeline(status: LapseStatus, now: number): string {
  const { page, state, atStake, timeline, reminders, deadline } = status;
  const at = (instant: string, text: string) => `  ${colors.dim(isoMinute(Date.parse(instant)))}  ${oneLine(text)}`;
  const ahead =
    state === 'counting' && deadline
      ? [...reminders.map((due) => at(due, 'A reminder')), at(deadline, 'The deadline')]
      : [];
  return [
    `${colors.bold(oneLine(page))} is ${state}: ${oneLine(summaryOf(status, now))}`,
    ...(atStake.length > 0 ? [`At stake: ${oneLine(describeScopes(atStake))}`] : []),
    '',
    ...timeline.map(({ at: instant, text, by, url }) =>
      at(instant, [text, by && !text.includes(by) && `(by ${by})`, url].filter(Boolean).join(' ')),
    ),
    ...(ahead.length > 0 ? ['', 'Still to come', ...ahead] : []),
  ].join('\n');
}

/** What is open and belongs to no lapse: the review's questions, invitations, and proposals. */
export async function openMatters(temporal: Temporal, watched?: WatcherStatus, page?: string): Promise<string[]> {
  const review = await lastReview(temporal);
  const lines = review?.lines.filter((line) => page === undefined || line.page === page) ?? [];
  const runs = review?.isOpen && review.open > 0 ? await lapsesOf(temporal).list() : [];
  const gone = new Map(runs.map(({ page, view }) => [page, thoseGone({ view, now: Date.now() })]));
  const shown = markLeavers(lines, (page) => gone.get(page)?.map(({ person }) => person) ?? []);
  const answers = answerGroups(shown).flatMap(({ heading, owners }) => [
    `  ${heading}:`,
    ...owners.map(({ who, pages }) => `    ${oneLine(`${who}: ${pages.join(', ')}`)}`),
  ]);
  return [
    ...(review && isAskingAbout(review, lines) ? [reviewHeadline(review), ...answers] : []),
    ...[...invitationLines(watched, page), ...waitingProposals(watched, page)].map(oneLine),
  ];
}

/** Warnings that the rows may be incomplete or out of date, as when no worker is running. */
export async function warningsFor(
  temporal: Temporal,
  rows: LapseStatus[],
  watched?: WatcherStatus,
  page?: string,
): Promise<string[]> {
  const running = rows.find(({ state, stopped }) => !isEnding(state) && !stopped);
  const [isLive, waiting, unattended] = await Promise.all([
    hasLiveWorker(temporal, running?.workflowId),
    lapsesOf(temporal)
      .waitingNotices()
      .then(({ length }) => length),
    unattendedRegisters(temporal),
  ]);
  const unwatched = whyUnwatched(watched);
  const onPage = watched && { ...watched, drift: watched.drift.filter((it) => it.page === page), driftCount: 0 };
  return [
    ...otherDrift(page === undefined ? watched : onPage, rows),
    ...(isLive
      ? unwatched
        ? [unwatched]
        : []
      : [`No worker is running, so nothing is sent or proposed. Clocks keep their deadlines. ${START_A_WORKER}`]),
    ...(waiting > 0 ? [`${count(waiting, 'notice')} stored, and not yet acted on.`] : []),
    ...(unattended.length > 0 ? [describeUnattended(unattended)] : []),
  ];
}
