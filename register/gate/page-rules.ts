/** What a page must record when it, or one of its clients, changes. */
import { error, placeOf, warning } from '../check/finding.js';
import { except, indexBy, unique } from '../collections.js';
import type { Finding } from '../facts.js';
import { codeSpan } from '../markdown.js';
import { KINDS } from '../page/kind.js';
import { isExempt, type Page } from '../page/page.js';
import { isRosterReadable, pagesListing, principalsOf, rosterOf, scopeClassIn } from '../register.js';
import { listsOf } from '../roster/roster.js';
import { type ClientChange, hasOtherScopes } from './access.js';
import type { Change } from './change.js';
import { accessFactsOf, causeOf, unrecorded } from './client-rules.js';
import { describeScopeChange, entryLine, howToRecord, inCode } from './describe.js';
import type { PageChange } from './pages.js';

/** What has changed in the fields that need a new version, in words for the change log. */
function fieldChanges(change: Change, { page, before }: PageChange): { field: 'kind' | 'principals'; words: string }[] {
  if (!before || page.text === '' || before.text === '') return [];
  const clientsOn = (each: Page) =>
    isRosterReadable(change.after)
      ? unique(
          each.listed.flatMap(({ name }) => {
            const entries = rosterOf(change.after).byId.get(name) ?? rosterOf(change.before).byId.get(name);
            return entries?.[0]?.id ?? [];
          }),
        )
      : [];
  const [had, has] = [clientsOn(before), clientsOn(page)];
  const [added, dropped] = [except(has, had), except(had, has)];
  const isOtherKind = before.kind !== page.kind && KINDS.includes(before.kind) && KINDS.includes(page.kind);
  return [
    ...(isOtherKind ? [{ field: 'kind' as const, words: `is now ${page.kind}, and no longer ${before.kind}` }] : []),
    ...(added.length > 0 ? [{ field: 'principals' as const, words: `now lists ${inCode(added)}` }] : []),
    ...(dropped.length > 0 ? [{ field: 'principals' as const, words: `no longer lists ${inCode(dropped)}` }] : []),
  ];
}

function lacksEntry({ page, before }: PageChange): boolean {
  if (page.text === '' || page.version === 0 || (before && (page.version <= before.version || before.version === 0)))
    return false;
  // Some logs give their entries no version.
  const unnumbered = (each?: Page) => each?.log.filter(({ version }) => version === 0).length ?? 0;
  return !page.log.some(({ version }) => version === page.version) && unnumbered(page) <= unnumbered(before);
}

function checkVersion(change: Change, pageChange: PageChange, clients: ClientChange[], today: string): Finding[] {
  const { page, before, hasNewVersion } = pageChange;
  const fields = fieldChanges(change, pageChange);
  const words =
    [...fields.map((it) => it.words), ...clients.map((it) => describeScopeChange(it, codeSpan))].join('; ') ||
    (before ? 'SAY WHAT CHANGED' : 'created');

  if (lacksEntry(pageChange)) {
    const message = `Version ${page.version} of ${page.slug} has no entry in its change log.`;
    const remedy = `Add to the change log of ${page.path}:\n  ${entryLine(page, page.version, today, words)}`;
    return [error('entry-missing', placeOf(page, 'version', [`v${page.version}`]), message, remedy)];
  }
  if (hasNewVersion) return [];

  const findings: Finding[] = [];
  const remedy = () => howToRecord(pageChange, today, words);
  const [field] = fields;
  if (field) {
    const about = fields.map((it) => it.words);
    const message = `The page ${about.join(', and ')}, but its version has not gone up.`;
    const place = { ...placeOf(page, 'version', about), cause: placeOf(page, field.field) };
    findings.push(error('version-not-bumped', place, message, remedy()));
  }
  // The freeze or restore of a shared client is recorded on one of its pages only.
  const behind = clients.map((client) => unrecorded(change, client)).filter(hasOtherScopes);
  if (behind[0]) {
    const message = `${behind.map((it) => describeScopeChange(it)).join('; ')}, but the page ${page.slug} has no new version.`;
    const place = { ...placeOf(page, 'version', behind.flatMap(accessFactsOf)), cause: causeOf(behind[0]) };
    findings.push(error('page-not-updated', place, message, remedy()));
  }
  return findings;
}

function checkStillLapses({ after }: Change, { page, before }: PageChange): Finding[] {
  if (!before || isExempt(before) || !isExempt(page) || !isRosterReadable(after)) return [];
  const mayWrite = (principal: string) =>
    listsOf(rosterOf(after), principal).some(
      ({ scopes }) => !scopes || scopes.some((scope) => scopeClassIn(after, scope) !== 'read'),
    );
  const writers = principalsOf(after, page).filter(mayWrite);
  if (writers.length === 0) return [];
  const message = `${writers.join(', ')} can write, but ${page.kind} pages never lapse, so the access would outlast its owner.`;
  const remedy = `Keep the kind ${before.eligible ? before.kind : 'Actuation'}, unless these clients are your own service's agents.`;
  return [warning('kind-now-exempt', placeOf(page, 'kind', writers), message, remedy)];
}

export function checkPageChanges(change: Change, today: string): Finding[] {
  const clientsByPage = indexBy(change.clients.filter(hasOtherScopes), ({ principal }) =>
    pagesListing(change.after, principal).map(({ slug }) => slug),
  );
  return [...change.pages].flatMap(([slug, page]) => [
    ...checkVersion(change, page, clientsByPage.get(slug) ?? [], today),
    ...checkStillLapses(change, page),
  ]);
}
