import { LapseError } from '../../config/errors.js';
import type { Settings } from '../../config/schema.js';
import type { Finding } from '../facts.js';
import type { Page } from '../page/page.js';
import { operationsOf } from '../plans/api-impact.js';
import { type Register, rosterOf } from '../register.js';
import type { Roster } from '../roster/roster.js';
import { FileError } from '../source.js';
import { checkEditable } from './editable.js';
import { error, warning } from './finding.js';
import { checkIndex } from './index-page.js';
import { checkOwner } from './owners.js';
import { checkPrincipals, checkStrays, checkUnlisted } from './principals.js';
import { checkSections } from './sections.js';
import { checkReviewed, staleBefore } from './stale-review.js';

export type CheckSettings = Pick<Settings, 'pages' | 'review'>;

/** Every finding, errors first. A broken roster is one of them. Review dates are judged only if `today` is given. */
export function checkRegister(register: Register, config: CheckSettings, today?: string): Finding[] {
  const pages = [...register.pages.values()];
  const limit = today && staleBefore(config.review.cron, today);
  const findings = pages.flatMap((page) => [
    ...page.problems,
    ...checkOwner(register, page, config),
    ...(limit ? checkReviewed(page, limit) : []),
  ]);
  if (pages.length === 0) {
    const place = { file: register.rules.register.directory || '.', line: 1 };
    findings.push(error('no-pages', place, 'No file here has a Kind field.', 'Correct register.directory.'));
  }
  const api = operationsOf(register);
  if (api instanceof FileError) {
    findings.push(warning('unreadable-openapi', { file: api.file, line: api.line }, api.fault, api.remedy));
  }
  return [...findings, ...checkAgainstRoster(register, pages)].sort(
    (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
  );
}

/** What `lapse check` finds. The review and `doctor` leave out the notes on the index and the template. */
export function checkWithNotes(register: Register, config: CheckSettings, today: string): Finding[] {
  return [...checkRegister(register, config, today), ...checkIndex(register), ...checkSections(register)];
}

function checkAgainstRoster(register: Register, pages: Page[]): Finding[] {
  let roster: Roster;
  try {
    roster = rosterOf(register);
  } catch (thrown) {
    if (!(thrown instanceof LapseError)) throw thrown;
    const { file, line, fault, remedy } =
      thrown instanceof FileError
        ? thrown
        : new FileError(register.rules.roster[0]?.files[0] ?? '', 1, thrown.message, '`lapse init` can find the path.');
    return [error('unreadable-roster', { file, line }, fault, remedy)];
  }
  return [
    ...pages.flatMap((page) => [...checkPrincipals(register, page), ...checkEditable(register, page)]),
    ...checkUnlisted(register, roster),
    ...checkStrays(register),
  ];
}
