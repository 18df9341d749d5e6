/** What the watcher knows that no row shows, in plain text. */

import type { WatcherStatus } from '../lifecycle/status.js';
import { firstFew } from './brevity.js';
import type { LapseStatus } from './status-row.js';

const MOST_NAMED = 20;

export function describeLost(pages: string[], total = pages.length): string {
  return `Temporal has lost the ${total > 1 ? 'clocks' : 'clock'} of ${firstFew(pages, MOST_NAMED, total)}. Unless another Temporal serves this register, run \`lapse recover\`.`;
}

export function whyUnwatched(watched: WatcherStatus | undefined): string | undefined {
  if (!watched)
    return 'The watcher is not running, so edits, merges and drift go unnoticed. A worker starts it when it starts.';
  return watched.blocked && `The watcher is blocked. ${watched.blocked}`;
}

/** The drift that none of the `shown` rows carries. */
export function otherDrift(watched: WatcherStatus | undefined, shown: Pick<LapseStatus, 'page'>[]): string[] {
  const { drift = [], driftCount = 0 } = watched ?? {};
  const pages = new Set(shown.map(({ page }) => page));
  return [
    ...drift.filter(({ page }) => !pages.has(page)).map(({ page, text }) => `Drift${page && ` on ${page}`}: ${text}`),
    ...(driftCount > drift.length ? [`More drift than can be shown: ${driftCount} cases in all.`] : []),
  ];
}

/** The open proposals that belong to no lapse. */
export function waitingProposals(watched: WatcherStatus | undefined, page?: string): string[] {
  return (watched?.waiting ?? []).filter((it) => page === undefined || it.page === page).map(({ text }) => text);
}

export function invitationLines(watched: WatcherStatus | undefined, page?: string): string[] {
  const { invitations = [], invitationCount = 0 } = watched ?? {};
  const more = invitationCount - invitations.length;
  return [
    ...invitations.filter((it) => page === undefined || it.page === page).map(({ text }) => text),
    ...(more > 0 ? [`${more} more invitations are open. The status page lists them all.`] : []),
  ];
}

export function watcherWarnings(watched: WatcherStatus | undefined, shown: Pick<LapseStatus, 'page'>[]): string[] {
  const lost = watched?.lostCount ? describeLost(watched.lost, watched.lostCount) : undefined;
  return [lost, whyUnwatched(watched), ...otherDrift(watched, shown), ...waitingProposals(watched)].flatMap(
    (text) => text || [],
  );
}

/** For someone who asks after a page that has no row. */
export function whyNoLapse(page: string, watched: WatcherStatus | undefined): string {
  if (watched?.lost.includes(page)) return describeLost([page]);
  const drift = watched?.drift.filter((it) => it.page === page).map(({ text }) => `Drift: ${text}`) ?? [];
  return [`${page} has no lapse.`, ...drift].join(' ');
}
