import { proxyActivities } from '@temporalio/workflow';
// biome-ignore lint/style/noRestrictedImports: only the type, which leaves nothing in the bundle
import type { Activities } from '../activities/index.js';

export type { Activities };

/**
 * Activities, each call with a summary for Temporal's UI. They give up soon, because a caller that awaits one cannot
 * take a claim meanwhile: every caller tries again in its own time. The heartbeat is how a killed worker's work is taken up again.
 */
export function activity(
  summary: string,
  allowed: '5 minutes' | '1 hour' = '5 minutes',
  priorityKey?: number,
): Activities {
  return proxyActivities<Activities>({
    summary,
    priority: priorityKey ? { priorityKey } : undefined,
    scheduleToCloseTimeout: allowed,
    // An attempt that hangs goes on heartbeating, so it needs a limit of its own.
    startToCloseTimeout: allowed === '1 hour' ? '20 minutes' : '2 minutes',
    heartbeatTimeout: '15 seconds',
    retry: { maximumAttempts: 3 },
  });
}
