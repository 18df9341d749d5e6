import { proxyActivities } from '@temporalio/workflow';
import { lapse as released } from '../../dist/workflows/index.js';

/** A change to the workflow that somebody made in the workflow, and not in an activity. */
export async function lapse(carried) {
  await proxyActivities({ startToCloseTimeout: '1 minute' }).saveLedger();
  return released(carried);
}
