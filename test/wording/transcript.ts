/** Slack's messages as their reader sees them, in a form that shows well in a diff. */

import type { WebClient } from '@slack/web-api';
import { slackChat } from '../../services/slack/chat.js';
import { type Simulation, START } from '../lifecycle/simulation.js';
import { blocksSchema } from '../support/slack-blocks.js';
import type { Json } from '../support/slack-server.js';

export const isLoud = (post: Json) => !post.thread_ts || String(post.reply_broadcast) === 'true';

/** Slack shows a time in the reader's own zone. Here it is ⟨its fallback⟩. */
const readable = (text: string) =>
  text.replace(/<!date\^[^|]*\|([^>]*)>/g, '⟨$1⟩').replace(/<https?:[^|]*\|([^>]*)>/g, '[$1]');

export function shown({ blocks }: Json): string {
  const lines = blocks.map((block: Json) => {
    if (block.type === 'section') return readable(block.text.text);
    if (block.type === 'context') return `(${readable(block.elements[0].text)})`;
    return block.elements.map((it: Json) => `[ ${(it.text ?? it.placeholder).text} ]`).join(' ');
  });
  return lines.join('\n');
}

export function entry(post: Json, when = ''): string {
  const how = post.isEdit
    ? 'the first post is rewritten'
    : !post.thread_ts
      ? 'NEW POST'
      : isLoud(post)
        ? 'REPLY, SENT TO THE CHANNEL'
        : 'quiet reply';
  return `${when}${how}\n${shown(post).replace(/^/gm, '    ')}\n`;
}

/** Every word that Slack is sent for a message, as a strict reader would count them. */
export function wordsIn({ blocks }: Json): string[] {
  const texts: string[] = [];
  JSON.stringify(blocks, (key, value) =>
    key === 'text' && typeof value === 'string' && texts.push(value) ? undefined : value,
  );
  return texts.join(' ').split(/\s+/).filter(Boolean);
}

/** Gives the simulation the real Slack adapter, and returns all that it sends. `#routing` is CROUTING, and Lena's own channel is DLENA. */
export function inSlack(s: Simulation, settings = {}): Json[] {
  const sent: Json[] = [];
  const record = async (call: Json) => {
    blocksSchema.parse(call.blocks);
    return { ts: String(sent.push({ ...call, day: Math.round((s.now() - START) / 86_400_000) })) };
  };
  const channels = ['routing', 'billing'].map((name) => ({ name, id: `C${name.toUpperCase()}` }));
  const web = {
    paginate: () => [{ channels }],
    users: { lookupByEmail: async ({ email }: Json) => ({ user: { id: `U${email.split('@')[0].toUpperCase()}` } }) },
    conversations: { open: async ({ users }: Json) => ({ channel: { id: `D${users.slice(1)}` } }) },
    chat: { postMessage: record, update: (call: Json) => record({ ...call, isEdit: true }) },
  } as unknown as WebClient;
  const slack = { channel: 'CSQUAD', ...settings };
  Object.assign(s.chat, slackChat(web, slack as never, 'depot'));
  return sent;
}
