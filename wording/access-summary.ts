/** The gate's summary on a GitHub Actions run: who gains or loses what, and what is left to mend. */
import { firstThatFit } from '../config/size.js';
import type { Finding } from '../register/facts.js';
import { type ClientChange, pagesToTell, type ScopeChange } from '../register/gate/access.js';
import { ownerShownOn, whereItChanges } from '../register/gate/describe.js';
import type { Verdict } from '../register/gate/gate.js';
import { operationName, type Secured } from '../register/plans/api-impact.js';
import { type Line, toMarkdown } from './prose.js';

/** GitHub drops the whole of a summary that passes 1 MiB. */
const MOST_BYTES_OF_A_LIST = 450_000;

// A bar ends a cell even inside a code span.
const cell = (lines: Line[]) => lines.map((line) => toMarkdown(line).replace(/(?<!\\)\|/g, '\\|')).join('<br>');

function changes(scopes: ScopeChange[], operations: Secured[]): Line[] {
  return [
    ...scopes.map((each): Line => [{ code: each.scope }, whereItChanges(each)]),
    ...operations.map((each): Line => [operationName(each)]),
  ];
}

function rowOf(client: ClientChange): string {
  const { principal, isNew, isRemoved, gained, lost, operations, hasUnknownChange } = client;
  const pages = pagesToTell(client);
  const state = isNew ? ' (new)' : isRemoved ? ' (removed)' : '';
  const cells: Line[][] = [
    [[{ code: principal }, state]],
    [...changes(gained, operations.gained), ...(hasUnknownChange ? [['Unknown: its scopes cannot be read']] : [])],
    changes(lost, operations.lost),
    pages.length > 0 ? pages.map(({ slug }) => [slug]) : [['No page']],
    pages.map((page) => [ownerShownOn(page)]),
  ];
  return `| ${cells.map(cell).join(' | ')} |`;
}

function itemOf({ severity, code, file, line, message, remedy }: Finding): string {
  const says = toMarkdown([{ strong: severity }, ' ', { code: `${file}:${line}` }, ` ${message} (${code})`]);
  // Indented, the remedy is a code block, from which the text to write can be copied.
  return [`- ${says}`, '', ...remedy.split('\n').map((part) => `      ${part}`), ''].join('\n');
}

function fitted(lines: string[]): string[] {
  const shown = firstThatFit(lines, MOST_BYTES_OF_A_LIST);
  return shown.length < lines.length
    ? [...shown, '', `${lines.length - shown.length} more are in the step's log.`]
    : shown;
}

/** GitHub shows only ten annotations of each severity, so every finding stands here too. */
export function accessSummary({ access, findings }: Verdict): string {
  const others = findings.filter(({ code }) => code !== 'access-changed');
  const table = ['| Client | Gains | Loses | Page | Owner |', '| - | - | - | - | - |', ...fitted(access.map(rowOf))];
  const isUnsure = findings.some(({ code }) =>
    ['not-compared', 'unreadable-roster', 'unreadable-openapi'].includes(code),
  );
  const nothing = isUnsure ? 'Some files could not be compared. See below.' : "This change alters no client's access.";
  return [
    '### Who gains or loses access',
    '',
    ...(access.length > 0 ? table : [nothing]),
    '',
    ...(others.length > 0 ? ['### Findings', '', ...fitted(others.map(itemOf)), ''] : []),
  ].join('\n');
}
