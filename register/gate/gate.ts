/** `lapse check --base`: the findings that one change brings, and none that were there before it. */
import type { CheckCode } from '../../config/check-rules.js';
import type { Settings } from '../../config/schema.js';
import { type CheckSettings, checkWithNotes } from '../check/check.js';
import { note, placeOf } from '../check/finding.js';
import { withRules } from '../check/severity.js';
import type { Finding } from '../facts.js';
import { operationsOf } from '../plans/api-impact.js';
import { isRosterReadable, pagesListing, principalsOf, type Register, rosterOf } from '../register.js';
import { FileError } from '../source.js';
import { type ClientChange, hasOtherAccess } from './access.js';
import { checkOperations } from './api-rules.js';
import { type Change, changeBetween, hasSameRosterFiles, isSameFile, withRosterOf } from './change.js';
import { checkClientChanges } from './client-rules.js';
import { checkPageChanges } from './page-rules.js';

/** A register, and the settings that stood beside it. */
export interface Version {
  register: Register;
  settings: CheckSettings & Pick<Settings, 'check'>;
}

export interface Verdict {
  findings: Finding[];
  /** The clients whose access changes. */
  access: ClientChange[];
}

const INDEX_CODES: CheckCode[] = ['not-in-index', 'index-wrong-kind', 'index-dead-link'];

/** A finding is the same as another if these are. They hold no line, path or wording, since those change by themselves. */
export function keysOf({ code, about = [] }: Finding, slug = ''): string[] {
  return (about.length > 0 ? about : ['']).map((subject) => JSON.stringify([code, slug, subject]));
}

/** The findings of plain `check` that are new. */
function introduced(change: Change, base: Version, head: Version, today: string): Finding[] {
  const isMended = !isRosterReadable(base.register) && isRosterReadable(head.register);
  const isRosterEdited = !hasSameRosterFiles(base.register, head.register);
  // A broken roster hid the old debt. And an edit that leaves it broken has not been checked, so it cannot pass.
  const debts = checkWithNotes(
    isMended ? withRosterOf(head.register, base.register) : base.register,
    base.settings,
    today,
  ).filter(({ code }) => code !== 'unreadable-roster' || !isRosterEdited);
  const known = new Set(debts.flatMap((debt) => keysOf(debt, debt.page)));

  return checkWithNotes(head.register, head.settings, today).flatMap((finding) => {
    const { page, before } = change.pages.get(finding.page ?? '') ?? {};
    if (keysOf(finding, before?.slug ?? finding.page).every((key) => known.has(key))) return [];
    if (finding.code === 'section-missing' && !before) return [{ ...finding, severity: 'error' }];
    if (!INDEX_CODES.includes(finding.code)) return [finding];
    const hasPageMoved = page && (page.slug !== before?.slug || page.kind !== before.kind);
    return [{ ...finding, severity: 'error', cause: hasPageMoved ? placeOf(page, 'kind') : undefined }];
  });
}

/** Files that have changed, and in which a change of access would go unseen. */
function notCompared({ register: base }: Version, { register: head }: Version): Finding[] {
  const found = (file: string, why: string) =>
    note(
      'not-compared',
      { file, line: 1 },
      `${why}, so a change of access may be missing here.`,
      'Compare the file by hand.',
    );
  const isEdited = (path: string) =>
    !isSameFile(...[base, head].map(({ files }) => files.rosters.find((it) => it.path === path)));
  const findings: Finding[] = [];
  if (isRosterReadable(head) && !hasSameRosterFiles(base, head)) {
    const edited = head.files.rosters.map(({ path }) => path).filter(isEdited);
    const encrypted = edited.filter((path) => rosterOf(head).encrypted.has(path));
    if (isRosterReadable(base)) findings.push(...encrypted.map((path) => found(path, 'The file is encrypted')));
    else findings.push(...edited.map((path) => found(path, 'The roster could not be read before this change')));
  }
  const { openapi } = head.files;
  if (
    openapi &&
    base.files.openapi &&
    !isSameFile(openapi, base.files.openapi) &&
    operationsOf(base) instanceof FileError
  ) {
    findings.push(found(openapi.path, 'The OpenAPI document could not be read before this change'));
  }
  return findings;
}

/** The pages on which the change records or reverts a freeze, a claim or a restore, and those that share their clients. */
function pagesInProposal({ pages, after }: Change): Set<string | undefined> {
  const own = [...pages.values()].filter((it) => it.hasNewVersion && it.added.length + it.removed.length > 0);
  const clients = isRosterReadable(after) ? own.flatMap(({ page }) => principalsOf(after, page)) : [];
  const sharers = clients.flatMap((principal) => pagesListing(after, principal));
  return new Set([...own.map(({ page }) => page), ...sharers].map(({ slug }) => slug));
}

export function judgeChange(base: Version, head: Version, today: string): Verdict {
  const change = changeBetween(base.register, head.register);
  const own = [...checkPageChanges(change, today), ...checkClientChanges(change), ...checkOperations(change)];
  const pageless = new Set(own.flatMap(({ code, about = [] }) => (code === 'client-without-page' ? about : [])));
  const isSaidAlready = ({ code, about: [subject = ''] = [] }: Finding) =>
    code === 'unlisted-client' && pageless.has(subject.slice(0, subject.lastIndexOf(' ')));
  const plain = introduced(change, base, head, today).filter((finding) => !isSaidAlready(finding));

  // A restore leaves an unowned page with writes, on purpose. Such a warning must not hold it up under --strict.
  const inProposal = pagesInProposal(change);
  const followsFromProposal = ({ severity, page }: Finding) => severity === 'warning' && inProposal.has(page);
  return {
    findings: [
      ...withRules(plain, head.settings, followsFromProposal),
      ...withRules([...own, ...notCompared(base, head)], head.settings, () => false),
    ],
    access: change.clients.filter(hasOtherAccess),
  };
}
