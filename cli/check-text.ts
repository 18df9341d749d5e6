import type { CheckCode } from '../config/check-rules.js';
import { indexBy } from '../register/collections.js';
import type { Finding } from '../register/facts.js';
import { oneLine } from '../register/markdown.js';
import { colors, count, printable } from './terminal.js';

/** The order of warnings. Those that can keep a page from lapsing come first. `*` stands for every other code. */
const ORDER: (CheckCode | '*')[] = [
  'unmatchable-owner',
  'not-a-page',
  'no-principal',
  'unlisted-overlay',
  'cannot-edit',
  'unenforced-grant',
  'not-in-roster',
  'shared-principal',
  'unclassified-scope',
  '*',
  'nobody-reachable',
  'stale-review',
];

function rankOf({ severity, code }: Finding): number {
  return { error: -1, warning: ORDER.indexOf(ORDER.includes(code) ? code : '*'), note: ORDER.length }[severity];
}

/** Turns `pages.dispatch.channel` into `pages.PAGE.channel`, so that the same advice for many pages is shown once. */
function generalRemedy({ remedy, page }: Finding): string {
  return remedy.replaceAll(`pages.${page}.`, 'pages.PAGE.');
}

function asText(group: Finding[]): string[] {
  const [first] = group;
  if (!first) return [];
  const paint = { error: colors.red, warning: colors.yellow, note: colors.cyan }[first.severity];
  const says = `${paint(first.severity)}: ${printable(first.message).replaceAll('\n', '\n    ')} ${colors.dim(`[${first.code}]`)}`;
  const places = group.map(({ file, line }) => `${oneLine(file)}:${line}`);
  const indented = (remedy: string) => printable(remedy).replace(/^/gm, '  ');
  if (group.length === 1) return [`${places[0]}: ${says}`, indented(first.remedy)];
  return [`${group.length} places: ${says}`, indented(generalRemedy(first)), ...places.map((place) => `    ${place}`)];
}

function asGroupedText(findings: Finding[]): string[] {
  const sorted = [...findings].sort((a, b) => rankOf(a) - rankOf(b));
  const groups = indexBy(sorted, (each) => [
    each.severity === 'error' ? each : [each.code, each.message, generalRemedy(each)].join('\n'),
  ]);
  return [...groups.values()].flatMap(asText);
}

/**
 * Points at the changed line that caused the finding, if there is one, since a pull request shows only changed files.
 */
function asAnnotation(finding: Finding): string {
  const { severity, code, message, remedy } = finding;
  const { file, line } = finding.cause ?? finding;
  const path = file.replace(/[%\r\n:,]/g, encodeURIComponent);
  const text = `${message} ${remedy}`.replace(/[%\r\n]/g, encodeURIComponent);
  return printable(`::${severity === 'note' ? 'notice' : severity} file=${path},line=${line},title=${code}::${text}`);
}

export function formatFindings(findings: Finding[], subject: string, format: 'text' | 'github'): string {
  const counts = (['error', 'warning', 'note'] as const).flatMap((severity) => {
    const { length } = findings.filter((each) => each.severity === severity);
    return length > 0 || severity !== 'note' ? [count(length, severity)] : [];
  });
  const lines = format === 'github' ? findings.map(asAnnotation) : asGroupedText(findings);
  return [...lines, `${subject}: ${counts.join(', ')}.`].join('\n');
}

export function publicFields({ about, cause, ...fields }: Finding): Omit<Finding, 'about' | 'cause'> {
  return fields;
}
