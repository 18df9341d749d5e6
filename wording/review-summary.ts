import { isoMinute } from '../config/dates.js';
import type {
  Capped,
  MassLapse,
  OffboardingReport,
  PageNote,
  ReviewReport,
  SquadMessage,
} from '../lifecycle/reports.js';

/** The review's report as a meeting's agenda: what needs doing first, with at most `most` lines under each heading. */
export function reviewSummary(report: ReviewReport, most: number): SquadMessage {
  const section = (heading: string, { total, items }: Capped<PageNote>, limit = most) => {
    const lines = items.slice(0, limit).map(({ page, message }) => `${page}: ${message}`);
    return { heading: `${heading} (${total})`, lines, more: total - lines.length };
  };
  const alerts = [
    ...(report.withheld ? [describeMassLapse(report.withheld)] : []),
    ...(report.directories.length === 0
      ? ['No directory is set up, so nobody could be verified. Set review.people, review.githubOrg or slack.']
      : []),
    ...(report.askingUntil
      ? [`The owners are being asked, and may answer until ${isoMinute(Date.parse(report.askingUntil))}.`]
      : []),
    ...report.failures.map(({ directory, reason }) => `${directory} gave no answer: ${reason}`),
  ];
  const hasLeft = ({ message }: PageNote) => Number(message.includes('HAS LEFT'));
  const exempt = {
    ...report.exempt,
    items: report.exempt.items.toSorted((a, b) => hasLeft(b) - hasLeft(a)),
  };
  const { started, confirmed, dryRun } = report;
  return {
    headline: `Register review${dryRun ? ' (dry run)' : ''}: ${started} ${started === 1 ? 'clock' : 'clocks'} ${dryRun ? 'would start' : 'started'}, ${confirmed.total} of ${report.eligible} eligible pages have an owner who is still here`,
    sections: [
      { heading: 'First', lines: alerts },
      section('Drift', report.drift),
      section('Owners who have left: find each page a new one', report.pages),
      section('Running clocks', report.clocks),
      section('Open proposals: merge or close', report.proposals),
      // Never cut: no departure can ever bring these to light.
      section('Pages with no named owner, which can never lapse: run lapse owners', report.unowned, Infinity),
      section('Owners nobody could verify: ask their team', report.unverified),
      section('Resting lapses: edit the page, or run lapse start', report.resting),
      section('Observation, Dependency and Custody pages, which never freeze', exempt),
      section('Found by lapse check', report.findings),
      section('Owners whose account is active, which does not show that the page is still theirs', confirmed),
    ].filter(({ lines }) => lines.length > 0),
  };
}

export function describeMassLapse({ wouldStart, eligible }: MassLapse): string {
  return `No clock was started: ${wouldStart} of ${eligible} eligible pages would lapse at once. If that is right, run it again with --confirm.`;
}

/** Whatever a notice has left for a person to look at, if anything. */
export function noticeNeedsLook({
  pages,
  withheld,
}: Pick<OffboardingReport, 'pages' | 'withheld'>): SquadMessage | undefined {
  const lines = pages.items
    .filter(
      ({ result, leaver, needsLook }) => (result === 'possible-match' && !leaver) || result === 'resting' || needsLook,
    )
    .map(({ page, message }) => `${page}: ${message}`);
  if (withheld) lines.unshift(describeMassLapse(withheld));
  const matches = pages.items.flatMap(({ page, message, leaver }) => (leaver ? [{ page, text: message, leaver }] : []));
  return lines.length + matches.length > 0
    ? { headline: 'An offboarding notice needs a look', sections: [{ lines }], matches }
    : undefined;
}

export function reviewForAudit(report: ReviewReport): PageNote[] {
  const labelled = (label: string, { items }: Capped<PageNote>) =>
    items.map(({ page, message }) => ({ page, message: `${label}: ${message}` }));
  return [
    { page: '', message: reviewSummary(report, 0).headline },
    ...labelled('Still here', report.confirmed),
    ...labelled('Not verified', report.unverified),
    ...labelled('No named owner', report.unowned),
  ];
}
