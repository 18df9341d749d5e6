import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { submit } from '../../client/jobs.js';
import { watcherOf } from '../../client/watcher.js';
import { freePort } from '../../temporal-config/ports.js';
import { eventually, launch, oneMessage } from '../support/processes.js';
import { LEAVER } from '../support/sample.js';
import { hostedStage, localStage, SHORT } from '../support/stage.js';

test.concurrent('an unknown page, an unreachable Temporal and a missing worker each get one message', async (t) => {
  const s = await localStage(t, { worker: false });
  const nobody = { TEMPORAL_ADDRESS: `127.0.0.1:${await freePort()}` };
  expect(await s.lapse('claim', 'dispach', '--owner', 'Tomas')).toMatchObject(oneMessage(2, 'Did you mean dispatch'));
  expect(await s.lapse('offboard', '--email', 'mara', '--learned', 'Tuesday')).toMatchObject(
    oneMessage(2, /email: .*learned: /),
  );
  expect(await launch(['status'], s.root, nobody).done).toMatchObject(
    oneMessage(1, 'Cannot reach Temporal at 127.0.0.1'),
  );
  expect(await s.lapse('offboard', '--email', LEAVER.email)).toMatchObject(
    oneMessage(1, /No worker is running.*The notice is stored/),
  );
  expect(await s.lapse('status', '--json')).toMatchObject({
    code: 0,
    stdout: '[]\n',
    stderr: expect.stringMatching(/No worker is running.*1 notice stored/s),
  });
});

test.concurrent('a worker with a refused token says which, and exits', async (t) => {
  const s = await hostedStage(t, { worker: false });
  s.slack.revoke();
  expect(await s.lapse('worker')).toMatchObject(oneMessage(1, 'Renew SLACK_BOT_TOKEN'));
  s.github.revoke();
  expect(await s.lapse('worker')).toMatchObject(oneMessage(1, 'renew GITHUB_TOKEN'));
});

test.concurrent('doctor passes a sound set-up, names each fault of a broken one, and writes nothing', async (t) => {
  const s = await hostedStage(t, { asApp: true });
  const failures = async () => {
    const { code, stdout } = await s.lapse('doctor', '--json');
    const failed = JSON.parse(stdout).filter(({ result }) => result === 'fail');
    return { code, ...Object.fromEntries(failed.map(({ check, detail }) => [check, detail])) };
  };
  expect(await failures()).toEqual({ code: 0 });
  await s.slack.removeBot(s.slack.squad);
  await s.slack.archive(s.slack.workRequests);
  s.github.revoke();
  await eventually(async () => expect((await watcherOf(s.temporal).status())?.blocked).toContain('401'));
  expect(await failures()).toEqual({
    code: 1,
    Repository: expect.stringContaining('401'),
    'Squad channel': 'Invite the app to #squad.',
    Watcher: expect.stringMatching(/blocked.*401/),
    'Work requests': '#work-requests is archived.',
  });
  expect([await s.heard(), await s.github.branches()]).toEqual([[], ['main']]);
});

test.concurrent('status, extend and audit tell who did what, and why', async (t) => {
  const s = await localStage(t, { clock: { ...SHORT, grace: '1d', maxExtension: '2d' } });
  await s.client.offboard(LEAVER);
  expect((await s.lapse('extend', 'dispatch', '--by', '2d', '--reason', 'Holidays', '--as', 'Lena')).code).toBe(0);
  expect((await s.lapse('status', 'dispatch')).stdout).toMatch(
    /is counting: 3 days left.*At stake: vans:write for dispatch.*Lena extended the clock by 2d \(Holidays\).*The deadline\n$/s,
  );
  await s.client.claim('dispatch', { owner: 'Tomas Brandt', by: 'Tomas' });
  s.git('merge', '--ff-only', (await s.until('claiming')).branch);
  await s.temporal.client.workflow.getHandle((await s.until('claimed')).workflowId).result();
  await s.client.cancel('dispatch', { reason: 'Too late' });

  const audit = async (...args: string[]) => JSON.parse((await s.lapse('audit', '--json', ...args)).stdout);
  await s.listed((runs) => expect(runs[0]?.timeline.at(-1)?.type).toBe('refused'));
  const rows = await audit();
  const story = rows.filter(({ event }) => event !== 'opening').map(({ source, event }) => `${source} ${event}`);
  expect(story).toEqual([
    ...['notice', 'departure', 'counting', 'unowned', 'extended', 'claim', 'proposed', 'claimed'].map(
      (it) => `ledger ${it}`,
    ),
    'temporal refused',
    'change-log claim',
  ]);
  expect(rows.find(({ event }) => event === 'claimed').by).toBe('A Person');

  await s.client.review({ by: 'Lena' });
  await s.client.confirm('billing', { person: 'yuna@example.com' });
  await eventually(async () =>
    expect(await audit('--page', 'billing')).toMatchObject([
      { event: 'review', page: 'billing', by: 'Lena' },
      { event: 'answer', text: expect.stringContaining('No review is asking') },
    ]),
  );
  expect(await audit('--since', '2999-01-01')).toEqual([]);
});

test.concurrent('clocks left under an old name are reported', async (t) => {
  const s = await localStage(t, { worker: false });
  await s.temporal.client.workflow.start('lapse', {
    workflowId: `${s.temporal.taskQueue}/page/dispatch`,
    taskQueue: s.temporal.taskQueue,
  });
  s.write({ 'lapse.yaml': stringify({ ...s.settings, name: `${s.settings.name}-moved` }) });
  await eventually(async () =>
    expect((await s.lapse('status')).stderr).toMatch(new RegExp(`filed under .*${s.settings.name}`)),
  );
});

test.concurrent('a proposal takes the configured prefixes, and is followed to its merge', async (t) => {
  const proposals = { titlePrefix: 'chore(access): ', branchPrefix: 'chore/lapse-' };
  const s = await localStage(t, { clock: { ...SHORT, grace: '1d' }, settings: { proposals } });
  await s.client.offboard(LEAVER);
  await s.client.claim('dispatch', { owner: 'Tomas Brandt', by: 'Tomas' });
  const { branch } = await s.until('claiming');
  expect(branch).toMatch(/^chore\/lapse-dispatch-claim-/);
  expect(s.git('log', '-1', '--format=%s', branch)).toMatch(/^chore\(access\): Record the new owner/);
  s.git('merge', '--ff-only', branch);
  await s.until('claimed');
});

test.concurrent('cancel --since spares older clocks and catches a notice on its way', async (t) => {
  const s = await localStage(t);
  await s.client.start('billing', { reason: 'Disbanded' });
  const since = new Date().toISOString();
  const reason = 'A bad feed';
  await expect(s.client.cancelSince('Tuesday', { reason })).rejects.toThrow('not a time');
  await expect(s.client.cancel('billing', { reason, person: ' ' })).rejects.toThrow('not one person');
  expect((await s.lapse('cancel', 'billing', '--since', since, '--reason', reason)).code).toBe(2);
  await s.listed((runs) => expect(runs).toHaveLength(1));
  expect((await s.client.cancelSince('2020-01-01', { reason, dryRun: true })).pages).toMatchObject([
    { page: 'billing', result: 'planned' },
  ]);

  await s.client.offboard(LEAVER);
  const onItsWay = await submit(
    s.temporal,
    { notices: [{ person: { email: 'yuna@example.com' }, source: 'a feed' }], feed: 'okta', by: 'a test' },
    'late',
  );
  const report = await s.client.cancelSince(since, { reason });
  await s.temporal.client.workflow.getHandle(onItsWay).result();
  expect(report.pages).toContainEqual(expect.objectContaining({ page: 'dispatch', result: 'accepted' }));
  // The command waits only for the pages in its report, and billing may have been in the middle of a turn.
  await eventually(async () => expect((await s.status('billing')).leavers).toEqual([]));
  expect([(await s.status()).state, (await s.status('billing')).state]).toEqual(['cancelled', 'counting']);
});
