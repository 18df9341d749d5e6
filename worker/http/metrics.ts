import type { Handler } from 'hono';
import { Gauge, Registry } from 'prom-client';
import { promptly, type Temporal } from '../../client/connection.js';
import { reviewTimes } from '../../client/reviews.js';
import { unattendedRegisters } from '../../client/workers.js';
import { MINUTE, SECOND } from '../../config/duration.js';
import { STATES } from '../../lifecycle/states.js';
import { cached } from '../../services/cached.js';
import { toStatus } from '../../wording/status-row.js';
import type { Services } from '../services.js';

const seconds = (instant: string | Date) => new Date(instant).getTime() / SECOND;

/**
 * Scraping needs no token and lists every lapse, so the result is cached for a minute, or for `clock.poll` if shorter.
 */
export function metrics(services: Services): Handler {
  const readingFor = cached(1, () => readMetrics(services));
  return async (c) => {
    const period = Math.floor(Date.now() / Math.min(MINUTE, services.config.clock.poll));
    return c.body(await readingFor(String(period)), 200, { 'Content-Type': Registry.PROMETHEUS_CONTENT_TYPE });
  };
}

/** Read from Temporal, so that every replica reports the same and a restart forgets nothing. */
async function readMetrics({ temporal, lapses, watcher, slackFailures }: Services): Promise<string> {
  const [runs, review, watched] = await Promise.all([lapses.list(), reviewTimes(temporal), watcher.status()]);
  const rows = runs.map(toStatus);
  const registry = new Registry();
  registry.setDefaultLabels({ register: temporal.register });
  registry.registerMetric(slackFailures);
  const registers = [registry];
  const gauge = (name: string, help: string, value: number | undefined) => {
    if (value !== undefined && Number.isFinite(value)) new Gauge({ name: `lapse_${name}`, help, registers }).set(value);
  };

  const byState = new Gauge({
    name: 'lapse_lapses',
    help: 'Pages by the state of their newest lapse.',
    labelNames: ['state'],
    registers,
  });
  for (const state of STATES) byState.set({ state }, rows.filter((row) => row.state === state).length);

  const deadlines = rows.flatMap(({ state, deadline }) => (state === 'counting' && deadline ? seconds(deadline) : []));
  gauge('nearest_deadline_timestamp_seconds', 'The first deadline among the running clocks.', Math.min(...deadlines));
  gauge('blocked', 'Lapses that cannot read or write the repository.', rows.filter(({ blocked }) => blocked).length);
  gauge(
    'stopped',
    'Unfinished lapses whose workflow was ended from outside.',
    rows.filter(({ stopped }) => stopped).length,
  );
  gauge(
    'failed_deliveries',
    'Messages that failed and are being retried.',
    rows.reduce((sum, row) => sum + row.undelivered, await waitingMessages(temporal)),
  );
  gauge(
    'overdue',
    'Freezes that are due, and that no blackout holds back.',
    rows.filter((row) => row.state === 'due' && !row.blackoutUntil).length,
  );
  gauge(
    'late_deployments',
    'Freezes and restores that are not live in time.',
    rows.filter(({ lateIn }) => lateIn.length > 0).length,
  );
  gauge(
    'waiting_notices',
    'Offboarding notices that have not reached their pages.',
    (await lapses.waitingNotices()).length,
  );
  gauge(
    'unattended_registers',
    'Other names in the namespace with open lapses and no worker.',
    (await unattendedRegisters(temporal)).length,
  );
  gauge('watcher_running', '1 while the watcher runs.', watched ? 1 : 0);
  gauge(
    'watcher_blocked',
    '1 while the watcher cannot read the register or save the ledger.',
    watched?.blocked ? 1 : 0,
  );
  gauge('lost_clocks', 'Clocks that the ledger holds and Temporal does not.', watched?.lostCount);
  gauge('drift', 'Cases in which the register has moved away from what a lapse did.', watched?.driftCount);
  gauge('last_review_timestamp_seconds', 'When the last review ran.', review.last && seconds(review.last));
  gauge(
    'running_review_timestamp_seconds',
    'When the running review began.',
    review.runningSince && seconds(review.runningSince),
  );
  gauge('review_scheduled', '1 while the schedule exists and is not paused.', review.next ? 1 : 0);
  return registry.metrics();
}

/** Messages that belong to no lapse, and have not got through in five minutes. */
async function waitingMessages(temporal: Temporal): Promise<number> {
  const before = new Date(Date.now() - 5 * MINUTE).toISOString();
  const query = `WorkflowType IN ('bulletin', 'invitation') AND TaskQueue = '${temporal.taskQueue}' AND ExecutionStatus = 'Running' AND StartTime < '${before}'`;
  return (await promptly(temporal, () => temporal.client.workflow.count(query))).count;
}
