import type { WebClient } from '@slack/web-api';
import { expect, test } from 'vitest';
import { TransientError } from '../../config/errors.js';
import { slackChat } from '../../services/slack/chat.js';
import { LEAVER, MARA } from '../support/sample.js';
import { type Simulation, simulation } from './simulation.js';

test('a move to Slack, and then to another channel, each open one thread, though every reply is lost once', async () => {
  const s = simulation({ clock: { maxExtension: '10d', reminders: [] } });
  await s.notice(LEAVER);
  const posts: { channel: string; thread_ts?: string; ts: string }[] = [];
  const web = {
    paginate: (_method: string, { channel }: { channel: string }) => [
      { messages: posts.filter((post) => post.channel === channel) },
    ],
    chat: {
      async postMessage(post: { channel: string }) {
        posts.push({ ...post, ts: String(posts.length + 1) });
        throw new TransientError('The reply was lost.');
      },
      update: async () => {},
    },
  } as unknown as WebClient;

  for (const channel of ['C1', 'C2', 'C2']) {
    Object.assign(s.chat, slackChat(web, { channel } as never, 'depot'));
    await s.act({ type: 'extend', duration: 1000, reason: 'holidays' });
    await s.wait(3);
  }
  expect(posts.map(({ channel, thread_ts = 'top' }) => `${channel} ${thread_ts}`)).toEqual([
    'C1 top',
    'C1 1',
    'C2 top',
    'C2 3',
    'C2 3',
  ]);
});

test("a counterpart's new channel gets a thread, and the old one hears no more", async () => {
  const s = simulation({ owner: `${MARA}, Routing, #routing` });
  await s.notice(LEAVER);
  s.edit({ owner: `${MARA}, Routing, #fleet` });
  await s.wait(2);
  await s.cancel();
  const heard = (channel: string) => s.said.filter(({ to }) => to.endsWith(channel)).length;
  expect([heard('routing'), heard('fleet')]).toEqual([1, 2]);
});

test('with no Slack, the pull request lists no reminder as delivered', async () => {
  const s = simulation();
  await s.notice(LEAVER);
  await s.wait(31);
  expect(s.repository.body()).toContain("only went to the worker's output");
  expect(s.repository.body()).not.toContain('Reminders delivered');
});

test('an opening message that an outage delayed is followed by the newest reminder, in every thread', async () => {
  const s = simulation({ owner: `${MARA}, Routing, #routing` });
  s.outages.add('slack');
  await s.notice(LEAVER);
  await s.wait(15);
  s.outages.clear();
  await s.wait(1);
  for (const audience of ['squad', 'channel:#routing'])
    expect(s.said.filter(({ to }) => to === audience).map(({ text }) => text)).toEqual([
      expect.stringMatching(/^(Depot: )?dispatch needs a new owner/),
      expect.stringMatching(/^Reminder/),
    ]);
});

test('a channel that the page names later is owed no earlier reminder', async () => {
  const s = simulation();
  await s.notice(LEAVER);
  await s.wait(9);
  s.edit({ owner: `${MARA}, Routing, #routing` });
  await s.wait(6);
  // The edit is seen at the next daily look.
  expect(s.said.filter(({ to }) => to === 'channel:#routing').map(({ day }) => Math.floor(day))).toEqual([10, 14]);
});

test.each([
  ['is still open', 1, () => {}],
  ['has been merged', 0, (s: Simulation) => s.repository.merge()],
])('after an outage, a freeze that %s gets %i requests for a review', async (_, count, meanwhile) => {
  const s = simulation();
  await s.notice(LEAVER);
  s.outages.add('slack');
  await s.wait(30);
  meanwhile(s);
  await s.wait(1);
  s.outages.clear();
  await s.wait(1);
  expect(s.said.filter(({ to }) => to === 'work-requests')).toHaveLength(count);
  expect(s.said.filter(({ to, text }) => to === 'squad' && text.includes('open for review'))).toHaveLength(count);
});
