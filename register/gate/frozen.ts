/** A frozen page's clients gain no write until somebody answers for them. */
import { shellWord } from '../../config/shell.js';
import { error, placeOf, warning } from '../check/finding.js';
import { except } from '../collections.js';
import type { Finding } from '../facts.js';
import { isFreeze, type LogEntry } from '../page/change-log.js';
import { lastOwnersIn } from '../page/log-entry.js';
import { parseOwner, surePeopleOf } from '../page/owner.js';
import { ownerInLapse } from '../page/owner-match.js';
import type { Page } from '../page/page.js';
import { matchPerson } from '../person.js';
import { isProtected, rosterOf, scopeClassIn, scopesOfClass } from '../register.js';
import { scopesOf } from '../roster/roster.js';
import { type ClientChange, hasOtherScopes, type ScopeChange } from './access.js';
import type { Change } from './change.js';
import { describeScopeChange } from './describe.js';
import type { PageChange } from './pages.js';

const givesBack = (entry: LogEntry) => !isFreeze(entry);

function changesTo(change: Change, pages: Page[]): PageChange[] {
  return pages.flatMap(({ slug }) => change.pages.get(slug) ?? []);
}

/** The change to a client, less what a freeze, a claim, a restore or the revert of one accounts for. */
export function unrecorded(change: Change, client: ClientChange): ClientChange {
  const pages = changesTo(change, client.pages).filter(({ hasNewVersion }) => hasNewVersion);
  const scopesIn = (entriesOf: (page: PageChange) => LogEntry[]) =>
    pages
      .flatMap(entriesOf)
      .flatMap((entry) => entry.scopes)
      .flatMap((row) => (client.names.includes(row.principal) ? row.scopes : []));
  const given = scopesIn(({ added, reverted }) => [...added.filter(givesBack), ...reverted.filter(isFreeze)]);
  const taken = scopesIn(({ added, reverted }) => [...added.filter(isFreeze), ...reverted.filter(givesBack)]);
  if (given.length + taken.length === 0) return client;

  // An entry speaks of the roster as a whole. Moving an account to another role may do more to one overlay's view of it.
  const [had, has] = [
    scopesOf(rosterOf(change.before), client.principal),
    scopesOf(rosterOf(change.after), client.principal),
  ];
  const among = (changes: ScopeChange[], scopes: string[]) => changes.filter(({ scope }) => scopes.includes(scope));
  return {
    ...client,
    gained: among(client.gained, except(has, [...had, ...given])),
    lost: among(client.lost, except(had, [...has, ...taken])),
    hasNewUnknown: false,
    hasUnknownChange: false,
  };
}

/** A page is claimed by naming a person beyond doubt, other than the one whose leaving froze it. */
function namesSuccessor({ owner }: Page, freeze: LogEntry): boolean {
  const leavers = parseOwner(lastOwnersIn(freeze)).people;
  const named = surePeopleOf(ownerInLapse(owner, { leavers, teams: [] }));
  return named.some((person) => !leavers.some((leaver) => matchPerson(leaver, person)));
}

function freezeOf(page: Page | undefined): LogEntry | undefined {
  const freeze = page?.eligible ? page.standingFreeze : undefined;
  return page && freeze && !namesSuccessor(page, freeze) ? freeze : undefined;
}

/** The frozen page that lists the client, unless this change claims or restores it. */
function frozenPageOf(change: Change, client: ClientChange): Page | undefined {
  const pages = changesTo(change, client.pages);
  if (pages.some(({ added }) => added.some(givesBack))) return undefined;
  const frozen = pages.flatMap(({ page, before }) => {
    const freeze = freezeOf(before) ?? freezeOf(page);
    return freeze ? [{ page, isClaimed: namesSuccessor(page, freeze) }] : [];
  });
  if (frozen.length > 0) return frozen.some(({ isClaimed }) => isClaimed) ? undefined : frozen[0]?.page;
  // Moving a client off its frozen page is a claim only if its new page names a successor.
  return client.formerPages.find((former) => {
    const freeze = freezeOf(former);
    return freeze && !pages.some(({ page }) => namesSuccessor(page, freeze));
  });
}

function howToAnswer({ slug, path, lines }: Page): string {
  return [
    `Name its new owner at ${path}:${lines.owner}, as \`Name (@handle, email), Team\`. A name that is like the leaver's needs \`lapse claim\`. To give back what the freeze took, run one of:`,
    `  lapse claim ${shellWord(slug)} --owner "Name (@handle, email)"`,
    `  lapse restore ${shellWord(slug)} --reason "…"    # in an incident, with no owner`,
  ].join('\n');
}

/**
 * Finds a client with writes that is moved to a frozen page. The freeze is over, so nothing would ever take those
 * writes.
 */
export function checkJoinsFrozenPage(
  change: Change,
  { principal, pages, formerPages, isNew }: ClientChange,
): Finding[] {
  const [page] = pages;
  if (!page || isNew || formerPages.some(freezeOf) || isProtected(change.after, principal)) return [];
  const isFrozenAlready = changesTo(change, pages).every((it) => freezeOf(it.before) && freezeOf(it.page));
  const writes = isFrozenAlready ? scopesOfClass(change.after, principal, 'write') : [];
  if (writes.length === 0) return [];
  const message = `${principal} holds ${writes.join(', ')}, and is now listed only on the frozen page ${page.slug}, so nobody answers for it.`;
  return [warning('frozen-gains-write', placeOf(page, 'principals'), message, howToAnswer(page))];
}

export function checkNotFrozen(change: Change, client: ClientChange): Finding[] {
  const { after } = change;
  const page = hasOtherScopes(client) && !isProtected(after, client.principal) && frozenPageOf(change, client);
  if (!page) return [];
  const rest = unrecorded(change, client);
  const gained = rest.gained.filter(({ scope }) => scopeClassIn(after, scope) !== 'read');
  if (gained.length === 0 && !rest.hasNewUnknown) return [];

  const isWrite = gained.some(({ scope }) => scopeClassIn(after, scope) === 'write');
  const what = describeScopeChange({ ...rest, gained, lost: [] }) + (isWrite ? '' : ', which may be a write');
  return [
    (isWrite || rest.hasNewUnknown ? error : warning)(
      'frozen-gains-write',
      { ...client.place(), page: page.slug },
      `${what}, but the page ${page.slug} is frozen, and nobody has claimed it.`,
      howToAnswer(page),
    ),
  ];
}
