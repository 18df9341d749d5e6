import { connect, promptly, type Temporal } from '../../client/connection.js';
import { lapsesOf } from '../../client/lapses.js';
import { findLost } from '../../client/recover.js';
import { reviewTimes } from '../../client/reviews.js';
import { watcherOf } from '../../client/watcher.js';
import { describeUnattended, hasLiveWorker, START_A_WORKER, unattendedRegisters } from '../../client/workers.js';
import { isoMinute } from '../../config/dates.js';
import { DAY, SECOND } from '../../config/duration.js';
import { LapseError } from '../../config/errors.js';
import type { Config } from '../../config/schema.js';
import { isEnding } from '../../lifecycle/states.js';
import { skippedReview } from '../../temporal-config/clock-changes.js';
import { hasSearchAttributes } from '../../temporal-config/namespace.js';
import { toStatus } from '../../wording/status-row.js';
import { summaryOf } from '../../wording/status-summary.js';
import { describeLost, otherDrift, whyUnwatched } from '../../wording/watcher-warnings.js';
import { count } from '../terminal.js';
import { after, checking, type Result } from './result.js';

export function examineTemporal(config: Config): Promise<Result[]> {
  return after(
    'Temporal',
    () => connect(config),
    (temporal) => examineNamespace(temporal, config).finally(() => temporal.connection.close()),
  );
}

function examineNamespace(temporal: Temporal, config: Config): Promise<Result[]> {
  const { client, destination, register } = temporal;
  const { namespace } = destination;
  const listing = lapsesOf(temporal)
    .list()
    .then((runs) => runs.map(toStatus).filter(({ state }) => !isEnding(state)));
  return Promise.all([
    checking('Temporal', async () => {
      if (!(await promptly(temporal, () => hasSearchAttributes(client))))
        throw new LapseError('Its search attributes are missing. A worker adds them when it starts.');
      return `${destination.options.address}, namespace ${namespace}, name ${register}`;
    }),
    checking('Retention', async () => {
      const { config } = await promptly(temporal, () => client.workflowService.describeNamespace({ namespace }));
      const days = Math.floor((Number(config?.workflowExecutionRetentionTtl?.seconds) * SECOND) / DAY);
      return days >= 30
        ? count(days, 'day')
        : {
            warn: `Ended lapses leave \`lapse status\` after ${count(days, 'day')}. Running clocks, the audit of each lapse and change logs stay.`,
          };
    }),
    checking('Worker', async () => {
      if (await hasLiveWorker(temporal, (await listing).find(({ stopped }) => !stopped)?.workflowId)) return 'Running';
      throw new LapseError(`None is running. ${START_A_WORKER}`);
    }),
    checking('Schedule', async () => {
      const { next } = await reviewTimes(temporal);
      if (!next) throw new LapseError('The review is paused, or has no schedule. A worker creates it when it starts.');
      const skipped = skippedReview(config.review, Date.now());
      if (skipped) return { warn: skipped };
      return `The next review is at ${isoMinute(next.getTime())}`;
    }),
    checking('Lapses', async () => {
      const open = await listing;
      const stuck = open.filter(({ blocked, stopped, undelivered }) => blocked || stopped || undelivered > 0);
      if (stuck[0])
        throw new LapseError(
          `${stuck.length} of ${open.length} need a look. ${stuck[0].page}: ${summaryOf(stuck[0], Date.now())}`,
        );
      return `${open.length} open`;
    }),
    checking('Watcher', async () => {
      const watched = await watcherOf(temporal).status();
      const trouble = whyUnwatched(watched);
      if (trouble) throw new LapseError(trouble);
      const [drift] = otherDrift(watched, []);
      return drift ? { warn: `${drift} See \`lapse status\`.` } : 'Running, and it sees no drift';
    }),
    checking('Saved clocks', async () => {
      const { lost, unchecked } = await findLost(temporal, config, await listing);
      if (lost.length > 0) throw new LapseError(describeLost(lost));
      return unchecked ? { warn: unchecked } : 'None is lost';
    }),
    checking('Other registers', async () => {
      const orphaned = await unattendedRegisters(temporal);
      if (orphaned.length === 0) return 'None has clocks without a worker';
      return { warn: describeUnattended(orphaned) };
    }),
  ]);
}
