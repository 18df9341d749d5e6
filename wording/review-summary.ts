import { isoMinute } from '../config/dates.js';
import {
  type Capped,
  capped,
  type MassLapse,
  type OffboardingReport,
  type PageNote,
  type ReviewReport,
  type SquadMessage,
} from '../lifecycle/reports.js';
import { firstFew, wordCount } from './brevity.js';
import { bulletinMessage } from './bulletins.js';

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
  const exempt = {
    ...report.exempt,
    items: report.exempt.items.toSorted((a, b) => Number(b.hasLeaver) - Number(a.hasLeaver)),
  };
  const { started, confirmed, dryRun } = report;
  return {
    headline: `Register review${dryRun ? ' (dry run)' : ''}: ${started} ${started === 1 ? 'clock' : 'clocks'} ${dryRun ? 'would start' : 'started'}, ${confirmed.total} of ${report.eligible} eligible pages have an owner who is still here`,
    sections: [
      { heading: 'First', lines: alerts },
      section('Drift', report.drift),
      section('Owners who have left: find each page a new one', report.pages),
      section('Running clocks, and pages that are only watched', report.clocks),
      section('Open proposals: merge or close', report.proposals),
      // List them all. No notice can match a page with no named owner, so only the review brings these to light.
      section('Pages with no named owner, which can never lapse: run lapse owners', report.unowned, Infinity),
      section('Owners nobody could verify: ask their team', report.unverified),
      section('Resting lapses: edit the page, or run lapse start', report.resting),
      section('Observation, Dependency and Custody pages, which never freeze', exempt),
      section('Found by lapse check', report.findings),
      section('Owners whose account is active, which does not show that the page is still theirs', confirmed),
    ].filter(({ lines }) => lines.length > 0),
  };
}

const MOST_WORDS = 150;

/** The review's one post in the squad's channel: what needs a person, with the whole agenda in its thread. */
export function reviewPost(report: ReviewReport): SquadMessage {
  const { headline, sections: details } = reviewSummary(report, 15);
  const { withheld, failures, directories, askingUntil } = report;
  const pagesIn = ({ total, items }: Capped<PageNote>) => ({ total, pages: items.map(({ page }) => page) });
  const those = <Note extends PageNote>(list: Capped<Note>, isMeant: (note: Note) => boolean) =>
    pagesIn(capped(list.items.filter(isMeant)));
  const tasks = Object.entries({
    'Look into drift': pagesIn(report.drift),
    'Find a new owner': pagesIn(withoutRepeats(report.pages, report.clocks)),
    'Merge or close': pagesIn(report.proposals),
    'Get a person named': pagesIn(report.unowned),
    'Check that the owner is still here': those(
      report.unverified,
      ({ page }) => !report.unowned.items.some((it) => it.page === page),
    ),
    'Settle a resting lapse': pagesIn(report.resting),
    'Replace a leaver, though nothing will freeze': those(report.exempt, ({ hasLeaver }) => hasLeaver),
    'Mend what cannot be read': those(report.findings, ({ severity }) => severity === 'error'),
  }).filter(([, { total }]) => total > 0);
  const alerts = [
    withheld && 'No clock was started, since too many would. If that is right, run lapse review --confirm.',
    directories.length === 0 && 'No directory is set up, so nobody could be verified.',
    failures.length > 0 && `No answer from ${failures.map(({ directory }) => directory).join(' or ')}.`,
  ].flatMap((line) => line || []);
  const asking = askingUntil ? [`The owners are being asked, until ${isoMinute(Date.parse(askingUntil))}.`] : [];

  const naming = (most: number): SquadMessage => {
    const lines = tasks.map(([task, { total, pages }]) => `${task}: ${firstFew(pages, most, total)}`);
    const todo = alerts.length + lines.length > 0 ? [...alerts, ...lines] : ['Nothing needs a person.'];
    return { headline, sections: [{ lines: [...todo, ...asking] }], details, inReview: 'report' };
  };
  const fits = (post: SquadMessage) => wordCount(bulletinMessage(post)) <= MOST_WORDS;
  return [5, 4, 3, 2, 1].map(naming).find(fits) ?? naming(0);
}

function withoutRepeats(...lists: Capped<PageNote>[]): Capped<PageNote> {
  return capped([...new Map(lists.flatMap(({ items }) => items).map((note) => [note.page, note])).values()]);
}

export function describeMassLapse({ wouldStart, eligible }: MassLapse): string {
  return `No clock was started: ${wouldStart} of ${eligible} eligible pages would lapse at once. If that is right, run it again with --confirm.`;
}

/** Whatever a notice has left for a person to look at, if anything. */
export function noticeNeedsLook({
  pages,
  withheld,
}: Pick<OffboardingReport, 'pages' | 'withheld'>): SquadMessage | undefined {
  const notes = pages.items.filter(
    ({ result, leaver, needsLook }) => (result === 'possible-match' && !leaver) || result === 'resting' || needsLook,
  );
  const lines = [
    ...(withheld ? [describeMassLapse(withheld)] : []),
    ...notes.map(({ page, message }) => `${page}: ${message}`),
  ];
  const matches = pages.items.flatMap(({ page, message, leaver }) => (leaver ? [{ page, text: message, leaver }] : []));
  if (lines.length + matches.length === 0) return undefined;
  const isOnlyExempt = notes.filter(({ result }) => result === 'exempt').length === lines.length + matches.length;
  const headline = isOnlyExempt
    ? 'A page that never freezes is losing its owner'
    : 'An offboarding notice needs a look';
  return { headline, sections: [{ lines }], matches };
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
