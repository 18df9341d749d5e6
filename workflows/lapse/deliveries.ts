/** Sends what the outbox holds. A failure here never reaches the clock. */

import type { Activities } from '../../activities/index.js';
import { DAY, MINUTE } from '../../config/duration.js';
import { isWorthTelling, type Trouble, troubleOf } from '../trouble.js';
import type { Delivery, Docket } from './docket.js';
import { describeAudience, post, postInThreads, record, SQUAD, WORK_REQUESTS } from './journal.js';
import { isSettled, pageFacts, stateOf } from './state.js';
import { backoff } from './timetable.js';

export interface Post extends Pick<Activities, 'deliver'> {
  now: number;
}

/** How long an ended lapse keeps its workflow open for messages that will not go through. */
const PATIENCE = 3 * DAY;

/** Each audience hears things in order, and none waits for another. */
export function nextDelivery({ outbox }: Docket): Delivery | undefined {
  return outbox
    .filter((delivery) => outbox.find(({ to }) => to === delivery.to) === delivery)
    .sort((a, b) => a.retryAt - b.retryAt)[0];
}

export async function deliver(docket: Docket, delivery: Delivery, world: Post): Promise<void> {
  const { key, to, event } = delivery;
  const lapse = delivery.about ?? docket.lapse;
  try {
    const thread = await world.deliver({
      key,
      to,
      event,
      page: docket.page,
      card: lapse && { lapse, state: stateOf(lapse, world.now), facts: pageFacts(docket) },
      isRepeat: delivery.failures > 0,
    });
    docket.failing = docket.failing?.filter((audience) => audience !== to);
    if (lapse && (event.type === 'opening' || event.type === 'reminder')) {
      if (event.type === 'opening') lapse.threads[to] = thread ?? null;
      lapse.delivered.push({ at: world.now, type: event.type, to });
      const text = `Sent ${event.type === 'opening' ? 'the opening message' : 'a reminder'} to ${describeAudience(to)}.`;
      record(docket, { at: world.now, type: event.type, text });
    }
  } catch (error) {
    const trouble = troubleOf(error);
    delivery.failures += 1;
    delivery.retryAt =
      world.now + backoff(delivery.failures, docket.seen?.terms.poll ?? 5 * MINUTE, trouble.retryAfter);
    if (isWorthTelling(trouble, delivery.failures)) report(docket, delivery, trouble, world.now);
    if (!isSettled(docket) || world.now < event.at + PATIENCE) return;
  }
  docket.outbox = docket.outbox.filter((other) => other !== delivery);
}

function report(docket: Docket, { to }: Delivery, trouble: Trouble, now: number): void {
  if (docket.failing?.includes(to)) return;
  docket.failing = [...(docket.failing ?? []), to];
  const text = `Messages are not reaching ${describeAudience(to)}: ${trouble.reason} The clock is not affected, and they are retried.`;
  const event = { at: now, type: 'undeliverable', text } as const;
  record(docket, event);
  // When Slack as a whole is failing there is nowhere to say so, and the status and the metrics carry it.
  if (!trouble.needsPerson) return;
  if (to === SQUAD) post(docket, WORK_REQUESTS, event);
  else postInThreads(docket, [SQUAD], event);
}
