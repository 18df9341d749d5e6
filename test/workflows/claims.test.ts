import { expect, test } from 'vitest';
import { eventually } from '../support/processes.js';
import { LEAVER, MARA, page, pathOf, ROSTER, roster, TOMAS } from '../support/sample.js';
import { hostedStage, localStage, SHORT } from '../support/stage.js';

test.concurrent('the stock Temporal CLI claims and cancels, and malformed signals are ignored', async (t) => {
  const s = await localStage(t);
  await s.client.offboard(LEAVER);
  const { workflowId } = await s.until('counting');
  const signal = (name: string, ...input: string[]) =>
    s.stockCli('workflow', 'signal', '-w', workflowId, '--name', name, ...input);
  await signal('claim');
  await signal('claim', '--input', '{"owner":7}');
  await signal('cancel', '--input', 'now', '--input-meta', 'encoding=text/plain');
  await signal('extend', '--input', '{"duration":"a week","reason":"x"}');
  await signal('adopt', '--input', '{"from":"x","lapse":{}}');
  await signal('no-such-signal', '--input', '1');

  await signal('claim', '--input', JSON.stringify({ owner: TOMAS }));
  const { branch } = await s.until('claiming');
  expect(s.git('diff', '--name-only', 'main', branch)).toBe(`${pathOf('dispatch')}\n`);
  await signal('cancel', '--input', '{"reason":"She is staying"}');
  await s.until('cancelled');
  await eventually(() =>
    expect(s.said.join('\n')).toContain(
      'Correction: someone with access to Temporal cancelled this lapse (She is staying)',
    ),
  );
  expect(s.branches()).toEqual([]);
});

test.concurrent('a claim closes the open freeze with a comment, and its merge ends the lapse', async (t) => {
  const s = await hostedStage(t, { clock: SHORT });
  await s.client.offboard(LEAVER);
  await s.until('proposed');
  expect(await s.client.claim('dispatch', { owner: MARA })).toMatchObject({ result: 'refused' });
  const claim = { owner: TOMAS, id: 'once' };
  expect((await s.client.claim('dispatch', claim)).result).toBe('accepted');
  expect((await s.client.claim('dispatch', claim)).result).toBe('accepted');
  await s.until('claiming');
  expect(await s.github.pulls()).toMatchObject([
    { state: 'closed', merged: false },
    { state: 'open', title: 'Record the new owner of dispatch' },
  ]);
  expect(await s.github.comments(1)).toEqual([expect.stringContaining('the lapse is now claiming')]);

  await s.github.merge(2, 'rebase');
  const { timeline } = await s.until('claimed');
  expect(timeline.filter(({ type }) => type === 'claim')).toHaveLength(1);
  expect(await s.github.read(pathOf('dispatch'))).toContain(`Counterpart owner:** ${TOMAS}, Routing`);
  expect(await s.github.read(ROSTER)).toBe(roster());
});

test.concurrent('a claim that loses the race against the merge becomes a restore', async (t) => {
  const s = await hostedStage(t, { clock: SHORT });
  await s.client.offboard(LEAVER);
  await s.until('proposed');
  s.github.intercept(/^PATCH .*pulls\/1$/, { meanwhile: () => s.github.merge(1) });
  await s.client.claim('dispatch', { owner: TOMAS });
  const { branch } = await s.until('claiming');
  expect(await s.github.read(ROSTER)).not.toBe(roster());
  expect(await s.github.read(ROSTER, branch)).toBe(roster());
  await s.github.merge(2);
  await s.hears('It restored vans:write to dispatch');
});

test.concurrent('a cancel that loses the race against the merge reports frozen', async (t) => {
  const s = await hostedStage(t, { clock: SHORT });
  await s.client.offboard(LEAVER);
  await s.until('proposed');
  s.github.intercept(/^PATCH .*pulls\/1$/, { meanwhile: () => s.github.merge(1) });
  expect((await s.client.cancel('dispatch', { reason: 'Rehired' })).status?.state).toBe('frozen');
});

test.concurrent('a restore needs git alone', async (t) => {
  const frozen = await localStage(t, { clock: SHORT });
  await frozen.client.offboard(LEAVER);
  const { branch: freeze } = await frozen.until('proposed');
  const files = Object.fromEntries(
    [ROSTER, pathOf('dispatch')].map((path) => [path, frozen.git('show', `${freeze}:${path}`)]),
  );

  const s = await localStage(t, { files });
  const run = await s.lapse('claim', 'dispatch', '--owner', TOMAS);
  const { branch } = await s.until('claiming');
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining(branch) });
  s.git('merge', '--ff-only', branch);
  await s.until('claimed');
  expect(s.git('show', `main:${ROSTER}`)).toBe(roster());
});

test.concurrent('a claim made with no worker running is kept, and beats the deadline that passed meanwhile', async (t) => {
  const s = await localStage(t, { clock: { ...SHORT, grace: '12s' } });
  await s.client.offboard(LEAVER);
  const { deadline } = await s.until('counting');
  await s.stopWorker();
  await expect(s.client.claim('dispatch', { owner: TOMAS })).rejects.toThrow(
    /No worker is running.*The claim is stored/,
  );
  await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(deadline ?? '')));
  await s.startWorker();
  await s.until('claiming');
  expect(s.git('for-each-ref')).not.toContain('-freeze-');
});

test.concurrent('a claim that arrives during the last message of an ended lapse is not lost', async (t) => {
  const s = await hostedStage(t, { clock: SHORT });
  await s.client.offboard(LEAVER);
  const { workflowId } = await s.until('proposed');
  const signal = () => s.temporal.client.workflow.getHandle(workflowId).signal('claim', { owner: TOMAS });
  s.slack.intercept(({ path, body }) => path.endsWith('chat.update') && body.includes('frozen'), { meanwhile: signal });
  await s.github.merge(1);
  expect(await s.github.read(ROSTER, (await s.until('claiming')).branch)).toBe(roster());
});

test.concurrent('a renamed page keeps its deadline and its thread', async (t) => {
  const s = await hostedStage(t);
  await s.client.offboard(LEAVER);
  const { deadline } = await s.until('counting');
  await eventually(async () => expect((await s.status()).timeline.at(-1)?.type).toBe('opening'));
  await s.github.commit({ [pathOf('dispatch')]: null, [pathOf('routing')]: page() });
  expect(await s.until('counting', 'routing')).toMatchObject({ deadline });
  expect(await s.until('retired')).toMatchObject({ renamedTo: 'routing' });
  await s.hears('is now called routing');
  expect(await s.slack.messages(s.slack.squad)).toHaveLength(1);
});
