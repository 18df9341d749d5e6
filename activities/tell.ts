/** Sends the messages that a page owes. Each audience hears things in order, and none waits for another. */

import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { MINUTE, SECOND } from '../config/duration.js';
import { type Audience, isPrinted } from '../lifecycle/audience.js';
import type { EventType } from '../lifecycle/events.js';
import { backoff, type Failing, isWorthTelling } from '../lifecycle/failure.js';
import { keysAt } from '../lifecycle/identity.js';
import { messagesOwed, type OwedMessage } from '../lifecycle/messages.js';
import type { TimelineEvent } from '../lifecycle/status.js';
import { subjectOf } from '../lifecycle/subject.js';
import type { World } from '../lifecycle/world.js';
import { unique } from '../register/collections.js';
import { isRetry, stopIfSuperseded } from '../services/attempt.js';
import { timelineOf } from '../wording/timeline.js';
import { writerFor } from './compose.js';
import type { WriteServices } from './services.js';
import { stepFailureOf } from './supervise.js';
import { timeAfter, worldOf } from './world.js';

export interface TellInput {
  page: string;
  now: number;
  /** The base branch as the page last read it. */
  commit?: string;
  failing: Failing[];
  /** The workflow's last call failed, and may have sent some. */
  isRepeat: boolean;
}

/** The thread's opening message is still true after these, and is not rewritten. */
const KEEPS_OPENING: readonly EventType[] = [
  'reminder',
  'nudge',
  'warning',
  'refused',
  'blocked',
  'unblocked',
  'undeliverable',
  'deployed',
];

export async function tell(
  services: WriteServices,
  input: TellInput,
): Promise<{ failing: Failing[]; hasNewTrouble: boolean; timeline: TimelineEvent[] }> {
  const { page: slug, now, commit } = input;
  // A message must go out even while the repository is down.
  const [ledger, snapshot] = await Promise.all([
    services.ledger.held(),
    Promise.race([
      commit ? services.snapshots.at(commit).catch(() => undefined) : undefined,
      setTimeout(2 * SECOND, undefined, { ref: false }),
    ]),
  ]);
  const world = worldOf(services, ledger, snapshot, now);
  const owed = () => keysAt(ledger, slug).flatMap((key) => messagesOwed(world, key));

  async function tellOne(to: Audience): Promise<Failing[]> {
    const before = input.failing.find((it) => it.to === to);
    if (before && before.retryAt > now) return [before];
    try {
      for (let next = owed().find((it) => it.to === to); next; next = owed().find((it) => it.to === to)) {
        await send(services, world, slug, next, input.isRepeat || Boolean(before));
      }
      return [];
    } catch (error) {
      stopIfSuperseded();
      const [failure, failures] = [stepFailureOf(error), (before?.failures ?? 0) + 1];
      return [
        { to, failure, failures, retryAt: now + backoff(failures, services.config.clock.poll, failure.retryAfter) },
      ];
    }
  }

  const failing = (await Promise.all(unique(owed().map(({ to }) => to)).map(tellOne))).flat();
  const isKnown = (to: Audience) => input.failing.some((it) => it.to === to && isWorthTelling(it.failure, it.failures));
  const hasNewTrouble = failing.some(({ to, failure, failures }) => isWorthTelling(failure, failures) && !isKnown(to));
  return { failing, hasNewTrouble, timeline: timelineOf(ledger, subjectOf(world, slug)) };
}

async function send(
  services: WriteServices,
  world: World,
  slug: string,
  owed: OwedMessage,
  isRepeat: boolean,
): Promise<void> {
  const { chat } = services;
  const { to, lapse, page, event } = owed;
  const write = writerFor(services, world, slug, owed);

  // If the settings now name another channel, open a new thread there.
  const hasMoved = Boolean(owed.thread && chat.hasMoved?.(to, owed.thread));
  const [told, thread, volume] = hasMoved ? [undefined, undefined, 'loud'] : [event, owed.thread, owed.volume];
  const about = told?.fact.id ?? (hasMoved ? `${lapse} after ${owed.thread?.ts}` : lapse);
  const since = (event?.fact ?? world.ledger.get(lapse))?.at ?? world.now;
  // Slack has no idempotency key, so a message that may have gone out before is looked for first.
  const maybeSentSince = isRepeat || isRetry() || since < world.now - MINUTE ? since : undefined;
  const envelope = { key: `${about} ${since}`, to, thread, maybeSentSince, isLoud: volume === 'loud' };
  const posted = volume === 'edit' ? undefined : await chat.ensurePosted(envelope, await write(told));
  if (told && thread && !KEEPS_OPENING.includes(told.type)) await chat.replace(thread, await write());

  const kind = !told ? 'opening' : told.type === 'reminder' ? 'reminder' : 'news';
  // If the message turns out to have been posted before a crash, it covers only the facts up to then. Later ones are
  // still owed.
  const known = page.facts.findLast(({ at }) => at <= (posted?.earlierAt ?? Infinity));
  const opened = !told && posted ? { channel: posted.channel, ts: posted.ts } : undefined;
  const sent = {
    type: 'sent',
    id: randomUUID().slice(0, 18),
    at: timeAfter(world.now, services),
    page: page.key,
    n: known?.n ?? 0,
    loud: Boolean(posted) && volume === 'loud',
  } as const;
  await services.ledger.record([
    { ...sent, lapse, about, kind, to, thread: opened, printed: isPrinted(to, posted) || undefined },
  ]);
}
