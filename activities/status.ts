/** What a page shows in its workflow's memo. */

import { createHash } from 'node:crypto';
import { bytesOf, newestThatFit } from '../config/size.js';
import { type EventType, eventsOf } from '../lifecycle/events.js';
import { keysAt } from '../lifecycle/identity.js';
import type { Ledger } from '../lifecycle/ledger.js';
import { outsidersOf } from '../lifecycle/messages.js';
import type { Reading } from '../lifecycle/reading.js';
import { makingWay, type Situation, situationOf } from '../lifecycle/situation.js';
import { stateOf } from '../lifecycle/state.js';
import { isActive } from '../lifecycle/states.js';
import type { Status, TimelineEvent } from '../lifecycle/status.js';
import type { Subject } from '../lifecycle/subject.js';
import type { Turn } from '../lifecycle/turn.js';
import { type LapseView, viewOf } from '../lifecycle/view.js';
import type { Snapshot } from '../services/snapshots.js';
import { describeEvent } from '../wording/events.js';
import { describeSent } from '../wording/sentences.js';
import type { ReadServices } from './world.js';

/** Temporal Cloud terminates a workflow whose memo passes 40 kB, and the workflow adds its receipts to this. */
export const STATUS_BYTES = { view: 10_000, timeline: 16_000 };
const ROUTINE: readonly EventType[] = ['repeat', 'refused', 'refreshed', 'nudge', 'blocked', 'unblocked'];

const hash = (data: unknown) => createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 16);

export function shownView({ page, evidence }: Turn): LapseView {
  const view = viewOf(page, evidence);
  const { renamedTo, ledger, slug, now } = evidence;
  // A new system under an old name has no lapse, so the name still shows how the last one ended.
  const hadLapse = (key: string) => key !== page.key && stateOf(situationOf(ledger, key, now));
  if (!view.state && !renamedTo && keysAt(ledger, slug).some(hadLapse)) return { ...view, state: 'retired' };
  return renamedTo
    ? { ...view, state: view.state && 'retired', renamedTo, proposal: undefined, atStake: [], drift: [] }
    : view;
}

export function statusOf(
  services: Pick<ReadServices, 'config' | 'files'>,
  turn: Turn,
  snapshot: Snapshot | undefined,
): Status {
  const { page, evidence } = turn;
  return {
    view: cutToFit(
      { ...shownView(turn), url: evidence.reading && services.files.urlOf(evidence.reading.page.path) },
      STATUS_BYTES.view,
    ),
    timeline: timelineOf(evidence.ledger, evidence),
    fingerprint: fingerprintOf(services, turn, snapshot),
    asOf: page.facts.at(-1)?.at ?? 0,
  };
}

/** Changes whenever the page would show or do something else. */
export function fingerprintOf(
  services: Pick<ReadServices, 'config'>,
  turn: Turn,
  snapshot: Snapshot | undefined,
): string {
  const { page, evidence } = turn;
  const view = shownView(turn);
  if (view.renamedTo || !view.state) return hash(view.renamedTo ?? '');
  const plan = page.proposal && snapshot && evidence.reading && planDigest(services, snapshot, evidence.reading, page);
  return hash([
    view,
    isActive(view.state) && [
      plan,
      evidence.obstacle?.is,
      evidence.reading?.damagedSharers,
      outsidersOf(evidence, page),
      services.config.clock,
    ],
  ]);
}

/** Changes whenever a proposal for this page might. */
export function planDigest(
  { config }: Pick<ReadServices, 'config'>,
  { entries, register }: Snapshot,
  { page, effect, frozenScopes }: Reading,
  situation: Situation,
): string {
  const files = [page, ...register.files.rosters].map(({ path }) => entries.get(path)?.sha);
  return hash([files, effect, frozenScopes, situation.claim && makingWay(situation), config.roster, config.scopes]);
}

export function timelineOf(
  ledger: Ledger,
  { key, slug, renamedTo }: Pick<Subject, 'key' | 'slug' | 'renamedTo'>,
): TimelineEvent[] {
  const all = ledger.ofPage(key);
  // Under its old name, a page shows what happened while it had that name.
  const leftAt = renamedTo
    ? all.find(
        (it, index) =>
          it.type === 'seen' && index > all.findLastIndex((seen) => seen.type === 'seen' && seen.slug === slug),
      )
    : undefined;
  const facts = all.filter(({ n }) => n <= (leftAt?.n ?? Infinity));
  const events = eventsOf(ledger, facts)
    .filter(
      ({ type, fact }, index, { length }) =>
        fact.type !== 'reminder' && (!ROUTINE.includes(type) || index >= length - 100),
    )
    .slice(-200)
    .map((event) => {
      const { text, by, link } = describeEvent(event, ledger);
      return { at: event.fact.at, type: event.type, text: text.slice(0, 1500), by, url: link?.url };
    });
  const sent = ledger
    .sentFor(key)
    .flatMap(({ at, kind, to, imported }) =>
      kind === 'news' || imported || at > (leftAt?.at ?? Infinity)
        ? []
        : { at, type: kind, text: describeSent(kind, to) },
    );
  const timeline: TimelineEvent[] = [...events, ...sent].sort((a, b) => a.at - b.at);
  const isKept = ({ type }: TimelineEvent, index: number) => !ROUTINE.includes(type) || index >= timeline.length - 5;
  return newestThatFit(
    bytesOf(timeline) > STATUS_BYTES.timeline ? timeline.filter(isKept) : timeline,
    STATUS_BYTES.timeline,
  );
}

/** Shortens every text and every list, more and more, until the whole fits. */
export function cutToFit<Data>(data: Data, bytes: number, most = 400): Data {
  if (bytesOf(data) <= bytes || most === 0) return data;
  const longest = Math.max(most, 100);
  const cut = JSON.stringify(data, (_key, value: unknown) => {
    if (Array.isArray(value)) return value.slice(0, most);
    return typeof value === 'string' && value.length > longest ? `${value.slice(0, longest - 1)}…` : value;
  });
  return cutToFit(JSON.parse(cut), bytes, Math.floor(most / 2));
}
