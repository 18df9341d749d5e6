/** What a claim has to answer for. A loss is owed until an entry says what became of it, or the roster holds it again. */

import { indexBy, memoize, unique } from '../collections.js';
import type { PrincipalScopes } from '../facts.js';
import { idSearch } from '../id-search.js';
import { type EntryReference, isFreeze, type LogEntry, type Loss } from '../page/change-log.js';
import type { Page } from '../page/page.js';
import { isRosterReadable, pagesListing, type Register, rosterOf } from '../register.js';
import { listsOf, namesOf } from '../roster/roster.js';
import { givenBackBySharers } from './losses.js';

export interface Owed extends Loss {
  /** Set where another page's freeze took it. */
  from?: EntryReference;
  /** Why only a person can put it back. It follows "because". */
  doubt?: string;
}

interface Taking {
  page: Page;
  freeze: LogEntry;
  loss: Loss;
}

export function owedTo(register: Register, page: Page): Owed[] {
  return unansweredLosses(register, page).missing;
}

/**
 * The scopes that a freeze took and no later entry accounts for. `back` are those that are in the roster again. A
 * claim records them, so that a later claim does not give back what somebody has since removed on purpose.
 */
export function unansweredLosses(register: Register, page: Page): { missing: Owed[]; back: Loss[] } {
  if (!page.log.some(isFreeze)) return { missing: [], back: [] };
  const names = unique(page.listed.flatMap(({ name }) => idsOf(register, name)));
  const borrowed = names.flatMap((name) => takingsByPrincipal(register).get(name) ?? []);
  const takings = [...takingsOf(page), ...borrowed.filter((it) => it.page.path !== page.path)];
  const losses = takings.flatMap((taking) => unanswered(register, page, taking));
  const isBack = ({ principal, place }: Loss, scope: string) =>
    listsOf(rosterOf(register), principal, place).some((list) => list.scopes?.includes(scope));
  return {
    missing: [...narrow(losses, (loss, scope) => !isBack(loss, scope)), ...unexplained(register, page, takings)],
    back: narrow(losses, isBack),
  };
}

const entriesAfter = ({ log }: Page, entry: LogEntry) => log.slice(log.indexOf(entry) + 1);

function takingsOf(page: Page): Taking[] {
  return page.log.flatMap((freeze) => freeze.losses.map((loss) => ({ page, freeze, loss })));
}

const takingsByPrincipal = memoize(({ files }: Register) =>
  indexBy(files.pages.flatMap(takingsOf), ({ loss }) => [loss.principal]),
);

/** A claim with nothing to restore must work even when the roster is broken. */
function idsOf(register: Register, principal: string): string[] {
  return isRosterReadable(register) ? namesOf(rosterOf(register), principal) : [principal];
}

function holds(rows: PrincipalScopes[], ids: string[], scope: string): boolean {
  return rows.some(({ principal, scopes }) => ids.includes(principal) && scopes.includes(scope));
}

function narrow<Row extends PrincipalScopes>(rows: Row[], keep: (row: Row, scope: string) => boolean): Row[] {
  return rows
    .map((row) => ({ ...row, scopes: row.scopes.filter((scope) => keep(row, scope)) }))
    .filter(({ scopes }) => scopes.length > 0);
}

function answersIn(entries: LogEntry[]): PrincipalScopes[] {
  return entries.flatMap(({ type, scopes, settled }) =>
    type === 'claim' || type === 'restore' ? [...scopes, ...settled] : [],
  );
}

function unanswered(register: Register, claimed: Page, taking: Taking): Owed[] {
  const { page, freeze, loss } = taking;
  const ids = idsOf(register, loss.principal);
  const isOwn = page.path === claimed.path;
  const sinceFrozen = isOwn ? [] : claimed.log.slice(claimed.log.findLastIndex(isFreeze) + 1);
  const answers = answersIn([...entriesAfter(page, freeze), ...sinceFrozen.filter(({ date }) => date >= freeze.date)]);
  const open = loss.scopes.filter((scope) => !holds(answers, ids, scope));
  if (open.length === 0) return [];

  const givenBack = givenBackBySharers(register, page, freeze, loss.principal);
  const from = isOwn ? undefined : { page: page.slug, version: freeze.version };
  const later = laterEntries(register, taking);
  const byDoubt = indexBy(
    open.filter((scope) => !givenBack.includes(scope)),
    (scope) => {
      const found = later.find(({ entry }) => namesScope(entry, ids, scope));
      const stamp = found?.entry.version ? ` (v${found.entry.version})` : '';
      return [found && `a later entry on ${found.slug}${stamp} names that, so a person must decide`];
    },
  );
  return [...byDoubt].map(([doubt, scopes]) => ({ ...loss, scopes, from, doubt }));
}

/** Only dates order the entries of two pages, so a person's entry of the same day, or of none, may be later. */
function laterEntries(register: Register, { page, freeze, loss }: Taking): { slug: string; entry: LogEntry }[] {
  const mayBeLater = (entry: LogEntry) =>
    entry.date > freeze.date || (rowsOf(entry).length === 0 && (!entry.date || entry.date === freeze.date));
  const sharers = pagesListing(register, loss.principal).filter(({ path }) => path !== page.path);
  return [
    ...entriesAfter(page, freeze).map((entry) => ({ slug: page.slug, entry })),
    ...sharers.flatMap(({ slug, log }) => log.filter(mayBeLater).map((entry) => ({ slug, entry }))),
  ];
}

const rowsOf = ({ scopes, surviving, settled }: LogEntry) => [...scopes, ...surviving, ...settled];
const searchIn = memoize(({ text }: LogEntry) => idSearch([text], (it) => it));

function namesScope(entry: LogEntry, ids: string[], scope: string): boolean {
  // An entry does not count if it is a freeze that took the scope again, or if it lists the scope only for another
  // client.
  if (holds(entry.losses, ids, scope)) return false;
  const rows = rowsOf(entry).filter(({ scopes }) => scopes.includes(scope));
  return rows.length > 0 ? holds(rows, ids, scope) : searchIn(entry)(scope).length > 0;
}

/**
 * Scopes that this page's freeze left, and that have since gone with no change-log entry. Another page's freeze may
 * have taken them, and that page may have been deleted.
 */
function unexplained(register: Register, page: Page, takings: Taking[]): Owed[] {
  if (!isRosterReadable(register)) return [];
  const doubt = 'it went after this page was frozen, and no change log says why, or from which list';
  return page.log.flatMap((freeze) => {
    const taken = takings.filter((it) => it.freeze.date >= freeze.date).map(({ loss }) => loss);
    const explained = [...taken, ...answersIn(entriesAfter(page, freeze))];
    const gone = narrow(
      freeze.surviving,
      ({ principal }, scope) =>
        !holds(explained, idsOf(register, principal), scope) &&
        listsOf(rosterOf(register), principal).every(({ scopes }) => scopes && !scopes.includes(scope)),
    );
    return gone.map((row) => ({ ...row, doubt }));
  });
}
