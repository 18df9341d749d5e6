/** The rules about a client's access: it needs a page, a frozen one gains no write, and every change is shown. */
import { posix } from 'node:path';
import { shellWord } from '../../config/shell.js';
import { error, note, type Place, warning } from '../check/finding.js';
import type { Finding } from '../facts.js';
import { type LogEntry, nameOf } from '../page/change-log.js';
import { surePeopleOf } from '../page/owner.js';
import type { Page } from '../page/page.js';
import { isProtected, isRosterReadable, pagesListing, scopeClassIn } from '../register.js';
import { type ClientChange, hasOtherAccess, hasOtherScopes, type ScopeChange } from './access.js';
import type { Change } from './change.js';
import { describeOperations, describePages, describeScopeChange, inCode } from './describe.js';
import type { PageChange } from './pages.js';

const isFreeze = ({ type }: LogEntry) => type === 'freeze';
const givesBack = (entry: LogEntry) => !isFreeze(entry);

function pagesOf({ pages, after }: Change, { principal }: ClientChange): PageChange[] {
  return pagesListing(after, principal).flatMap(({ slug }) => pages.get(slug) ?? []);
}

/** The change to a client, less what a freeze, a claim, a restore or the revert of one accounts for. */
export function unrecorded(change: Change, client: ClientChange): ClientChange {
  const pages = pagesOf(change, client).filter(({ hasNewVersion }) => hasNewVersion);
  const names = [...client.before, ...client.after].flatMap(({ id, otherIds }) => [id, ...otherIds]);
  const less = (scopes: ScopeChange[], entriesOf: (page: PageChange) => LogEntry[]) => {
    const rows = pages.flatMap(entriesOf).flatMap((entry) => entry.scopes);
    return scopes.filter(
      ({ scope }) => !rows.some((row) => names.includes(row.principal) && row.scopes.includes(scope)),
    );
  };
  return {
    ...client,
    gained: less(client.gained, ({ added, removed }) => [...added.filter(givesBack), ...removed.filter(isFreeze)]),
    lost: less(client.lost, ({ added, removed }) => [...added.filter(isFreeze), ...removed.filter(givesBack)]),
  };
}

/** A finding's `about`, for one that a change of scopes has caused. */
export function accessFactsOf({ principal, gained, lost, hasUnknownChange }: ClientChange): string[] {
  return [
    ...gained.map(({ scope }) => `${principal} gains ${scope}`),
    ...lost.map(({ scope }) => `${principal} loses ${scope}`),
    ...(hasUnknownChange ? [`${principal} changes`] : []),
  ];
}

export function causeOf({ changedEntry, after, before }: ClientChange): Pick<Place, 'file' | 'line'> {
  const entry = changedEntry ?? after[0] ?? before[0];
  return { file: entry?.file ?? '', line: entry?.line() ?? 1 };
}

function checkHasPage({ base, after }: Change, client: ClientChange): Finding[] {
  const { principal, pages } = client;
  if (client.after.length === 0 || pagesListing(after, principal).length > 0) return [];
  const [former] = pages;
  const wasProtected = isRosterReadable(base) && isProtected(base, principal);
  const isOldDebt = client.before.length > 0 && !former && !wasProtected;
  if (isOldDebt || isProtected(after, principal)) return [];
  const { directory } = after.rules.register;
  const start = after.files.template ? `copy ${after.files.template.path} to` : 'write';
  const newPage = `${start} ${posix.join(directory, `${principal.replace(/[^\w-]+/g, '-')}.mdx`)}`;
  const message =
    client.before.length > 0
      ? `No page lists ${principal} any more, yet it is still in the roster.`
      : `${principal} is new, and no page lists it.`;
  const remedy = `Add ${inCode([principal])} to the Principal field of its page, or ${newPage}. If it is no longer used, remove it from the roster.`;
  const stillThere = former && after.pages.get(former.slug);
  const cause = stillThere && { file: stillThere.path, line: stillThere.lines.principals };
  return [error('client-without-page', { ...causeOf(client), about: [principal], cause }, message, remedy)];
}

/** A page is claimed by naming a person beyond doubt, other than the one whose leaving froze it. */
function namesSuccessor({ owner }: Page, { text }: LogEntry): boolean {
  const isLeaver = (name: string) => [`by ${name}.`, `by ${name} and `, `and ${name}.`].some((it) => text.includes(it));
  return surePeopleOf(owner).some((person) => !isLeaver(nameOf(person)));
}

function freezeOf(page: Page | undefined): LogEntry | undefined {
  const freeze = page?.eligible ? page.standingFreeze : undefined;
  return page && freeze && !namesSuccessor(page, freeze) ? freeze : undefined;
}

/** The frozen page that lists the client, unless this change claims or restores it. */
function frozenPageOf(change: Change, client: ClientChange): Page | undefined {
  const pages = pagesOf(change, client);
  if (pages.some(({ added }) => added.some(givesBack))) return undefined;
  const frozen = pages.flatMap(({ page, before }) => {
    const freeze = freezeOf(before) ?? freezeOf(page);
    return freeze ? [{ page, isClaimed: namesSuccessor(page, freeze) }] : [];
  });
  if (frozen.length > 0) return frozen.some(({ isClaimed }) => isClaimed) ? undefined : frozen[0]?.page;
  // Moving a client off its frozen page is a claim only if its new page names somebody.
  const isOwned = pages.some(({ page }) => surePeopleOf(page.owner).length > 0);
  return isOwned ? undefined : pagesListing(change.before, client.principal).find(freezeOf);
}

function checkNotFrozen(change: Change, client: ClientChange): Finding[] {
  const { after } = change;
  const page = hasOtherScopes(client) && !isProtected(after, client.principal) && frozenPageOf(change, client);
  if (!page) return [];
  const gained = unrecorded(change, client).gained.filter(({ scope }) => scopeClassIn(after, scope) !== 'read');
  if (gained.length === 0 && !client.hasUnknownChange) return [];

  const gain = { ...client, gained, lost: [] };
  const isWrite = gained.some(({ scope }) => scopeClassIn(after, scope) === 'write');
  const slug = shellWord(page.slug);
  return [
    (isWrite ? error : warning)(
      'frozen-gains-write',
      { ...causeOf(client), page: page.slug, about: accessFactsOf(gain) },
      `${describeScopeChange(gain)}${isWrite ? '' : ', which may be a write'}, but the page ${page.slug} is frozen, and nobody has claimed it.`,
      [
        `Name its new owner at ${page.path}:${page.lines.owner}, as \`Name (@handle, email), Team\`. Or let lapse propose what it lost:`,
        `  lapse claim ${slug} --owner "Name (@handle, email)"`,
        `  lapse restore ${slug} --reason "…"    # in an incident, with no owner`,
      ].join('\n'),
    ),
  ];
}

function showAccess({ after }: Change, client: ClientChange): Finding[] {
  if (!hasOtherAccess(client)) return [];
  const { gained, lost } = client.operations;
  const message = [
    `${describeScopeChange(client)} (${describePages(client.pages)}).`,
    ...(gained.length > 0 ? [`It can now call ${describeOperations(gained)}.`] : []),
    ...(lost.length > 0 ? [`It can no longer call ${describeOperations(lost)}.`] : []),
  ].join(' ');
  const { openapi } = after.rules.scopes;
  const isApiAlone = openapi && !hasOtherScopes(client) && gained.length + lost.length > 0;
  const place = { ...(isApiAlone ? { file: openapi, line: 1 } : causeOf(client)), page: client.pages[0]?.slug };
  return [note('access-changed', { ...place, about: accessFactsOf(client) }, message, 'Make sure that this is meant.')];
}

export function checkClientChanges(change: Change): Finding[] {
  return [checkHasPage, checkNotFrozen, showAccess].flatMap((rule) =>
    change.clients.flatMap((client) => rule(change, client)),
  );
}
