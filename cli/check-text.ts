import { indexBy } from '../register/collections.js';
import type { Finding } from '../register/facts.js';
import { colors, count, printable } from './terminal.js';

/** What stops a page from lapsing comes first. `*` stands for every other code. */
const ORDER = [
  'unmatchable-owner',
  'not-a-page',
  'no-principal',
  'unreadable-principals',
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
  return severity === 'error' ? -1 : ORDER.indexOf(ORDER.includes(code) ? code : '*');
}

/** A remedy that names its own page's setting is the same advice on every page. */
function generalRemedy({ remedy, page }: Finding): string {
  return remedy.replaceAll(`pages.${page}.`, 'pages.PAGE.');
}

function asText(group: Finding[]): string[] {
  const [first] = group;
  if (!first) return [];
  const label = first.severity === 'error' ? colors.red(first.severity) : colors.yellow(first.severity);
  const says = `${label}: ${printable(first.message)} ${colors.dim(`[${first.code}]`)}`;
  const places = group.map(({ file, line }) => `${printable(file)}:${line}`);
  if (group.length === 1) return [`${places[0]}: ${says}`, `  ${printable(first.remedy)}`];
  return [
    `${group.length} places: ${says}`,
    `  ${printable(generalRemedy(first))}`,
    ...places.map((place) => `    ${place}`),
  ];
}

function asGroupedText(findings: Finding[]): string[] {
  const sorted = [...findings].sort((a, b) => rankOf(a) - rankOf(b));
  const groups = indexBy(sorted, (each) => [
    each.severity === 'error' ? each : [each.code, each.message, generalRemedy(each)].join('\n'),
  ]);
  return [...groups.values()].flatMap(asText);
}

function asAnnotation({ severity, code, file, line, message, remedy }: Finding): string {
  const path = file.replace(/[%\r\n:,]/g, encodeURIComponent);
  const text = `${message} ${remedy}`.replace(/[%\r\n]/g, encodeURIComponent);
  return printable(`::${severity} file=${path},line=${line},title=${code}::${text}`);
}

export function formatFindings(findings: Finding[], pages: number, format: 'text' | 'github'): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const summary = `${count(pages, 'page')}: ${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}.`;
  return [...(format === 'github' ? findings.map(asAnnotation) : asGroupedText(findings)), summary].join('\n');
}
