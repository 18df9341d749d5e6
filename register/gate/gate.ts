/** `lapse check --base`: the findings that one change brings, and none that were there before it. */
import { isDeepStrictEqual } from 'node:util';
import type { CheckCode } from '../../config/check-rules.js';
import type { Settings } from '../../config/schema.js';
import { type CheckSettings, checkWithNotes } from '../check/check.js';
import { placeOf } from '../check/finding.js';
import { withRules } from '../check/severity.js';
import type { Finding } from '../facts.js';
import { isRosterReadable, pagesListing, principalsOf, type Register } from '../register.js';
import { type ClientChange, hasOtherAccess } from './access.js';
import { checkOperations } from './api-rules.js';
import { type Change, changeBetween } from './change.js';
import { checkClientChanges } from './client-rules.js';
import { notCompared } from './not-compared.js';
import { checkPageChanges } from './page-rules.js';

/** A register, and the settings that stood beside it. */
export interface Version {
  register: Register;
  settings: CheckSettings & Pick<Settings, 'check' | 'roster'>;
  /** False if that commit had no settings file, and a later one was used instead. */
  hadSettings?: boolean;
  /** The roster files that were not there. The register was read without them. */
  missing?: string[];
}

export interface Verdict {
  findings: Finding[];
  /** The clients whose access changes. */
  access: ClientChange[];
}

const INDEX_CODES: CheckCode[] = ['not-in-index', 'index-wrong-kind', 'index-dead-link'];

/**
 * Two findings are the same if these keys are. The keys hold no line, path or wording, since an unrelated edit may
 * change those.
 */
function keysOf({ code, about = [] }: Finding, slug = ''): string[] {
  return (about.length > 0 ? about : ['']).map((subject) => JSON.stringify([code, slug, subject]));
}

/** A change that touches a broken roster or its settings, and leaves it broken, has not been checked and cannot pass. */
function leavesBrokenRosterAlone({ editedFiles }: Change, base: Version, head: Version): boolean {
  const { hadSettings = true, missing = [] } = base;
  const listed = [base, head].flatMap(({ register }) => register.files.rosters.map(({ path }) => path));
  return (
    (missing.length > 0 || !isRosterReadable(base.register)) &&
    hadSettings &&
    isDeepStrictEqual(base.settings.roster, head.settings.roster) &&
    !editedFiles.some((path) => listed.includes(path))
  );
}

/** The findings of plain `check` that are new. */
function introduced(change: Change, base: Version, head: Version, today: string): Finding[] {
  // While the roster was broken, the old findings about it could not be seen. Whoever mends it must not be blamed for
  // them.
  const isMended = !isRosterReadable(base.register) && isRosterReadable(head.register);
  const debts = checkWithNotes(isMended ? change.before : base.register, base.settings, today);
  const known = new Set(debts.flatMap((debt) => keysOf(debt, debt.page)));

  return checkWithNotes(head.register, head.settings, today).flatMap((finding) => {
    if (finding.code === 'unreadable-roster') return leavesBrokenRosterAlone(change, base, head) ? [] : [finding];
    const { page, before } = change.pages.get(finding.page ?? '') ?? {};
    if (keysOf(finding, before?.slug ?? finding.page).every((key) => known.has(key))) return [];
    if (finding.code === 'section-missing' && !before) return [{ ...finding, severity: 'error' }];
    if (!INDEX_CODES.includes(finding.code)) return [finding];
    const hasPageMoved = page && (page.slug !== before?.slug || page.kind !== before.kind);
    return [{ ...finding, severity: 'error', cause: hasPageMoved ? placeOf(page, 'kind') : undefined }];
  });
}

/** The pages on which the change records or reverts a freeze, a claim or a restore, and those that share their clients. */
function pagesInProposal({ pages, after }: Change): Set<string | undefined> {
  const own = [...pages.values()].filter((it) => it.hasNewVersion && it.added.length + it.reverted.length > 0);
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
  const followsFromProposal = ({ severity, page }: Finding) => severity !== 'error' && inProposal.has(page);
  return {
    findings: [
      ...withRules(plain, head.settings, followsFromProposal),
      ...withRules(
        [...own, ...notCompared(change)],
        head.settings,
        (it) => it.severity === 'note' && followsFromProposal(it),
      ),
    ],
    access: change.clients.filter(hasOtherAccess),
  };
}
