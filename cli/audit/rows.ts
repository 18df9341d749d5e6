/** The audit's rows, from the ledger, from what only Temporal holds, and from the change logs. */

import type { WaitingNotice } from '../../client/lapses.js';
import type { ReviewEvent } from '../../client/reviews.js';
import { endOfDay } from '../../config/dates.js';
import { unownedSpells } from '../../lifecycle/days-unowned.js';
import { newest, only } from '../../lifecycle/facts.js';
import { wasReplaced } from '../../lifecycle/identity.js';
import { Ledger } from '../../lifecycle/ledger.js';
import { publicCopy } from '../../lifecycle/public-copy.js';
import type { ReadWorld } from '../../lifecycle/world.js';
import { unique } from '../../register/collections.js';
import { AUDIT, daysIn, describeEstimate, describeSpells } from '../../wording/audit.js';
import { describeInvitation } from '../../wording/review-status.js';
import { historyOf } from '../../wording/timeline.js';
import { noticeRows } from './notices.js';
import { type AuditRow, type Entry, toRow } from './row.js';

export interface AuditSources {
  /** Its ledger joins the repository's facts with Temporal's. */
  world: ReadWorld;
  reviews: ReviewEvent[];
  waiting: WaitingNotice[];
}

export function auditRows(
  { world, reviews, waiting }: AuditSources,
  wanted: { page?: string; since?: number },
): AuditRow[] {
  const { ledger, now } = world;
  // Build a lapse's rows only from what the repository keeps, so that they read the same if Temporal is lost.
  const lasting = new Ledger(ledger.all().flatMap((fact) => publicCopy(ledger, fact) ?? []));
  const keys = unique(ledger.ofType('seen').map(({ page }) => page));
  const entries = [
    ...noticeRows(world, lasting, waiting),
    ...keys.flatMap((key) => lapseRows(ledger, lasting, key, now)),
    ...reviewRows(ledger, reviews),
    ...changeLogRows(world),
  ];

  const { page, since = -Infinity } = wanted;
  // A renamed page's rows all carry its latest name. `--page` with an earlier name must find them too.
  const names = [page, ...ledger.seenAt(page ?? '').map((seen) => newest(ledger.ofPage(seen.page), 'seen')?.slug)];
  const order = ({ at }: AuditRow) => at.padEnd(11, 'Z');
  return entries
    .filter((entry) => (!page || names.includes(entry.page)) && (entry.until ?? Number(entry.at)) >= since)
    .map(toRow)
    .sort((a, b) => order(a).localeCompare(order(b)));
}

function lapseRows(ledger: Ledger, lasting: Ledger, key: string, now: number): Entry[] {
  const facts = ledger.ofPage(key);
  const page = newest(facts, 'seen')?.slug ?? key;
  const lapses = wasReplaced(ledger, key) ? [] : unownedSpells(lasting, key, now);
  return [
    ...historyOf(lasting, key).map(({ type, ...said }): Entry => ({ ...said, page, event: type, source: 'ledger' })),
    ...only(facts, 'note').map(
      ({ at, event, by, text, url }): Entry => ({ at, page, event, by, text, url, source: 'temporal' }),
    ),
    ...lapses.map(
      ({ begun, spells }): Entry => ({
        at: begun.at,
        until: Math.max(begun.at, ...spells.map(({ to = now }) => to)),
        page,
        event: 'unowned',
        ...(begun.imported
          ? describeEstimate(spells, now)
          : { text: describeSpells(spells, now, only(facts, 'seen')[0]?.at), days: daysIn(spells, now) }),
        source: 'ledger',
      }),
    ),
  ];
}

/**
 * Answers and invitations are recorded twice: by their workflow, in more detail, and as a fact. The fact is used only
 * after Temporal has dropped the workflow's history.
 */
function reviewRows(ledger: Ledger, reviews: ReviewEvent[]): Entry[] {
  const recorded = new Set(reviews.map(({ id }) => id));
  const asked = [...ledger.ofType('answer'), ...ledger.ofType('invited'), ...ledger.ofType('turnedDown')];
  return [
    ...reviews.map(({ id, at, ...said }): Entry => ({ ...said, at: at.getTime(), source: 'temporal' })),
    ...asked
      .filter(({ id }) => !recorded.has(id))
      .map((fact): Entry => {
        const row = { at: fact.at, page: fact.slug, source: 'temporal' } as const;
        if (fact.type === 'invited')
          return { ...row, event: 'invitation', by: fact.by, text: describeInvitation(fact) };
        return {
          ...row,
          event: 'answer',
          text: fact.type === 'answer' ? AUDIT.answered(fact) : AUDIT.turnedDown(fact),
        };
      }),
    ...ledger.ofType('reviewed').map(
      (fact): Entry => ({
        at: fact.at,
        page: fact.slug,
        event: 'confirmed',
        text: AUDIT.confirmed(fact),
        source: 'ledger',
      }),
    ),
  ];
}

/** A change-log entry has a day but no time. `--since` keeps it if any part of that day is in range. */
function changeLogRows({ register }: ReadWorld): Entry[] {
  return [...register.pages.values()].flatMap(({ slug: page, log }) =>
    log
      .filter(({ type }) => type !== 'other')
      .map(({ date, type, text, by }) => ({
        at: date,
        until: date ? endOfDay(date) - 1 : Infinity,
        page,
        event: type,
        by,
        text,
        source: 'change-log',
      })),
  );
}
