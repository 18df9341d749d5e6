import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { eventually } from '../support/processes.js';
import { FROZEN, LEAVER, page, pathOf, ROSTER, roster } from '../support/sample.js';
import { type HostedStage, hostedStage, SHORT } from '../support/stage.js';

const env = { SLACK_SIGNING_SECRET: 'signing-secret' };
const users = [
  { name: 'Tomas Brandt', email: 'tomas@example.com' },
  { name: 'Yuna Park', email: 'yuna@example.com' },
  { name: 'Mara Lindqvist', email: 'mara@example.com' },
  { name: 'A Guest', email: 'guest@example.com', guest: true },
  { name: 'A Bot', email: 'bot@example.com', bot: true },
  { name: 'A Visitor', email: 'visitor@example.org', external: true },
];

function signed(s: HostedStage, form: Record<string, string>, { age = 0, secret = env.SLACK_SIGNING_SECRET } = {}) {
  const body = new URLSearchParams(form).toString();
  const timestamp = String(Math.floor(Date.now() / 1000) - age);
  const signature = `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`;
  return fetch(`${s.url}/v1/slack`, {
    method: 'POST',
    body,
    headers: { 'x-slack-request-timestamp': timestamp, 'x-slack-signature': signature },
  });
}

/** What Slack would send for a click on the opening message as it stands now. */
async function button(s: HostedStage) {
  await s.hears('dispatch');
  const [message] = await s.slack.messages(s.slack.squad);
  const action = message?.blocks?.at(-1)?.elements[0];
  expect(action).toHaveProperty('confirm');
  let clicks = 0;
  return (who: string, more = {}) => ({
    type: 'block_actions',
    team: { id: 'T000000001' },
    user: { id: s.slack.user(who).id },
    channel: { id: s.slack.squad },
    message: { ts: message?.ts },
    actions: [{ ...action, action_ts: `${++clicks}.0`, ...more }],
  });
}

/** Returns what the clicker is told in private. */
async function press(s: HostedStage, click: { user: { id?: string } }) {
  const told = () => s.slack.ephemerals().filter(({ user }) => user === click.user.id);
  const before = told().length;
  expect((await signed(s, { payload: JSON.stringify(click) })).status).toBe(200);
  await eventually(() => expect(told()).toHaveLength(before + 1));
  return told().at(-1)?.text;
}

test.concurrent('the Claim button refuses who it should, and two clicks at once give one claim', async (t) => {
  const s = await hostedStage(t, { env, users });
  await s.client.offboard(LEAVER);
  const click = await button(s);
  const payload = JSON.stringify(click('Tomas Brandt'));
  const forged = [
    fetch(`${s.url}/v1/slack`, { method: 'POST', body: payload }),
    signed(s, { payload }, { age: 400 }),
    signed(s, { payload }, { secret: 'wrong' }),
  ];
  expect((await Promise.all(forged)).map(({ status }) => status)).toEqual([401, 401, 401]);
  for (const who of ['A Guest', 'A Bot', 'A Visitor'])
    expect(await press(s, click(who))).toContain('Only a full member');
  expect(await press(s, click('Mara Lindqvist'))).toContain('has left or is leaving, and cannot claim');
  expect(await press(s, click('Yuna Park', { value: 'elsewhere/dispatch' }))).toContain('another register');
  expect([(await s.status()).state, await s.heard()]).toEqual([
    'counting',
    [expect.stringContaining('needs a new owner')],
  ]);

  const answers = await Promise.all([press(s, click('Tomas Brandt')), press(s, click('Yuna Park'))]);
  expect(answers.filter((answer) => answer.includes('has already claimed'))).toHaveLength(1);
  const { branch, claimant, proposal } = await s.until('claiming');
  expect(claimant).toMatch(/^\w+ \w+ \(\w+@example.com\)$/);
  expect(await s.github.read(pathOf('dispatch'), branch)).toContain(`${claimant}, Routing`);
  await s.hears('is open for review');
  const [opening] = await s.slack.messages(s.slack.squad);
  expect(opening?.text).toBe(`dispatch is being claimed by ${claimant}`);
  expect(JSON.stringify(opening?.replies.at(-1)?.blocks)).toContain(proposal?.url);

  await s.github.merge(1);
  await s.until('claimed');
  expect(await press(s, click('Tomas Brandt'))).toContain(`It is owned by ${claimant}`);
  expect(await s.github.pulls()).toHaveLength(1);
});

test.concurrent('an old button on a page since renamed and frozen asks for the restore', async (t) => {
  const s = await hostedStage(t, { env, users, clock: SHORT });
  await s.client.offboard(LEAVER);
  const click = await button(s);
  await s.until('proposed');
  await s.github.commit({ [pathOf('dispatch')]: null, [pathOf('routing')]: page() });
  await s.until('proposed', 'routing');
  await s.github.merge(2);
  await s.until('frozen', 'routing');
  expect(await s.github.read(ROSTER)).toBe(FROZEN);
  expect(await press(s, click('Tomas Brandt'))).toContain('What the freeze took comes back');
  expect(await s.github.read(ROSTER, (await s.until('claiming', 'routing')).branch)).toBe(roster());
});

test.concurrent('the slash command shows the status to members, and a directory can refuse a claimant', async (t) => {
  const s = await hostedStage(t, {
    env,
    users: [...users, { name: 'Oskar Holm', email: 'oskar@example.com', deleted: true }],
  });
  const ask = async (who: string, text = '') =>
    (await signed(s, { command: '/lapse', text, user_id: s.slack.user(who).id ?? '', team_id: 'T000000001' })).text();
  expect(await ask('Yuna Park')).toContain('No lapse is open');
  await s.client.offboard(LEAVER);
  await eventually(async () => expect(await ask('Yuna Park')).toContain('`dispatch` is counting: 30 days left'));
  expect(await ask('Yuna Park', 'dispatch')).toMatch(/"ephemeral".*vans:write.*lapse_claim/);
  expect(await ask('Yuna Park', '<!channel>')).toContain('&lt;!channel&gt; has no lapse');
  expect(await ask('A Guest')).not.toContain('dispatch');
  await eventually(async () =>
    expect((await s.client.claim('billing', { owner: 'oskar@example.com' })).message).toContain(
      'has left, and cannot claim. Slack: Account',
    ),
  );
});

test.concurrent('a click arrives over Socket Mode too', async (t) => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  t.onTestFinished(() => server.close());
  await once(server, 'listening');
  const s = await hostedStage(t, { env: { SLACK_APP_TOKEN: 'xapp-test' }, users, worker: false });
  await expect(s.startWorker()).rejects.toThrow('SLACK_APP_TOKEN must be an app-level token');
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  s.slack.intercept('apps.connections.open', { body: { ok: true, url } }, { times: 2 });
  const [[socket]] = await Promise.all([once(server, 'connection'), s.startWorker()]);
  socket.send(JSON.stringify({ type: 'hello' }));

  await s.client.offboard(LEAVER);
  socket.send(JSON.stringify({ type: 'interactive', envelope_id: 'one', payload: (await button(s))('Tomas Brandt') }));
  expect(JSON.parse((await once(socket, 'message'))[0])).toMatchObject({ envelope_id: 'one' });
  expect((await s.until('claiming')).claimant).toBe('Tomas Brandt (tomas@example.com)');
});
