import type { OffboardingReport, PageResult, SquadMessage } from '../lifecycle/reports.js';
import { describeMassLapse } from '../wording/review-summary.js';
import type { FileReading } from './leavers-file.js';
import { colors, count, printable } from './terminal.js';

const LABELS: Record<PageResult['result'], string> = {
  started: 'clock started',
  watching: 'watching',
  unchanged: 'unchanged',
  resting: 'resting',
  queued: 'queued',
  withheld: 'withheld',
  exempt: 'exempt',
  'possible-match': 'possible match',
};

function label({ result, state }: PageResult, dryRun: boolean): string {
  if (result === 'started' && state === 'watching') return dryRun ? 'would be watched' : LABELS.watching;
  return result === 'started' && dryRun ? 'a clock would start' : LABELS[result];
}

export function formatOffboarding({ dryRun, withheld, pages }: OffboardingReport, file?: FileReading): string {
  const more = pages.total - pages.items.length;
  return [
    ...(file?.problems.map(({ line, message }) => printable(`${file.path}:${line}: ${message}`)) ?? []),
    file && printable(`${file.path}: ${count(file.leavers, 'leaver')}, ${count(file.skipped, 'other row')}.`),
    ...pages.items.map(
      (each) => `${colors.bold(printable(each.page))}: ${label(each, dryRun)}\n  ${printable(each.message)}`,
    ),
    more > 0 && `… and ${count(more, 'more page')}: see \`lapse status\`.`,
    withheld && describeMassLapse(withheld),
    pages.total === 0 && !withheld && noPage(file),
    dryRun && 'This was a dry run. Nothing was started.',
  ]
    .filter(Boolean)
    .join('\n');
}

function noPage(file: FileReading | undefined): string {
  const hint = ' A page may know them by another of --email, --github and --name, so give all that you have.';
  return `No page names them as its counterpart owner.${file ? '' : hint}`;
}

export function formatSquadMessage({ headline, sections }: SquadMessage): string {
  const blocks = sections.map(({ heading = '', lines, more }) =>
    [colors.bold(heading), ...lines.map(printable), ...(more ? [`… and ${more} more`] : [])].join('\n  '),
  );
  return [colors.bold(headline), ...blocks].join('\n\n');
}
