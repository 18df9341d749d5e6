/** What the watcher tells the squad. */
import type { SquadMessage } from '../lifecycle/reports.js';

const MOST_LINES = 15;

function listing(headline: string, lines: string[], heading?: string): SquadMessage[] {
  const section = { heading, lines: lines.slice(0, MOST_LINES), more: Math.max(lines.length - MOST_LINES, 0) };
  return lines.length > 0 ? [{ headline, sections: [section] }] : [];
}

export const drifted = (lines: string[]): SquadMessage[] => listing('The register has drifted', lines);

export const lostClocks = (pages: string[]): SquadMessage[] =>
  listing(
    'Temporal has lost clocks: run lapse recover',
    pages,
    'The ledger holds a clock for these pages, and nothing is running it',
  );

export function burst({ clocks, eligible, since }: { clocks: number; eligible: number; since: number }): SquadMessage {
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

export const strayProposal = (branch: string): string =>
  `The proposal ${branch} is open, and no lapse follows it. It was reopened or left behind: close it, or merge it knowingly.`;

export const damagedLedger = ([first, ...others]: string[]): string =>
  `${first}${others.length > 0 ? ` and ${others.length} more lines` : ''} cannot be read as a fact. A newer lapse wrote it, or it is damaged. Upgrade, or delete that ref: it is then saved again.`;

export const unreadableDeployment = ({ environment, commit }: { environment: string; commit: string }): string =>
  `${environment} reported the commit ${commit}, which cannot be read from the repository.`;
