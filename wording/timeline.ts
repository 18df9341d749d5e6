/** A page's timeline, cut to fit in its workflow's memo. */

import { bytesOf, newestThatFit } from '../config/size.js';
import { type EventType, eventsOf } from '../lifecycle/events.js';
import type { Ledger } from '../lifecycle/ledger.js';
import type { TimelineEvent } from '../lifecycle/status.js';
import type { Subject } from '../lifecycle/subject.js';
import { describeEvent } from './events.js';
import { describeSent } from './sentences.js';

export const TIMELINE_BYTES = 16_000;
const ROUTINE: readonly EventType[] = ['repeat', 'refused', 'refreshed', 'nudge', 'blocked', 'unblocked'];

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
  return newestThatFit(bytesOf(timeline) > TIMELINE_BYTES ? timeline.filter(isKept) : timeline, TIMELINE_BYTES);
}
