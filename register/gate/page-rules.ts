/** What a page must record when it, or one of its clients, changes. */
import { error, placeOf } from '../check/finding.js';
import { except, indexBy, unique } from '../collections.js';
import type { Finding } from '../facts.js';
import { codeSpan } from '../markdown.js';
import { KINDS } from '../page/kind.js';
import type { Page } from '../page/page.js';
import { isRosterReadable, rosterOf } from '../register.js';
import { type ClientChange, hasOtherScopes } from './access.js';
import type { Change } from './change.js';
import { describeScopeChange, howToAddEntry, howToRecord, inCode } from './describe.js';
import { unrecorded } from './frozen.js';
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
    const remedy = `In ${page.path}, ${howToAddEntry(page, page.version, today, words)}`;
    return [error('entry-missing', placeOf(page, 'version'), message, remedy)];
  }
  if (hasNewVersion) return [];

  const findings: Finding[] = [];
  const remedy = () => howToRecord(pageChange, today, words);
  const [field] = fields;
  if (field) {
    const message = `The page ${fields.map((it) => it.words).join(', and ')}, but its version has not gone up.`;
    const place = { ...placeOf(page, 'version'), cause: placeOf(page, field.field) };
    findings.push(error('version-not-bumped', place, message, remedy()));
  }
  // The freeze or restore of a shared client is recorded on one of its pages only.
  const behind = clients.map((client) => unrecorded(change, client)).filter(hasOtherScopes);
  if (behind[0]) {
    const message = `${behind.map((it) => describeScopeChange(it)).join('; ')}, but the page ${page.slug} has no new version.`;
    const place = { ...placeOf(page, 'version'), cause: behind[0].place() };
    findings.push(error('page-not-updated', place, message, remedy()));
  }
  return findings;
}

export function checkPageChanges(change: Change, today: string): Finding[] {
  const clientsByPage = indexBy(change.clients.filter(hasOtherScopes), ({ pages }) => pages.map(({ slug }) => slug));
  return [...change.pages].flatMap(([slug, page]) => checkVersion(change, page, clientsByPage.get(slug) ?? [], today));
}
