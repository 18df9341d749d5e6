import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { eventually } from '../support/processes.js';
import { FROZEN, LEAVER, page, pathOf, ROSTER, roster } from '../support/sample.js';
import { clickOn, env, messageWith, press, signed, slash } from '../support/slack-user.js';
import { type HostedStage, hostedStage, SHORT } from '../support/stage.js';

const users = [
  { name: 'Tomas Brandt', email: 'tomas@example.com' },
  { name: 'Yuna Park', email: 'yuna@example.com' },
  { name: 'Mara Lindqvist', email: 'mara@example.com' },
  { name: 'A Guest', email: 'guest@example.com', guest: true },
  { name: 'A Bot', email: 'bot@example.com', bot: true },
  { name: 'A Visitor', email: 'visitor@example.org', external: true },
];

/** What Slack would send for a click on the opening message as it stands now. */
async function button(s: HostedStage) {
  await s.hears('dispatch');
  const [message] = await s.slack.messages(s.slack.squad);
  const action = message?.blocks?.find(({ type }) => type === 'actions')?.elements[0];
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
  expect(await press(s, click('Mara Lindqvist'))).toContain(
    'has left, is leaving or has given up this page, and cannot claim',
  );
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
  const [winner, other] = claimant?.startsWith('Tomas') ? ['Tomas Brandt', 'Yuna Park'] : ['Yuna Park', 'Tomas Brandt'];
  expect(await press(s, click(winner))).toBe(`It is owned by ${claimant} already.`);
  expect(await s.github.pulls()).toHaveLength(1);
  expect(await press(s, click(other))).toContain('The page names them once the change is merged');
});

test.concurrent('people of another company can press, ask and be picked for nothing, and are told so where the app is not', async (t) => {
  const outsiders = [
    { name: 'From Their Workspace', email: 'one@example.org', external: true, inSquad: true },
    { name: 'From Their Grid', email: 'two@example.org', external: true, inSquad: true, teams: ['T0ELSEWHERE'] },
  ];
  const colleague = { name: 'From Our Grid', email: 'three@example.com', inSquad: true, teams: ['T0SISTER'] };
  const s = await hostedStage(t, { env, users: [...outsiders, colleague] });
  await s.client.offboard(LEAVER);
  const opening = await messageWith('needs a new owner', () => s.slack.messages(s.slack.squad));
  const channel = s.slack.counterpart;
  await s.slack.removeBot(channel);

  for (const { name } of outsiders) {
    expect(await press(s, clickOn(s, opening, 'Claim', name, { channel }))).toContain('Only a full member');
    const suggestion = (who: string, pick: string) => clickOn(s, opening, 'Suggest someone', who, { pick, channel });
    expect(await press(s, suggestion(name, colleague.name))).toContain('Only a full member');
    expect(await press(s, suggestion(colleague.name, name))).toContain('Pick a full member');
    expect((await slash(s, name, '', { channel_id: channel })).text).toContain('Only a full member');
    expect((await slash(s, colleague.name, `offboard <@${s.slack.user(name).id}>`)).text).toContain('a visitor');
  }
  expect((await s.status()).state).toBe('counting');

  // A response_url lasts half an hour, and five answers.
  s.slack.intercept('response', { status: 404 });
  await press(s, clickOn(s, opening, 'Claim', colleague.name));
  expect((await s.until('claiming')).claimant).toContain(colleague.email);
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
  expect(await press(s, click('Tomas Brandt'))).toContain('restores what the freeze took');
  expect(await s.github.read(ROSTER, (await s.until('claiming', 'routing')).branch)).toBe(roster());
});

test.concurrent('the slash command shows the status to members, and a directory can refuse a claimant', async (t) => {
  const s = await hostedStage(t, {
    env,
    users: [...users, { name: 'Oskar Holm', email: 'oskar@example.com', deleted: true }],
  });
  const ask = async (who: string, text = '') => JSON.stringify(await slash(s, who, text));
  expect(await ask('Yuna Park')).toContain('No lapse is open');
  await s.client.offboard(LEAVER);
  await eventually(async () => expect(await ask('Yuna Park')).toContain('`dispatch` is counting: 30 days left'));
  expect(await ask('Yuna Park', 'dispatch')).toMatch(/vans:write.*lapse_claim/);
  expect(await ask('Yuna Park', '<!channel>')).toContain('&lt;!channel&gt; has no lapse');
  expect(await ask('Yuna Park', 'help')).toContain('/lapse offboard @person');
  expect(await slash(s, 'Yuna Park', 'help')).toHaveProperty('response_type', 'ephemeral');
  // The GitHub stand-in is a host that is not Slack's.
  expect(await slash(s, 'Yuna Park', 'help', { response_url: `${s.github.url}/not-slack` })).toHaveProperty('channel');
  expect(JSON.stringify(s.github.requests)).not.toContain('not-slack');
  expect(await ask('A Guest')).not.toContain('dispatch');
  await eventually(async () =>
    expect((await s.client.claim('billing', { owner: 'oskar@example.com' })).message).toContain(
      'has left, and cannot claim. Slack: Account',
    ),
  );
});

test.concurrent('a click arrives over Socket Mode, which outlasts a token refused at the start and at a reconnect', async (t) => {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  t.onTestFinished(() => server.close());
  await once(server, 'listening');
  const s = await hostedStage(t, { env: { SLACK_APP_TOKEN: 'xapp-test' }, users, worker: false });
  const url = `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const connect = async () => {
    s.slack.intercept('apps.connections.open', { body: { ok: true, url } });
    const [socket] = await once(server, 'connection');
    socket.send(JSON.stringify({ type: 'hello' }));
    return socket;
  };
  const refuse = () => s.slack.intercept('apps.connections.open', { body: { ok: false, error: 'invalid_auth' } });
  refuse();
  const [first, worker] = await Promise.all([connect(), s.startWorker()]);
  refuse();
  first.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
  const socket = await connect();
  expect(await (await fetch(`${worker.url}/metrics`)).text()).toMatch(
    /^lapse_slack_failures_total\{kind="socket".*\} 2$/m,
  );

  await s.client.offboard(LEAVER);
  socket.send(JSON.stringify({ type: 'interactive', envelope_id: 'one', payload: (await button(s))('Tomas Brandt') }));
  expect(JSON.parse((await once(socket, 'message'))[0])).toMatchObject({ envelope_id: 'one' });
  expect((await s.until('claiming')).claimant).toBe('Tomas Brandt (tomas@example.com)');
});

test.concurrent('the squad gives a notice from Slack, and settles its possible matches', async (t) => {
  const s = await hostedStage(t, {
    env,
    users: [...users, { name: 'Ines Vidal', email: 'ines@example.com', inSquad: true }],
    files: {
      [pathOf('gates')]: page({ owner: 'Mara, Yard', principals: '`gates`' }),
      [pathOf('tolls')]: page({ owner: 'M. Lindqvist and Yuna Park (yuna@example.com), Roads', principals: '`tolls`' }),
      [pathOf('wash')]: page({ owner: 'Mara Lindqvist (ml@example.com), Yard', principals: '`wash`' }),
    },
  });
  const command = `offboard <@${s.slack.user('Mara Lindqvist').id}|mara>`;
  expect((await slash(s, 'Yuna Park', command)).text).toContain("Only a member of the squad's channel");
  expect((await slash(s, 'Ines Vidal', 'offboard mara')).text).toContain('Write /lapse offboard @person');
  const preview = await slash(s, 'Ines Vidal', command);
  expect(JSON.stringify(preview.blocks)).toContain('`dispatch`');
  expect(await s.client.status()).toEqual([]);
  expect(await press(s, clickOn(s, preview, 'Give this notice', 'Yuna Park'))).toContain('Only a member');
  expect(await press(s, clickOn(s, preview, 'Give this notice', 'Ines Vidal'))).toContain('Notice is given');
  await s.until('counting');

  const squad = () => s.slack.messages(s.slack.squad);
  const opening = await messageWith('needs a new owner', squad);
  expect(await press(s, clickOn(s, opening, 'Suggest someone', 'Mara Lindqvist', { pick: 'Yuna Park' }))).toContain(
    'has left',
  );
  const matches = await messageWith('needs a look', squad);
  const verdict = (label: string, page: string, who = 'Ines Vidal') => clickOn(s, matches, label, who, { page });
  expect(await press(s, verdict('Start the clock', 'gates', 'Yuna Park'))).toContain('Only a member');
  const dismissal = verdict('Somebody else', 'gates');
  for (const _ of ['first delivery', 'second']) expect(await press(s, dismissal)).toBe('No clock was started.');
  expect(await press(s, verdict('Start the clock', 'gates'))).toContain('The clock runs until');
  expect(await press(s, verdict('Start the clock', 'tolls'))).toContain('while the page also names Yuna Park');
  expect(await press(s, verdict('Start the clock', 'wash'))).toContain('The clock runs until');
  const { replies } = await messageWith('needs a look', squad);
  expect(replies.map(({ text }: { text: string }) => text)).toEqual([
    expect.stringMatching(/^Ines Vidal.*gates does not mean Mara/),
    expect.stringMatching(/^Ines Vidal.*owned gates/),
    expect.stringMatching(/^Ines Vidal.*owned tolls/),
    expect.stringMatching(/^Ines Vidal.*owned wash/),
  ]);
});

test.concurrent("a possible match by the leaver's other name can be started", async (t) => {
  const s = await hostedStage(t, {
    env,
    users: [...users, { name: 'Ines Vidal', email: 'ines@example.com', inSquad: true }],
    files: { [pathOf('gates')]: page({ owner: 'David Chen, Yard', principals: '`gates`' }) },
  });
  await s.client.offboard({ name: 'Wei Chen', email: 'wc@example.com', mayAlsoBe: ['David Chen'] });
  const matches = await messageWith('needs a look', () => s.slack.messages(s.slack.squad));
  await s.client.offboard({ email: 'wc@example.com' });
  const click = clickOn(s, matches, 'Start the clock', 'Ines Vidal', { page: 'gates' });
  expect(await press(s, click)).toContain('The clock runs until');
});
