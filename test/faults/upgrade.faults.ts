import { test } from 'vitest';
import { hostedStage } from '../support/stage.js';
import { survivesStopAfter, UPGRADE_WRITES } from '../upgrade/interrupted.js';
import { expectUpgraded, leaveOldState, OLD_FILES } from '../upgrade/old-register.js';
import { crashing, FAILURES } from './matrix.js';

test.concurrent.for(UPGRADE_WRITES)('an upgrade that stops after its write number %i to Temporal', (last, t) =>
  survivesStopAfter(t, last),
);

const REF_WRITES = {
  "the new ledger's ref": /git\/refs .*refs\/lapse\/ledger/,
  "the old ref's deletion": /graphql .*refs\/lapse\/clocks/,
};

for (const [name, words] of Object.entries(REF_WRITES)) {
  test.concurrent.for(FAILURES)(`an upgrade at ${name}: %s`, async (failure, t) => {
    const s = await hostedStage(t, { files: OLD_FILES, worker: false });
    await leaveOldState(s);
    const { faults, workers } = crashing(s);
    const fault = s.github.intercept(
      ({ method, path, body }) => method === 'POST' && words.test(`${path} ${body}`),
      faults[failure],
    );
    await workers[0]?.saying('Ready');
    await fault.fired;
    await expectUpgraded(s);
  });
}
