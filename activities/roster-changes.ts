import { bytesOf, firstThatFit } from '../config/size.js';
import type { RosterChanges } from '../lifecycle/facts.js';
import { type ScopeChange, scopeChanges } from '../register/plans/scope-changes.js';
import { isRosterReadable } from '../register/register.js';
import type { Snapshot, Snapshots } from '../services/snapshots.js';

const BYTES_EACH_WAY = 4000;

/**
 * The scopes that clients have lost and gained. For the page's own clients, that is since its proposal was opened. For
 * all others it is only since the page's last turn, so that the merge is not blamed for unrelated changes.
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

  return scopeChanges(before, now, slug);
}
