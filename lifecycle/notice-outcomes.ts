/** What became of each notice, so that anybody can show that every leaver was handled. */

import { indexBy, unique } from '../register/collections.js';
import { isRepeatOn } from './departures.js';
import { eventsOf } from './events.js';
import { after, type Fact, newest, only } from './facts.js';
import { wasReplaced } from './identity.js';
import type { Ledger } from './ledger.js';
import { situationOf } from './situation.js';
import { takenBackBy } from './taken-back.js';

export type NoticeResult =
  'clock' | 'watching' | 'claimant' | 'repeat' | 'possible-match' | 'exempt' | 'no-page' | 'cancelled' | 'waiting';

export interface NoticeOutcome {
  /** The page's key. Missing if the notice concerns none. */
  key?: string;
  result: NoticeResult;
  /** The fact with which the page recorded the notice. */
  left?: Fact<'left'>;
  /** The clock that it started. Missing if one was running already. */
  clock?: Fact<'clock'>;
  takenBack?: Fact<'cancel' | 'undo'>;
}

/**
 * One outcome for each page that the notice concerns. `mayNameNow` has the keys of the pages that have become possible
 * matches since it came.
 */
export function outcomesOf(ledger: Ledger, notice: Fact<'notice'>, mayNameNow: string[] = []): NoticeOutcome[] {
  const lefts = indexBy(ledger.binding(notice.id), ({ page }) => [page]);
  const asked = [...(notice.askedAbout ?? []), ...mayNameNow];
  const named = notice.namedOn.filter((key) => notice.pages?.includes(key) ?? true);
  const keys = unique([...(notice.pages ?? named), ...lefts.keys(), ...asked]).filter(
    (key) => !wasReplaced(ledger, key),
  );

  function outcomeOn(key?: string): Omit<NoticeOutcome, 'key'> {
    const [left] = lefts.get(key ?? '') ?? [];
    if (left) {
      // A cancel on another page does not stop a running clock on this one, so look only at this page's cancels.
      const cancels = only(ledger.ofPage(left.page), 'cancel');
      return { left, ...effectOf(ledger, left), takenBack: cancels.find((it) => it.takesBack.includes(notice.id)) };
    }
    const [takenBack] = takenBackBy(ledger, notice, key);
    if (isRepeatOn(notice, key)) return { result: 'repeat' };
    if (key === undefined) return { result: 'no-page', takenBack };
    if (!named.includes(key)) return { result: asked.includes(key) ? 'possible-match' : 'no-page', takenBack };
    const sightings = only(ledger.ofPage(key), 'seen');
    const then = sightings.findLast(({ at }) => at <= notice.at);
    const next = sightings.find(({ at }) => at > notice.at);
    if (then?.is === 'exempt' || next?.is === 'exempt') return { result: 'exempt', takenBack };
    if (takenBack) return { result: 'cancelled', takenBack };
    // If the page has been read since and did not record the notice, it no longer named the person by then.
    const isReadSince = sightings.some(({ at, is }) => at > notice.at && is !== 'unreadable');
    return { result: isReadSince ? 'no-page' : 'waiting' };
  }
  return keys.length > 0 ? keys.map((key) => ({ key, ...outcomeOn(key) })) : [outcomeOn()];
}

function effectOf(ledger: Ledger, left: Fact<'left'>): Pick<NoticeOutcome, 'result' | 'clock'> {
  if (left.asClaimant) return { result: 'claimant' };
  const facts = ledger.ofPage(left.page);
  const upTo = ({ n }: { n: number }) => facts.filter((it) => it.n <= n);
  const isRepeat = eventsOf(ledger, upTo(left), left.n).some(({ type }) => type === 'repeat');
  if (isRepeat) return { result: 'repeat' };

  const later = after(facts, left);
  const ranBefore = situationOf(ledger, left.page, left.at, upTo(left)).clock;
  const isStopped = newest(
    later.filter(({ at }) => at === left.at),
    'stopped',
  );
  if (ranBefore && !isStopped) return { result: 'clock' };
  const clock = only(later, 'clock').find((it) =>
    situationOf(ledger, left.page, it.at, upTo(it)).departures.some(({ lefts }) => lefts.includes(left)),
  );
  return clock ? { result: 'clock', clock } : { result: 'watching' };
}
