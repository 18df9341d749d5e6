import { expect, test } from 'vitest';
import { watcherOf } from '../../client/watcher.js';
import { eventually } from '../support/processes.js';
import { LEAVER, page, pathOf } from '../support/sample.js';
import { messageWith } from '../support/slack-user.js';
import { hostedStage, localStage, SHORT } from '../support/stage.js';

test.concurrent("an answer that may be the owner's waits for the squad, whose own review needs no review to be asking", async (t) => {
  const typed = (owner: string) =>
    page({ owner }).replace('\n\n## What', '\n* **Last reviewed:** 2026-10-01\n\n## What');
  const s = await localStage(t, { files: { [pathOf('dispatch')]: typed('Platform Services — Dana') } });
  const notMine = ['confirm', 'dispatch', '--person', 'dana@example.com', '--not-mine'];
  expect(JSON.parse((await s.lapse(...notMine, '--json')).stdout)).toMatchObject({ result: 'pending' });
  await eventually(() => expect(s.said.join()).toContain(`lapse ${notMine.join(' ')} --squad`));
  expect(await s.client.status()).toEqual([]);
  await expect(s.client.confirm('dispatch', { squad: true, notMine: true })).rejects.toThrow('--person');

  const branch = (await s.lapse('confirm', 'dispatch', '--squad')).stdout.match(/lapse\/review-\S+/)?.[0] ?? '';
  s.commit({ [pathOf('dispatch')]: typed('Dana, Platform Services') });
  await eventually(() =>
    expect(s.git('show', `${branch}:${pathOf('dispatch')}`)).toMatch(
      /Dana, Platform Services\n.*reviewed:\*\* (?!2026-10-01)/,
    ),
  );
  expect((await s.lapse('status')).stdout).toContain(branch);

  // The answer was for an owner field that has changed since, so it must be given again.
  expect(await s.lapse(...notMine, '--squad')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('out of date'),
  });
  await s.client.confirm('dispatch', { person: 'dana@example.com', notMine: true });
  expect((await s.lapse(...notMine, '--squad')).stdout).toContain('The clock runs: dispatch needs a new owner by');
});

test.concurrent('the squad hears of a restore and its reason at once, though the next look is an hour away', async (t) => {
  const s = await hostedStage(t, { clock: { ...SHORT, poll: '1h' } });
  await s.client.offboard(LEAVER);
  await s.until('proposed');
  await s.github.merge(1);
  await watcherOf(s.temporal).look();
  await s.until('frozen');
  expect(await s.lapse('restore', 'dispatch', '--reason', 'INC-204: no routes')).toMatchObject({ code: 0, stderr: '' });
  for (const channel of [s.slack.squad, s.slack.workRequests])
    await messageWith('Reason: INC-204: no routes', () => s.slack.messages(channel));
});
