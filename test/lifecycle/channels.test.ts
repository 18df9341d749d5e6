import type { WebClient } from '@slack/web-api';
import { expect, test } from 'vitest';
import { deliver as deliverActivity } from '../../activities/messaging.js';
import { deliver } from '../../lifecycle/deliveries.js';
import { tellSquad } from '../../lifecycle/outbox.js';
import type { Ports } from '../../lifecycle/ports.js';
import { slackChat } from '../../services/slack/chat.js';
import { LEAVER, MARA } from '../support/sample.js';
import { simulation } from './simulation.js';

test('a move to Slack, and then to another channel, each open one thread, though a reply is lost', async () => {
  const s = simulation();
  await s.notice(LEAVER);
  const pageState = s.ledger().all();
  const posts: { channel: string; thread_ts?: string; ts: string }[] = [];
  const web = {
    paginate: (_method: string, { channel }: { channel: string }) => [
      { messages: posts.filter((post) => post.channel === channel) },
    ],
    chat: {
      postMessage: async (post: { channel: string }) => ({
        ts: String(posts.push({ ...post, ts: String(posts.length + 1) })),
      }),
      update: async () => {},
    },
  } as unknown as WebClient;

  for (const channel of ['C1', 'C2', 'C2']) {
    const chat = slackChat(web, { channel } as never, 'depot');
    const twice: Ports['deliver'] = async (input) => {
      await deliverActivity({ chat, config: {}, now: s.now } as never, input);
      return deliverActivity({ chat, config: {}, now: s.now } as never, { ...input, isRepeat: true });
    };
    tellSquad(pageState, { at: s.now(), type: 'extended', text: 'Extended.' });
    await deliver(pageState, pageState.outbox[0], { now: s.now(), deliver: twice } as Ports);
  }
  expect(posts.map(({ channel, thread_ts = 'top' }) => `${channel} ${thread_ts}`)).toEqual([
    'C1 top',
    'C1 1',
    'C2 top',
    'C2 3',
    'C2 3',
  ]);
  expect(pageState.lapse?.threads.squad).toEqual({ channel: 'C2', ts: '3' });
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
