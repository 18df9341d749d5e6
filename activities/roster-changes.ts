import { bytesOf, firstThatFit } from '../config/size.js';
import type { RosterChanges } from '../lifecycle/facts.js';
import { unique } from '../register/collections.js';
import type { LogEntry } from '../register/page/change-log.js';
import { isUnownedByLapse } from '../register/plans/safeguards.js';
import { isRosterReadable, pagesListing, rosterOf } from '../register/register.js';
import { listsOf, namesOf, type Roster } from '../register/roster/roster.js';
import type { Snapshot, Snapshots } from '../services/snapshots.js';

const BYTES_EACH_WAY = 4000;

/**
 * What the page's own clients have lost and gained since its proposal was opened, and all others since its last turn,
 * so that only what came with the merge is laid at its door.
 */
export async function rosterChanges(
  snapshots: Snapshots,
  since: { opened: string; last?: string },
  now: Snapshot,
  slug: string,
): Promise<RosterChanges> {
  const [own, others] = [
    await changesSince(snapshots, since.opened, now, slug),
    await changesSince(snapshots, since.last ?? since.opened, now, slug),
  ];
  const all = (way: 'lost' | 'gained') => [
    ...own[way].filter(({ isOwn }) => isOwn),
    ...others[way].filter(({ isOwn }) => !isOwn),
  ];
  const cut = (rows: ScopeChange[]) =>
    firstThatFit(
      rows.map((row) => ({ ...row, scopes: firstThatFit(row.scopes, 2000), sharers: row.sharers.slice(0, 10) })),
      BYTES_EACH_WAY,
    );
  const [lost, gained] = [cut(all('lost')), cut(all('gained'))];
  const isCut = bytesOf([lost, gained]) < bytesOf([all('lost'), all('gained')]);
  return { lost, gained, incomplete: own.incomplete || others.incomplete || isCut || undefined };
}

type ScopeChange = RosterChanges['lost'][number];

/** The scopes that went and came since a commit, but for those that another page's new entry accounts for. */
async function changesSince(
  snapshots: Snapshots,
  since: string,
  { commit, register: now }: Snapshot,
  slug: string,
): Promise<RosterChanges> {
  if (since === commit) return { lost: [], gained: [] };
  // A force push may have taken that commit away. The report then says so, and holds nothing up.
  const before = (await snapshots.at(since).catch(() => undefined))?.register;
  if (!before || !isRosterReadable(before) || !isRosterReadable(now)) return { lost: [], gained: [], incomplete: true };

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
