/** Writes events on the timeline, and queues the ones that people must hear. */
import type { Audience, Docket, EventType, Lapse, PageFacts, TimelineEvent } from './docket.js';

export const SQUAD = 'squad';
export const WORK_REQUESTS = 'work-requests';

// A lapse may rest for years, and its timeline lives in the memo.
const TIMELINE_LIMIT = 200;
const ROUTINE: readonly EventType[] = ['nudge', 'repeat', 'blocked', 'unblocked', 'refreshed', 'refused'];

export function record({ timeline }: Docket, event: TimelineEvent): void {
  timeline.push(event);
  if (timeline.length <= TIMELINE_LIMIT) return;
  const routine = timeline.findIndex(({ type }) => ROUTINE.includes(type));
  timeline.splice(routine >= 0 && routine < TIMELINE_LIMIT ? routine : 0, 1);
}

export function post(docket: Docket, to: Audience, event: TimelineEvent): void {
  const { lapse } = docket;
  const key = lapse ? `${lapse.id}-${++lapse.serial}` : `${docket.page}-${event.type}-${event.at}`;
  docket.outbox.push({ key, to, event, failures: 0, retryAt: 0 });
}

/** Posts in each audience's thread. One that has none yet gets the opening message, which shows the present state. */
export function postInThreads(docket: Docket, audiences: Audience[], event: TimelineEvent): void {
  const saidByOpening = ['watching', 'counting', 'reminder'].includes(event.type);
  for (const to of audiences) {
    const isNew = docket.lapse !== undefined && !(to in docket.lapse.threads);
    if (isNew && docket.lapse) {
      docket.lapse.threads[to] = null;
      post(docket, to, { ...event, type: 'opening' });
    }
    if (!isNew || !saidByOpening) post(docket, to, event);
  }
}

export function tellSquad(docket: Docket, event: TimelineEvent): void {
  record(docket, event);
  postInThreads(docket, [SQUAD], event);
}

/** For news that changes what a reminder said: whoever has a thread hears it, and unsent reminders are dropped. */
export function tellThreads(docket: Docket, event: TimelineEvent, also: Audience[] = []): void {
  record(docket, event);
  dropUnsent(docket, 'reminder', 'nudge');
  postInThreads(docket, [...new Set([SQUAD, ...Object.keys(docket.lapse?.threads ?? {}), ...also])], event);
}

export function dropUnsent(docket: Docket, ...types: EventType[]): void {
  docket.outbox = docket.outbox.filter(({ event }) => !types.includes(event.type));
}

const EMAIL = /[^\s<>(),]+@[^\s<>(),]+/;

/** Who can be reached on the counterpart's side. A manager is found by email, never guessed from a name. */
export function counterparts(lapse: Lapse, facts: PageFacts | undefined): Audience[] {
  const channel = facts?.channel;
  const managers = lapse.departures.flatMap(
    ({ manager = '', dismissed }) => (!dismissed && EMAIL.exec(manager)?.[0]) || [],
  );
  return [...new Set([...(channel ? [`channel:${channel}`] : []), ...managers.map((manager) => `person:${manager}`)])];
}

export function describeAudience(audience: Audience): string {
  if (audience === SQUAD) return "the squad's channel";
  if (audience === WORK_REQUESTS) return 'the work-request channel';
  const address = audience.slice(audience.indexOf(':') + 1);
  return audience.startsWith('person:') ? `the manager (${address})` : `the counterpart's channel (${address})`;
}
