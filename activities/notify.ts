import type { Lapses } from '../client/lapses.js';
import { inParallel } from '../client/parallel.js';
import { SECOND } from '../config/duration.js';
import type { Lapse, State } from '../workflows/lapse/docket.js';
import { absorb } from '../workflows/lapse/landing.js';
import { type Answer, describeDeparture, takeNotice } from '../workflows/lapse/notices.js';
import { departureOf, weighOwners } from '../workflows/lapse/owners.js';
import { isResting, stateOf } from '../workflows/lapse/state.js';
import { docketFrom } from '../workflows/lapse/status.js';
import type { Act } from '../workflows/messages.js';
import type { Hit, PageResult } from '../workflows/reports.js';
import { type Reading, see } from './observe.js';

export interface NotifyInput {
  /** Makes a retry's signals the same acts. */
  key: string;
  by: string;
  hits: Hit[];
}

const PATIENCE = 20 * SECOND;

/** Signals every page before waiting for any, since only the signal is needed for a notice to be safe. */
export async function notify(lapses: Lapses, { key, by, hits }: NotifyInput): Promise<PageResult[]> {
  const actsOf = ({ notices }: Hit) =>
    notices.map((notice, index) => ({ ...notice, type: 'notice', id: `${key}-${index}`, by }) satisfies Act);
  await inParallel(hits, (hit) => lapses.send(hit.page, actsOf(hit)));

  const giveUpAt = Date.now() + PATIENCE;
  return inParallel(hits, async (hit) => {
    const { status, receipts } = await lapses.receipts(
      hit.page,
      actsOf(hit).map(({ id }) => id),
      async () => Date.now() < giveUpAt,
    );
    if (receipts && status) return resultOf(hit, receipts, status.lapse, status.state);
    const why = status?.blocked ? `It is blocked: ${status.blocked.reason}` : 'Its workflow has not answered yet.';
    return { page: hit.page, result: 'queued', message: `The notice is stored. ${why}` };
  });
}

/** What `notify` would answer, from the same rules run on a copy of each page's docket. */
export async function forecast(reading: Reading, lapses: Pick<Lapses, 'describe'>, hits: Hit[]): Promise<PageResult[]> {
  const snapshot = await reading.snapshots.latest();
  const moment = { now: Date.now(), newId: () => 'forecast' };
  return inParallel(hits, async (hit) => {
    const docket = docketFrom(hit.page, await lapses.describe(hit.page));
    docket.seen = await see(reading, snapshot, hit.page);
    if (docket.seen.page.eligible && docket.seen.page.stakes) absorb(docket, undefined, moment.now);
    weighOwners(docket, moment);
    const answers = hit.notices.map((notice) => takeNotice(docket, { ...notice, by: 'a dry run' }, moment));
    return resultOf(hit, answers, docket.lapse, docket.lapse && stateOf(docket.lapse, moment.now));
  });
}

function resultOf(
  { page, notices }: Hit,
  answers: Answer[],
  lapse: Lapse | undefined,
  state: State | undefined,
): PageResult {
  const isNews = answers.some(({ result }) => result === 'accepted');
  const deadline = lapse?.clock && !isResting(state) ? new Date(lapse.clock.deadline).toISOString() : undefined;
  const departures = lapse && isNews ? notices.flatMap(({ person }) => departureOf(lapse, person) ?? []) : [];
  const message = [
    ...new Set(departures.map((departure) => describeDeparture(departure, Date.now()))),
    answers.at(-1)?.message,
  ].join(' ');
  if (!isNews || !lapse) return { page, state, deadline, message, result: isResting(state) ? 'resting' : 'unchanged' };
  const someoneStays = state === 'claiming' || lapse.waitingOn.some((person) => !departureOf(lapse, person));
  return { page, state, deadline, message, result: someoneStays ? 'watching' : 'started' };
}
