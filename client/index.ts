/** The package's library entry. Everything exported here is public interface. */

import { loadConfig } from '../config/load.js';
import { connect } from './connection.js';
import { type LapseClient, lapseClient } from './lapse-client.js';
import { type RestoreOptions, type RestoreResult, restore } from './restore.js';

export { LapseError, UsageError } from '../config/errors.js';
export type { AnswerResult } from '../lifecycle/asking.js';
export type { BatchReport, OffboardingReport, PageAnswer, PageResult, ReviewReport } from '../lifecycle/reports.js';
export type { State } from '../lifecycle/states.js';
export type { LapseStatus } from '../wording/status-row.js';
export type { ActResult } from './commands.js';
export { NotYetDone } from './jobs.js';
export type { CancelResult, CancelSinceReport, LapseClient } from './lapse-client.js';
export type { Leaver } from './notice.js';
export type { RestoreOptions, RestoreResult } from './restore.js';

/** Proposes the restore of a frozen page, with no Temporal. `config` is as for `connectLapse`. */
export async function restoreLapse(
  page: string,
  options: RestoreOptions & { config?: string },
): Promise<RestoreResult> {
  return restore(await loadConfig(options.config), page, options);
}

/** Connects to a register's Temporal as the `lapse` command does. `config` is the settings file, by default `lapse.yaml`. */
export async function connectLapse(options: { config?: string } = {}): Promise<LapseClient> {
  const config = await loadConfig(options.config);
  return lapseClient(await connect(config), config);
}
