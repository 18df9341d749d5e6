/** What the watcher tells the squad. */

import { isoDay, isoMinute } from '../config/dates.js';
import { shellWord } from '../config/shell.js';
import type { Burst } from '../lifecycle/burst.js';
import type { Aside } from '../lifecycle/possible-matches.js';
import { capped, type Notice, type PageResult, type SquadMessage } from '../lifecycle/reports.js';
import type { DriftNote } from '../lifecycle/status.js';
import { describeScopes } from '../register/collections.js';
import type { LogEntry } from '../register/page/change-log.js';
import { describePerson } from '../register/person.js';
import { resultOf } from './replies.js';
import { noticeNeedsLook } from './review-summary.js';

const MOST_LINES = 15;

const BURST = '/burst';

/** The messages for whatever is new. `told` lists what the squad has heard already, and is returned updated. */
export function watcherNews(
  { drift, lost, rush, matches }: { drift: DriftNote[]; lost: string[]; rush?: Burst; matches: Aside[] },
  told: string[],
  now: number,
): { messages: SquadMessage[]; told: string[] } {
  const isNew = (line: string) => !told.includes(line);
  const lines = drift.slice(0, 1000).map(({ page, text }) => (page ? `${page}: ${text}` : text));
  const results = matches.map((match) => resultOf(match, now));
  const matchKey = ({ page, leaver }: PageResult) => `${page} ${describePerson(leaver ?? {})}`;
  const toAsk = noticeNeedsLook({ pages: capped(results.filter((it) => isNew(matchKey(it)))) });
  return {
    messages: [
      ...drifted(lines.filter(isNew)),
      ...lostClocks(lost.filter(isNew)),
      ...(rush && isNew(BURST) ? [burst(rush)] : []),
      ...(toAsk ? [toAsk] : []),
    ],
    told: [...lines, ...lost, ...results.map(matchKey), ...(rush ? [BURST] : [])],
  };
}

function listing(headline: string, lines: string[], heading?: string): SquadMessage[] {
  const section = { heading, lines: lines.slice(0, MOST_LINES), more: Math.max(lines.length - MOST_LINES, 0) };
  return lines.length > 0 ? [{ headline, sections: [section] }] : [];
}

const drifted = (lines: string[]): SquadMessage[] => listing('The register has drifted', lines);

const lostClocks = (pages: string[]): SquadMessage[] =>
  listing(
    'Temporal has lost clocks: run lapse recover',
    pages,
    'The ledger holds a clock for these pages, and nothing is running it',
  );

function burst({ clocks, eligible, since }: Burst): SquadMessage {
  const lines = [
    `Separate notices have started ${clocks} clocks on ${eligible} eligible pages within a day. They all run.`,
    `If a feed has gone wrong, this cancels them: lapse cancel --since ${new Date(since).toISOString()} --reason "…" (try it with --dry-run)`,
  ];
  return { headline: 'Many clocks have started at once', sections: [{ lines }] };
}

export function cannotWatch(reason: string): SquadMessage {
  const lines = [
    reason,
    'Clocks keep their deadlines, but merges and edits may be noticed late. It resumes by itself.',
  ];
  return { headline: 'The register cannot be watched', sections: [{ lines }] };
}

export function cannotRefreshReview(reason: string): SquadMessage {
  return {
    headline: "The review's pull request cannot be kept current",
    sections: [{ lines: [reason, 'No clock is affected.'] }],
  };
}

export const strayProposal = (branch: string): string =>
  `The proposal ${branch} is open, and no lapse follows it. It was reopened or left behind: close it, or merge it knowingly.`;

export const damagedLedger = ([first, ...others]: string[]): string =>
  `${first}${others.length > 0 ? ` and ${others.length} more lines` : ''} cannot be read as a fact. A newer lapse wrote it, or it is damaged. Upgrade, or delete that ref: it is then saved again.`;

export const unreadableDeployment = ({ environment, commit }: { environment: string; commit: string }): string =>
  `${environment} reported the commit ${commit}, which cannot be read from the repository, or has no readable roster.`;

export const waitingRestore = (page: string, link: string): string =>
  `A restore of ${page} is open for review: ${link}`;

export function restoreOpened(service: string, page: string, link: string, entry: LogEntry | undefined): SquadMessage {
  const lines = [
    entry?.reason && `Reason: ${entry.reason}`,
    entry?.until && `It restores ${describeScopes(entry.scopes, 'to')}, until ${isoMinute(entry.until)}.`,
    `Merge it, and then deploy the roster: ${link}`,
  ];
  return {
    headline: `${service}: a restore of ${page} is open for review`,
    sections: [{ lines: lines.flatMap((line) => line || []) }],
  };
}

export const waitingReviewDates = (link: string, openedAt: number): string =>
  `The change that sets Last reviewed has been open for review since ${isoDay(openedAt)}: ${link}`;

export function reviewDatesRequest(service: string, link: string, nudges: number): SquadMessage {
  return {
    headline: `${service}: the change that sets Last reviewed is ${nudges > 0 ? 'still waiting for a person to merge or close it' : 'open for review'}`,
    sections: [{ lines: [`It changes no access: ${link}`] }],
    inReview: 'reply',
  };
}

export function removalFromOtherOrg({ person, source }: Notice): SquadMessage {
  const lines = [
    `We learned this from ${source}. That organisation does not own the register's repository, so no clock has started.`,
    `If they have left the company, run \`lapse offboard --github ${shellWord(person.github ?? '')}\`.`,
    'Set review.githubOrg to the organisation that your people are in. Removals from others are then ignored.',
  ];
  return { headline: `${describePerson(person)} may have left`, sections: [{ lines }] };
}
