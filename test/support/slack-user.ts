/** What Slack sends to the worker when a person presses a button or types a command. */
import { createHmac } from 'node:crypto';
import { expect } from 'vitest';
import { eventually } from './processes.js';
import type { Json } from './slack-server.js';
import type { HostedStage } from './stage.js';

export const env = { SLACK_SIGNING_SECRET: 'signing-secret' };

export function signed(
  s: HostedStage,
  form: Record<string, string>,
  { age = 0, secret = env.SLACK_SIGNING_SECRET } = {},
) {
  const body = new URLSearchParams(form).toString();
  const timestamp = String(Math.floor(Date.now() / 1000) - age);
  const signature = `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`;
  return fetch(`${s.url}/v1/slack`, {
    method: 'POST',
    body,
    headers: { 'x-slack-request-timestamp': timestamp, 'x-slack-signature': signature },
  });
}

/** Returns what the sender is told in private. */
async function send(s: HostedStage, user: string, form: Record<string, string>): Promise<Json> {
  const told = () => s.slack.ephemerals().filter((reply) => reply.user === user);
  const before = told().length;
  const response = await signed(s, form);
  expect([response.status, await response.text()]).toEqual([200, '']);
  await eventually(() => expect(told()).toHaveLength(before + 1), 30_000);
  return told()[before];
}

const responseUrl = (s: HostedStage, user: string, from: 'click' | 'command') =>
  `${s.slack.url}response?${new URLSearchParams({ user, from })}`;

export function deliver(s: HostedStage, click: Json) {
  const payload = { response_url: responseUrl(s, click.user.id, 'click'), ...click };
  return send(s, click.user.id, { payload: JSON.stringify(payload) });
}

export const press = async (s: HostedStage, click: Json): Promise<string> => (await deliver(s, click)).text;

export function slash(s: HostedStage, who: string, text = '', more = {}) {
  const user_id = s.slack.user(who).id;
  return send(s, user_id, {
    command: '/lapse',
    text,
    user_id,
    channel_id: s.slack.squad,
    team_id: 'T000000001',
    response_url: responseUrl(s, user_id, 'command'),
    ...more,
  });
}

let clicks = 0;

/** A click on the button with this label, in the row of `page`. As in Slack, a picker sends only ids. */
export function clickOn(
  s: HostedStage,
  message: Json,
  label: string,
  who: string,
  { page = '', pick = '', channel = s.slack.squad } = {},
) {
  const [action] = message.blocks.flatMap(({ block_id, elements = [] }: Json) =>
    elements
      .filter((it: Json) => (it.text ?? it.placeholder).text === label && (it.value ?? block_id).includes(`/${page}`))
      .map(({ type, action_id, value }: Json) => ({ type, action_id, block_id, value })),
  );
  expect(action, label).toBeDefined();
  return {
    type: 'block_actions',
    team: { id: 'T000000001' },
    user: { id: s.slack.user(who).id },
    channel: { id: message.channel ?? channel },
    message: message.ts && { ts: message.ts },
    actions: [{ ...action, action_ts: `${++clicks}.5`, selected_user: pick ? s.slack.user(pick).id : undefined }],
  };
}

/** Waits for a message that holds these words. */
export function messageWith(words: string, read: () => Promise<Json[]>): Promise<Json> {
  return eventually(async () => {
    const found = (await read()).find(({ blocks }) => JSON.stringify(blocks).includes(words));
    if (!found) throw new Error(`No message says "${words}"`);
    return found;
  }, 30_000);
}
