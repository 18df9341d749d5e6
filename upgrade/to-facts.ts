/** Turns an earlier version's record of a lapse into the facts that lead to the same state. The same record always gives the same facts. */

import type { Draft, Fact } from '../lifecycle/facts.js';
import { isAmong } from '../lifecycle/people.js';
import { unique } from '../register/collections.js';
import type { Page } from '../register/page/page.js';
import { markOf, pagesLike } from '../register/page/rename.js';
import type { Snapshots } from '../services/snapshots.js';
import { departuresOf, type KnownElsewhere } from './departures.js';
import type { OldLapse, OldStatus } from './old-formats.js';
import type { OldRun } from './old-history.js';

export interface OldPage
  extends Pick<OldStatus, 'page'>,
    Partial<Pick<OldRun, 'facts' | 'timeline' | 'untoldSince'>>,
    KnownElsewhere {
  lapse: OldLapse;
  /** The page as the lapse last read it, if that commit can still be read. */
  source?: Page;
  twins?: string[];
}

const TOLD_TO_EVERYONE = [
  'claim',
  'cancelled',
  'extended',
  'abandoned',
  'proposed',
  'declined',
  'frozen',
  'lapsed',
  'claimed',
  'retired',
  'restored',
];

export function factsOf({
  page: key,
  lapse,
  facts: read,
  source,
  twins = [],
  timeline = [],
  untoldSince = Infinity,
  notices,
  remembered,
}: OldPage): Fact[] {
  const { clock, claim, proposal, outcome, link, entries } = lapse;
  // After `lapse start`, the next lapse inherited the presumed leavers but not the start itself, so make one up.
  const hasPresumed = lapse.departures.some(({ presumed, dismissed }) => presumed && !dismissed);
  const byHand = lapse.byHand ?? (hasPresumed ? { by: 'an operator', reason: 'as in the lapse before' } : undefined);
  // The earliest time in the record. `2 ** 42` is later than any real time, and the `%` turns it into 0 if there is none.
  const begunAt =
    Math.min(
      ...lapse.departures.map(({ receivedAt }) => receivedAt),
      clock?.startedAt ?? Infinity,
      timeline.at(-1)?.at ?? Infinity,
      2 ** 42,
    ) %
    2 ** 42;
  const endedAt = timeline.findLast(({ type }) => type === outcome)?.at ?? clock?.deadline ?? begunAt;
  const facts: Fact[] = [];
  let n = 0;
  const add = (draft: Draft, at = begunAt, imported = true): string => {
    n += 1;
    const id = `${key}.${n}.old-${lapse.id}`;
    // Going through JSON drops the undefined fields, so that the fact equals its stored copy.
    facts.push(JSON.parse(JSON.stringify({ ...draft, id, page: key, n, at, imported: imported || undefined })));
    return id;
  };

  const { people = [], unsure = [], team = lapse.teams?.[0], channel = undefined } = source?.owner ?? read?.owner ?? {};
  const seen = {
    type: 'seen',
    slug: key,
    people,
    unsure,
    team,
    channel,
    mark: source && markOf(source),
    twins,
  } as const;
  add({ ...seen, is: read?.exempt ? 'exempt' : 'eligible' });
  // Record a freeze or a restore from before this lapse, or the rules would find it in the log and announce it.
  const isFrozen = outcome === 'frozen' || outcome === 'lapsed';
  const reprieve = !isFrozen && read?.reprieve?.stamp === lapse.reprieve ? read?.reprieve : undefined;
  const frozen = {
    type: 'frozen',
    entry: entries.freeze && `freeze ${entries.freeze}`,
    scopes: read?.freeze?.scopes ?? [],
    surviving: lapse.surviving ?? [],
  } as const;
  if (!isFrozen && read?.freeze && read.freeze.stamp === entries.freeze) add(frozen);
  const begun = add({ type: 'begun' });

  const cancelledAt = timeline.findLast(({ type }) => type === 'cancelled')?.at ?? endedAt;
  const { departures, mistaken } = departuresOf({ key, lapse, people, timeline, cancelledAt, notices, remembered });
  for (const { notice, lefts } of departures) {
    facts.push(notice);
    for (const left of lefts) add(left, notice.at);
  }

  let cause: string | undefined;
  if (reprieve)
    cause = add({ type: 'lifted', entry: `restore ${reprieve.stamp}`, scopes: reprieve.scopes, until: reprieve.until });
  const isSecondClock = byHand?.by === 'lapse';
  if (byHand && !(reprieve && clock?.deadline === reprieve.until + (clock?.extendedBy ?? 0))) {
    const at = clock?.startedAt ?? begunAt;
    const presumed = people.filter((person) =>
      lapse.departures.some((it) => (it.presumed || (clock && it.leftAt <= at)) && isAmong(person, [it.person])),
    );
    const start = add(
      { type: 'start', ...byHand, people: presumed, enteredAt: at, atOnce: isSecondClock || undefined },
      at,
    );
    if (outcome === 'cancelled') mistaken.push(start);
    cause = isSecondClock ? start : undefined;
  }
  if (outcome === 'cancelled' && reprieve && cause) mistaken.push(cause);

  // Date the fact no earlier than its notices, even for a backdated clock. A newer notice would restart the clock.
  const setAt = Math.max(clock?.startedAt ?? 0, ...lapse.departures.map(({ receivedAt }) => receivedAt));
  const clockId =
    clock &&
    add(
      {
        type: 'clock',
        startedAt: clock.startedAt,
        deadline: clock.deadline - clock.extendedBy,
        reminders: clock.reminders,
        lastCall: clock.extendedBy ? undefined : clock.lastCall,
        setBy: cause,
      },
      setAt,
    );
  if (clock?.extendedBy)
    add({ type: 'extended', by: 'lapse', reason: '', duration: clock.extendedBy, deadline: clock.deadline }, setAt);
  if (!clock && !outcome) add({ type: 'watching', staying: [] });
  if (mistaken.length > 0) add({ type: 'cancel', by: 'lapse', reason: '', takesBack: unique(mistaken) }, cancelledAt);

  const propose = (kind: 'freeze' | 'claim', branch: string, serves: string) =>
    add(
      { type: 'proposal', kind, branch, serves, slug: key, lastClaim: entries.claim && `claim ${entries.claim}` },
      endedAt,
    );
  const ending =
    link && link.branch !== proposal?.branch && outcome !== 'cancelled' && outcome !== 'retired' && outcome && link;
  if (ending || outcome === 'declined') {
    const { branch, url = undefined } = ending || { branch: '' };
    propose(outcome === 'claimed' ? 'claim' : 'freeze', branch, clockId ?? '');
    if (ending) add({ type: 'opened', branch, url, scopes: [] }, endedAt);
    add({ type: 'settled', branch, outcome: outcome === 'declined' ? 'closed' : 'landed' }, endedAt);
  }
  if (clock && (outcome === 'declined' || outcome === 'cancelled')) add({ type: 'stopped' }, endedAt);
  const change = isFrozen ? add(frozen, endedAt) : reprieve && cause;
  if (outcome === 'claimed')
    add(
      { type: 'owned', people, byClaim: true, scopes: [], entry: entries.claim && `claim ${entries.claim}` },
      endedAt,
    );
  if (change && lapse.deployment)
    add({ type: 'deployed', change, live: lapse.deployment.live, late: lapse.deployment.late }, endedAt);
  if (outcome === 'retired' && !lapse.claimOnly) add({ ...seen, is: 'gone' }, endedAt);

  const { claimant, replaces = [], by = '', reason = undefined } = claim ?? {};
  const claimId =
    claimant && add({ type: 'claim', owner: claimant.text, people: claimant.people, replaces, by, reason }, endedAt);
  if (proposal) {
    const { type, branch, opened, serves, withdrawing } = proposal;
    propose(
      type,
      branch,
      (type === 'claim' ? serves === claim?.serial && claimId : serves === clock?.serial && clockId) || '',
    );
    if (opened)
      add(
        { type: 'opened', branch, number: opened.number, url: link?.url, plan: opened.plan, scopes: opened.scopes },
        opened.nudgedAt,
      );
    if (withdrawing) add({ type: 'withdrawing', branch }, endedAt);
  }

  // Keep the old timeline as notes. Those that had not yet been posted are marked, so that they are posted now.
  const toldUpTo = n;
  for (const { at, type: event, text, by, link } of timeline) {
    const tell = at > untoldSince && TOLD_TO_EVERYONE.includes(event) ? 'everyone' : undefined;
    add({ type: 'note', event, text, by, url: link?.url, tell }, at, false);
  }
  const sent = (to: string, index: number) =>
    ({
      type: 'sent',
      id: `${begun}.${index}`,
      page: key,
      lapse: begun,
      about: begun,
      to,
      n: toldUpTo,
      imported: true,
    }) as const;
  const deliveries = [
    ...Object.entries(lapse.threads).flatMap(([to, thread]) => {
      const opening = lapse.delivered.findLast((it) => it.to === to && it.type === 'opening');
      return thread || opening
        ? [{ to, kind: 'opening' as const, at: opening?.at ?? begunAt, thread: thread ?? undefined }]
        : [];
    }),
    ...lapse.delivered.flatMap(({ to, type, at }) => (type === 'reminder' ? [{ to, kind: type, at }] : [])),
  ];
  const wasPrinted = (to: string, at: number) =>
    lapse.delivered.find((it) => it.to === to && it.at === at)?.printed ?? lapse.threads[to]?.channel === to;
  return [
    ...facts,
    ...deliveries.map((it, index) => ({ ...sent(it.to, index), ...it, printed: wasPrinted(it.to, it.at) })),
  ];
}

/** Adds what the page said when the lapse last read it, so that it can be known again if it has been renamed since. */
export async function withSource(snapshots: Snapshots, old: OldPage, commit: string | undefined): Promise<OldPage> {
  const register = (await (commit ? snapshots.at(commit) : snapshots.latest()).catch(() => undefined))?.register;
  const source = register?.pages.get(old.page);
  if (!register || !source || source.problems.length > 0) return old;
  return {
    ...old,
    source,
    twins: pagesLike(register, markOf(source))
      .flatMap(({ slug }) => (slug === old.page ? [] : slug))
      .slice(0, 50),
  };
}
