import { unique } from '../collections.js';
import type { PrincipalScopes } from '../facts.js';
import type { LogEntry } from '../page/change-log.js';
import { pagesListing, type Register, rosterOf } from '../register.js';
import { listsOf, namesOf, type Roster } from '../roster/roster.js';
import { isUnownedByLapse } from './safeguards.js';

export interface ScopeChange extends PrincipalScopes {
  /** The page lists this client. */
  isOwn: boolean;
  /** The other pages that list it. */
  sharers: string[];
}

/** The scopes that went and came between two commits, but for those that another page's new entry accounts for. */
export function scopeChanges(before: Register, now: Register, slug: string): Record<'lost' | 'gained', ScopeChange[]> {
  const listed = [now, before].flatMap(({ pages }) => pages.get(slug)?.listed ?? []).map(({ name }) => name);
  const newEntries = [...now.pages.values()].flatMap((page) => {
    const known = before.pages.get(page.slug)?.log;
    return known && page.slug !== slug ? page.log.filter(({ text }) => !known.some((it) => it.text === text)) : [];
  });
  const changesBetween = (from: Roster, to: Roster, recordedBy: LogEntry['type']): ScopeChange[] =>
    unique(from.clients.map(({ id }) => id)).flatMap((id) => {
      const missing = missingFrom(from, to, id);
      if (missing.length === 0) return [];
      const names = namesOf(from, id);
      const recorded = newEntries
        .flatMap(({ type, scopes }) => (type === recordedBy ? scopes : []))
        .flatMap(({ principal, scopes }) => (names.includes(principal) ? scopes : []));
      const moved = missingFrom(to, from, id);
      const scopes = missing.filter((scope) => !recorded.includes(scope) && !moved.includes(scope));
      const ownName = listed.find((name) => names.includes(name));
      const sharers = pagesListing(now, id).flatMap((it) => (it.slug === slug || isUnownedByLapse(it) ? [] : it.slug));
      return scopes.length > 0 ? [{ principal: ownName ?? id, scopes, isOwn: ownName !== undefined, sharers }] : [];
    });
  return {
    lost: changesBetween(rosterOf(before), rosterOf(now), 'freeze'),
    gained: changesBetween(rosterOf(now), rosterOf(before), 'claim'),
  };
}

/** List by list, since an overlay may be all that a deployment reads. */
function missingFrom(from: Roster, to: Roster, id: string): string[] {
  return unique(
    listsOf(from, id).flatMap((list) => {
      const same = listsOf(to, id, list);
      return (list.scopes ?? []).filter((scope) => same.every(({ scopes }) => scopes && !scopes.includes(scope)));
    }),
  );
}
