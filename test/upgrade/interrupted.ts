import { expect } from 'vitest';
import { upgradeWorkflows } from '../../upgrade/workflows.js';
import { openServices } from '../../worker/services.js';
import type { Finishing } from '../support/processes.js';
import { localStage } from '../support/stage.js';
import { expectUpgraded, leaveOldState, OLD_FILES } from './old-register.js';

const WRITES = ['terminateWorkflowExecution', 'signalWithStartWorkflowExecution', 'startWorkflowExecution'];
/** Three runs are terminated, two books are begun, and two workflows are started again. */
export const UPGRADE_WRITES = [1, 2, 3, 4, 5, 6, 7];

/** An upgrade stops dead once Temporal has taken its `last` write. Two workers then start at once. */
export async function survivesStopAfter(t: Finishing, last: number) {
  const s = await localStage(t, { files: OLD_FILES, worker: false });
  await leaveOldState(s);
  const service = s.temporal.connection.workflowService;
  const originals = Object.fromEntries(WRITES.map((name) => [name, service[name]]));
  const calls: Promise<unknown>[] = [];
  for (const name of WRITES) {
    service[name] = async (request: object) => {
      if (calls.length >= last) throw new Error('Stopped');
      const isLast = calls.push(originals[name].call(service, request)) === last;
      const reply = await calls[calls.length - 1];
      if (isLast) throw new Error('Stopped');
      return reply;
    };
  }
  await expect(upgradeWorkflows(await openServices(s.config, s.temporal, s.env), () => {})).rejects.toThrow();
  await Promise.all(calls);
  Object.assign(service, originals);

  await Promise.all([s.startWorker(), s.startWorker()]);
  await expectUpgraded(s);
  expect(s.said.filter((text) => /squad's channel\]\s+dispatch (needs|is being)/.test(text))).toEqual([]);
}
