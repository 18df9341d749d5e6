import { bytesOf, newestThatFit } from '../config/size.js';
import { type EventType, eventsOf } from '../lifecycle/events.js';
import { only, type PageFact } from '../lifecycle/facts.js';
import type { Ledger } from '../lifecycle/ledger.js';
import type { TimelineEvent } from '../lifecycle/status.js';
import type { Subject } from '../lifecycle/subject.js';
import { describeEvent } from './events.js';
import { describeSent } from './sentences.js';

export const TIMELINE_BYTES = 16_000;
const ROUTINE: readonly EventType[] = ['repeat', 'refused', 'refreshed', 'nudge', 'blocked', 'unblocked'];

/** All that has happened to a page, up to the `last` fact. Of more than `most` events, routine and old ones are left out. */
export function historyOf(ledger: Ledger, key: string, last?: PageFact, most = Infinity): TimelineEvent[] {
  const facts = ledger.ofPage(key).filter(({ n }) => n <= (last?.n ?? Infinity));
  const events = eventsOf(ledger, facts)
    .filter(
      ({ type, fact }, index, { length }) =>
        fact.type !== 'reminder' && (!ROUTINE.includes(type) || index >= length - most / 2),
    )
    .slice(-most)
    .map((event) => {
      const { text, by, link } = describeEvent(event, ledger);
      return { at: event.fact.at, type: event.type, text, by, url: link?.url };
    });
  const sent = ledger
    .sentFor(key)
    .flatMap(({ at, kind, to, imported }) =>
      kind === 'news' || imported || at > (last?.at ?? Infinity)
        ? []
        : { at, type: kind, text: describeSent(kind, to) },
    );
  return [...events, ...sent].sort((a, b) => a.at - b.at);
}

/** `historyOf`, cut to fit in the workflow's memo. */
export function timelineOf(
  ledger: Ledger,
  { key, slug, renamedTo }: Pick<Subject, 'key' | 'slug' | 'renamedTo'>,
): TimelineEvent[] {
  const sightings = only(ledger.ofPage(key), 'seen');
  // Under its old name, a page shows what happened while it had that name.
  const last = renamedTo ? sightings[sightings.findLastIndex((seen) => seen.slug === slug) + 1] : undefined;
  const timeline = historyOf(ledger, key, last, 200).map((event) => ({ ...event, text: event.text.slice(0, 1500) }));
  const isKept = ({ type }: TimelineEvent, index: number) => !ROUTINE.includes(type) || index >= timeline.length - 5;
  return newestThatFit(bytesOf(timeline) > TIMELINE_BYTES ? timeline.filter(isKept) : timeline, TIMELINE_BYTES);
}
