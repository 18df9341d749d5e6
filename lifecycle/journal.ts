import { createHash } from 'node:crypto';
import { type Draft, newest, type PageFact } from './facts.js';
import type { Ledger } from './ledger.js';
import { type Situation, situationOf } from './situation.js';
import { stateOf } from './state.js';
import { isActive } from './states.js';
import type { World } from './world.js';

/** A guard against an endless loop. A turn comes near this many facts only if two rules undo each other. */
const MOST_FACTS = 2000;

/**
 * Turns drafts into a page's facts, and keeps `page` up to date with them. It stores nothing: the caller saves `facts`,
 * or throws them away.
 */
export class Journal {
  readonly facts: PageFact[] = [];
  readonly ledger: Ledger;
  page: Situation;

  constructor({ ledger, now }: Pick<World, 'ledger' | 'now'>, key: string) {
    this.ledger = ledger.with([]);
    this.page = situationOf(ledger, key, now);
  }

  record(draft: Draft): PageFact {
    if (beginsLapse(draft, this.page)) this.record({ type: 'begun' });
    const { ledger } = this;
    const { key, now } = this.page;
    const n = (this.page.facts.at(-1)?.n ?? 0) + 1;
    // The id depends on the content. If two Temporal servers reach the same conclusion, their ledgers then merge it
    // into one fact.
    const text = JSON.stringify(draft);
    const id = `${key}.${n}.${createHash('sha256').update(text).digest('base64url').slice(0, 6)}`;
    const fact: PageFact = { id, at: now, page: key, n, ...JSON.parse(text) };
    if (this.facts.push(fact) > MOST_FACTS) throw new Error(`The rules do not come to rest on ${key}.`);
    ledger.add([fact]);
    this.page = situationOf(ledger, key, now, [...this.page.facts, fact]);
    return fact;
  }
}

/**
 * Whether this fact begins a new lapse, which gets its own threads and reminders. A claim or a restore joins the page's
 * last lapse, unless there is none or it ended as claimed or retired.
 */
function beginsLapse(draft: Draft, page: Situation): boolean {
  const state = () => stateOf(page);
  switch (draft.type) {
    case 'left':
      return !draft.asClaimant && !draft.isRepeat && !isActive(state());
    case 'start':
      return !draft.atOnce && !isActive(state());
    case 'claim':
    case 'lifted':
    case 'refreeze':
      return !newest(page.facts, 'begun') || [undefined, 'claimed', 'retired'].includes(state());
    default:
      return false;
  }
}
