/** Reads what an earlier version's workflow knew, and what was waiting for it, out of its history. */

import type { LoadedDataConverter, Payload } from '@temporalio/common';
import { decodeFromPayloadsAtIndex } from '@temporalio/common/lib/internal-non-workflow/index.js';
import type { History } from '@temporalio/common/lib/proto-utils.js';
import { z } from 'zod';
import { type Command, parseCommand } from '../lifecycle/command-schema.js';
import { isAmong } from '../lifecycle/people.js';
import type { OldLapse, OldNotice, OldStatus } from './old-formats.js';
import { oldForget, oldLapse, oldNotice, oldRetired, oldStatus, oldWatcher } from './old-formats.js';

/** One event, with its first payload decoded. */
export interface OldEvent {
  kind: 'started' | 'signal' | 'scheduled' | 'completed' | 'memo';
  at: number;
  /** The signal's or the activity's. */
  name?: string;
  data: unknown;
}

export async function eventsIn({ events }: History, converter: LoadedDataConverter): Promise<OldEvent[]> {
  const decode = (payloads: Payload[] | null | undefined) =>
    decodeFromPayloadsAtIndex(converter, 0, payloads).catch(() => undefined);
  const activities = new Map<string, string | undefined>();
  const found: OldEvent[] = [];
  for (const event of events ?? []) {
    const at = Number(event.eventTime?.seconds ?? 0) * 1000 + Math.floor((event.eventTime?.nanos ?? 0) / 1e6);
    const add = async (kind: OldEvent['kind'], payloads: Payload[] | null | undefined, name?: string | null) =>
      found.push({ kind, at, name: name ?? undefined, data: await decode(payloads) });
    const started = event.workflowExecutionStartedEventAttributes;
    const signal = event.workflowExecutionSignaledEventAttributes;
    const scheduled = event.activityTaskScheduledEventAttributes;
    const completed = event.activityTaskCompletedEventAttributes;
    const memo = (started?.memo ?? event.workflowPropertiesModifiedEventAttributes?.upsertedMemo)?.fields;
    if (started) await add('started', started.input?.payloads);
    if (memo?.status ?? memo?.watcher) await add('memo', [memo.status ?? memo.watcher ?? {}]);
    if (signal) await add('signal', signal.input?.payloads, signal.signalName);
    if (scheduled) activities.set(`${event.eventId}`, scheduled.activityType?.name ?? undefined);
    if (scheduled) await add('scheduled', scheduled.input?.payloads, scheduled.activityType?.name);
    if (completed) await add('completed', completed.result?.payloads, activities.get(`${completed.scheduledEventId}`));
  }
  return found;
}

export interface OldRun extends OldStatus {
  /** The commands that it had not answered, in their order. */
  commands: (Command & { id: string })[];
  notices: OldNotice[];
  /** A lapse that had been sent to this workflow, after a rename or by `lapse recover`, and not yet taken up. */
  adopted?: OldLapse;
  /** News from this instant on may not have reached the threads. */
  untoldSince: number;
}

const waiting = z.array(z.looseObject({ type: z.string() })).catch([]);
const inputSchema = z.object({
  inbox: waiting,
  held: waiting,
  seen: z.object({ commit: z.string(), presentAt: z.string().optional() }).optional(),
});
const signedSchema = z.object({ id: z.string().optional() }).catch({});

/** Undefined if the run cannot be read, as when it was encrypted with a key that this worker lacks. */
export function oldRunOf(events: OldEvent[], runId: string): OldRun | undefined {
  const [start] = events;
  const memo = events.findLast(({ kind }) => kind === 'memo');
  const status = oldStatus.safeParse((memo ?? start)?.data).data;
  const input = inputSchema.safeParse(start?.data).data;
  if (!start || !status || !input) return undefined;

  const sent = [
    ...[...input.held, ...input.inbox].map(({ type, ...data }) => ({ name: type, at: start.at, data })),
    ...events.filter(({ kind }) => kind === 'signal'),
  ];
  const stillHeld = z.object({ held: z.array(z.string()) }).safeParse(memo?.data).data?.held ?? [];
  const idOf = ({ data }: { data: unknown }) => signedSchema.parse(data).id;
  const lastAnswered = sent.findLastIndex((it) => status.receipts.some(({ id }) => id === idOf(it)));
  // A signal from the stock CLI has no id and so no receipt. The timeline shows whether it was acted on.
  const traces = [...status.timeline];
  const hasTrace = ({ name, at }: { name?: string; at: number }) => {
    const index = traces.findIndex(
      (it) => it.at >= at && (it.type === 'refused' || it.type === (name === 'cancel' ? 'cancelled' : name)),
    );
    return index >= 0
      ? traces.splice(index, 1).length > 0
      : traces.some((it) => it.at >= at && it.type === 'departure');
  };
  const unanswered = sent.filter((it, index) => {
    const id = idOf(it);
    return id ? stillHeld.includes(id) || index > lastAnswered : !hasTrace(it);
  });

  const commands = unanswered.flatMap(({ name, at, data }) => {
    const type = (['claim', 'cancel', 'start', 'extend'] as const).find((it) => it === name);
    const command = type && parseCommand(type, data);
    return command && !('malformed' in command)
      ? [{ ...command, id: command.id ?? `${runId}-${at}-${type}`, sentAt: at }]
      : [];
  });
  const named = (name: string) => unanswered.filter((it) => it.name === name).map(({ data }) => data);
  const lastRead = events.findLast(({ kind, name }) => kind === 'completed' && name === 'observe');
  const seen = inputSchema.safeParse(lastRead?.data).data?.seen ?? input.seen;
  return {
    ...status,
    read: { presentAt: status.read?.presentAt ?? seen?.presentAt },
    commands,
    notices: named('notice').flatMap((data) => oldNotice.safeParse(data).data ?? []),
    adopted: named('adopt')
      .flatMap((data) => z.object({ lapse: oldLapse }).safeParse(data).data?.lapse ?? [])
      .at(-1),
    untoldSince: Math.max(
      start.at,
      ...events.flatMap(({ kind, name, at }) => (kind === 'completed' && name === 'deliver' ? at : [])),
    ),
  };
}

/**
 * Rebuilds the old watcher's state: start from its input, then apply each signal and activity result in its history.
 */
export function oldWatcherOf(events: OldEvent[]): z.output<typeof oldWatcher> | undefined {
  const state = oldWatcher.safeParse(events[0]?.data).data;
  if (!state) return undefined;
  for (const { kind, name, at, data } of events) {
    const read = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).safeParse(data).data;
    if (kind === 'signal' && name === 'remember')
      state.departures.push(...(read({ notices: z.array(oldNotice) })?.notices ?? []));
    if (kind === 'signal' && name === 'forget')
      state.departures = forget(state.departures, oldForget.safeParse(data).data);
    if (kind === 'completed' && name === 'saveClocks')
      state.retired.push(...(read({ retired: z.array(oldRetired) })?.retired ?? []));
    const report = kind === 'signal' && name === 'deployment' && read({ environment: z.string(), commit: z.string() });
    if (report)
      state.deployments = [
        ...state.deployments.filter(({ environment }) => environment !== report.environment),
        { ...report, at },
      ];
    const look =
      kind === 'completed' &&
      name === 'look' &&
      read({
        departures: z.array(oldNotice),
        resumed: z.array(z.string()),
        lost: z.array(z.string()),
        drift: z.array(z.object({ page: z.string(), text: z.string() })),
      });
    if (!look) continue;
    state.departures.push(...look.departures);
    state.retired = state.retired.filter(({ record }) => !look.resumed.includes(record.id));
    state.told = [...look.drift.map(({ page, text }) => (page ? `${page}: ${text}` : text)), ...look.lost];
  }
  return state;
}

function forget(
  known: OldNotice[],
  { people, since, page }: z.output<typeof oldForget> = oldForget.parse({}),
): OldNotice[] {
  return known.flatMap((notice) => {
    if (notice.receivedAt >= since) return [];
    if (!isAmong(notice.person, people)) return [notice];
    const pages = notice.pages?.filter((other) => other !== page);
    return pages?.length ? [{ ...notice, pages }] : [];
  });
}
