import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { restore } from '../../client/restore.js';
import { isoDay } from '../../config/dates.js';
import { DAY } from '../../config/duration.js';
import { packageFile } from '../../config/package.js';
import { startProxy } from '../support/proxy.js';
import { LEAVER, PAGES, page, pathOf, ROSTER, ROSTER_SECRET, roster, TOMAS } from '../support/sample.js';
import { hostedStage, localStage } from '../support/stage.js';
import { visitor } from './visitor.js';

const daysAgo = (days: number) => new Date(Date.now() - days * DAY).toISOString();
const clock = { poll: '1s', minNotice: '0d' };

test('a newcomer can follow the sample register by keyboard, in the dark and on a phone', async (t) => {
  const settings = {
    name: 'depot',
    register: { directory: 'docs/relationships' },
    roster: { files: ['charts/depot/values.yaml'], clients: 'oauth.clients' },
    scopes: { openapi: 'docs/openapi.yaml' },
  };
  const s = await localStage(t, { settings, clock });
  for (const folder of ['docs', 'charts'])
    cpSync(packageFile(`examples/register/${folder}`), join(s.root, folder), { recursive: true });
  s.git('add', 'docs', 'charts');
  s.git('commit', '--message=Add the sample register');
  const leavers = [
    { email: 'idris@example.com', learned: daysAgo(31) },
    { email: 'mara@example.com', learned: daysAgo(18) },
    { email: 'emil@example.com' },
  ];
  await s.client.offboard(leavers, { by: 'the squad' });
  const { branch } = await s.until('proposed', 'workshop');
  const { reminders } = await s.until('counting');
  await s.listed((runs) =>
    expect(runs.map(({ state }) => state).sort()).toEqual(['counting', 'counting', 'proposed', 'watching']),
  );
  const v = await visitor(t, s.url);
  const complaints: string[] = [];
  v.page.on('console', (message) => /favicon/.test(message.location().url) || complaints.push(message.text()));

  await v.sees('/', 'The freeze awaits review', 'Mara Lindqvist has left', '24 pages');
  expect(await v.text('main > section:first-of-type')).toMatch(/^Needs a person workshop proposed/);
  const counts = await v.counts();
  expect(counts).toMatchObject({ proposed: 1, counting: 2, unassigned: 3 });
  expect(Object.values(counts).reduce((sum, count) => sum + count)).toBe(24);
  expect(await v.page.locator('.pages tbody a').count()).toBe(24);
  const bar = v.card('dispatch').getByRole('img');
  const width = async (part: string) => (await bar.locator(part).boundingBox())?.width ?? 0;
  expect((await width('.run')) / (await width('.track'))).toBeCloseTo(18 / 30, 1);
  expect(await bar.locator('.coming').count()).toBe(3);
  expect(await v.text('.map tbody:first-of-type')).toMatch(
    /^Can write, and no person answers for it .*workshop proposed/,
  );
  await v.looksRight('overview');

  for (let tabs = 0; tabs < 6; tabs += 1) await v.page.keyboard.press('Tab');
  await v.page.keyboard.press('Enter');
  await v.page.waitForURL('**/lapses/dispatch');
  expect(await v.text('.changes')).toMatch(/dispatch\S* loses .*routes:write/);
  expect(await v.text('.operations')).toMatch(/loses (?:POST|PUT)/);
  expect(await v.text()).toContain(`The next reminder goes out on ${reminders[0]?.slice(0, 10)}`);
  // On a phone, which is where `looksRight` has left off, the deadline is the one date under the bar's end.
  const [track, end] = [
    await v.page.locator('.track').boundingBox(),
    await v.page.locator('.ends > :last-child').boundingBox(),
  ];
  expect((end?.x ?? 0) + (end?.width ?? 0)).toBeCloseTo((track?.x ?? 0) + (track?.width ?? 0), 0);
  expect(await v.text('.ends')).toMatch(/^Started \S+ Deadline \S+$/);
  expect(await v.section('How to claim')).toContain('lapse claim dispatch --owner');
  await v.looksRight('lapse');
  expect(await v.sees('/lapses/postgres', 'exempt', 'never lapse', 'Nothing has happened here')).toBe(200);

  s.git('merge', branch);
  await s.until('frozen', 'workshop');
  await v.sees('/lapses/workshop', 'Out of the roster', 'gets back', 'lapse restore workshop --reason');
  expect(await v.text()).not.toContain('otherwise than proposed');
  await v.looksRight('frozen');
  expect(complaints).toEqual([]);
  expect(await v.sees('/nope', 'There is no such page', 'The overview lists every page')).toBe(404);

  s.git('revert', '--no-edit', 'HEAD');
  await v.sees('/lapses/workshop', 'Its freeze was reverted');
  expect(await v.text('.standing')).not.toContain('frozen');
  await v.sees('/');
  expect(await v.counts()).not.toHaveProperty('frozen');
});

const OPENAPI = `paths:
  /vans: {post: {security: [{oauth: ['vans:write']}]}}
  /vans/drafts: {get: {security: [{oauth: ['vans:write']}]}}
`;

test('the page follows pull requests, and agrees with the roster', async (t) => {
  const oneLine = (dispatch: string) =>
    `oauth:\n  clients:\n    - {id: dispatch, secret: ${ROSTER_SECRET}, scopes: [${dispatch}]}\n    - {id: billing, scopes: [trips:read, trips:write]}\n`;
  const prometheus = await startProxy(() => new Response('down', { status: 500 }));
  t.onTestFinished(prometheus.stop);
  const usage = { url: prometheus.origin, metric: 'requests_total', labels: { principal: 'client', scope: 'scope' } };
  const s = await hostedStage(t, {
    clock,
    files: { [ROSTER]: oneLine('vans:read, vans:write'), 'openapi.yaml': OPENAPI },
    settings: { scopes: { openapi: 'openapi.yaml' }, usage },
  });
  const v = await visitor(t, s.url);
  const pullOf = async (branch: string) => (await s.github.pulls()).find(({ head }) => head === branch)?.number ?? 0;
  await s.client.offboard([LEAVER, { email: 'yuna@example.com' }].map((it) => ({ ...it, learned: daysAgo(31) })));
  const [dispatch, billing] = [await s.until('proposed'), await s.until('proposed', 'billing')];

  await v.sees('/', 'dispatch proposed', 'billing proposed');
  expect(await v.counts()).toEqual({ proposed: 2 });
  expect(await v.card('dispatch').getByText('Pull request').getAttribute('href')).toBe(dispatch.proposal?.url);
  await v.sees('/lapses/dispatch', 'What the freeze under review changes', 'dispatch loses vans:write unknown');
  expect(await v.text('.operations')).toMatch(/^dispatch loses GET \/vans\/drafts, which is a READ\. .*POST \/vans/);
  expect(await v.page.content()).not.toContain(ROSTER_SECRET);

  // A reviewer keeps the scope, and merges.
  await s.github.commit({ [ROSTER]: oneLine('vans:read, vans:write') }, billing.branch);
  await v.sees('/lapses/billing', 'A person has changed its branch');
  expect(await v.text('.changes')).toBe('');
  await s.github.merge(await pullOf(billing.branch));
  await v.sees('/lapses/billing', 'billing lapsed', 'It is not frozen');
  expect(await v.text('.standing')).toBe('lapsed');

  await s.github.merge(await pullOf(dispatch.branch));
  await s.until('frozen');
  await s.client.claim('dispatch', { owner: TOMAS });
  await s.until('claiming');
  await v.sees(
    '/lapses/dispatch',
    'frozen claiming',
    'What the claim under review changes dispatch gets back vans:write',
  );
  expect(await v.text()).not.toContain('dispatch loses');
  expect(await v.page.content()).not.toContain(ROSTER_SECRET);
  const { proposal } = await restore(s.config, 'dispatch', { reason: 'vans are stuck' }, s.env);
  await v.sees('/', 'dispatch frozen claiming', 'A restore awaits review');
  expect(await v.counts()).toEqual({ frozen: 1, lapsed: 1 });
  expect(await v.card('dispatch').getByText('Pull request').last().getAttribute('href')).toBe(proposal?.url);

  s.slack.revoke();
  await s.github.commit({ [pathOf('gates')]: page({ owner: `${TOMAS}, Yard`, principals: 'none' }) });
  await s.client.start('gates', { reason: 'nobody answers' });
  await v.sees('/', 'not getting through');
  expect(await v.section('Needs a person')).toContain('gates counting');
});

test('waiting, resting, stopped and broken pages say what they are', async (t) => {
  const files = {
    [pathOf("o'hare gates")]: page({ owner: `${TOMAS}, Yard`, principals: 'none' }),
    [pathOf('spare')]: page({ owner: '**unassigned**, Yard', principals: 'none' }),
  };
  const s = await localStage(t, { files });
  const v = await visitor(t, s.url);
  const lastDay = Date.now() + 10 * DAY;
  await s.client.offboard([
    LEAVER,
    { email: 'tomas@example.com' },
    { email: 'yuna@example.com', lastDay: isoDay(lastDay) },
  ]);
  await s.client.cancel('dispatch', { reason: 'she stays' });
  await v.sees("/lapses/o'hare%20gates", "lapse claim 'o'\\''hare gates' --owner");
  await s.temporal.client.workflow.getHandle((await s.status("o'hare gates")).workflowId).terminate();

  await v.sees('/', 'gates stopped', 'dispatch cancelled', `Its clock starts on ${isoDay(lastDay + DAY)}`);
  expect(await v.counts()).toEqual({ stopped: 1, watching: 1, cancelled: 1, unassigned: 1 });
  expect(await v.section('Open lapses')).not.toMatch(/dispatch|gates/);
  expect(await v.text('.badge')).not.toContain('counting');
  await v.sees('/lapses/dispatch', 'rests until lapse start dispatch');
  expect(await v.text('.changes')).toBe('');

  for (const path of ['/lapses/dispach', '/dispatch']) {
    expect(await v.sees(path, 'There is no such page', 'Did you mean dispatch?')).toBe(404);
    expect(await v.page.getByRole('link', { name: 'Go to the overview' }).getAttribute('href')).toBe('/');
  }

  s.commit({ [pathOf('spare')]: page({ kind: 'Actuaton', principals: 'none' }) });
  for (const path of ['/', '/lapses/spare']) await v.sees(path, `${pathOf('spare')}:3:`, 'Use one of Actuation');
  s.commit({ [ROSTER]: `${roster()}  broken: [${ROSTER_SECRET}\n` });
  await v.sees('/lapses/billing', `The roster cannot be read. ${ROSTER}:`);
  expect(await v.page.content()).not.toContain(ROSTER_SECRET);
  s.git('mv', PAGES, 'docs/moved');
  s.git('commit', '--message=Move the register');
  await v.sees('/', `${PAGES} holds no page`, 'correct register.directory');
  expect(await v.text('.tiles')).toBe('');
});

test('a missing token and a hanging Temporal each give a page to read', async (t) => {
  const [host, port] = inject('temporal').address.split(':');
  const sockets: Socket[] = [];
  const relay = createServer((near) => {
    const far = connect(Number(port), host);
    for (const socket of [near, far]) sockets.push(socket.on('error', () => socket.destroy()));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  t.onTestFinished(() => {
    relay.close();
    for (const socket of sockets) socket.destroy();
  });
  const s = await localStage(t, {
    address: `127.0.0.1:${(relay.address() as AddressInfo).port}`,
    env: { LAPSE_STATUS_TOKEN: 'sésame' },
    settings: { http: { port: 0, host: '127.0.0.1' } },
  });
  const v = await visitor(t, s.url);

  // With no window to ask for the password in, the browser would show nothing, so it is handed the reply.
  const refusal = await fetch(s.url);
  expect([refusal.status, refusal.headers.get('www-authenticate')]).toEqual([401, expect.stringMatching(/^Basic/)]);
  await v.page.setContent(await refusal.text());
  expect(await v.text()).toMatch(/The token is missing or wrong .*LAPSE_STATUS_TOKEN/);

  await v.page.setExtraHTTPHeaders({ authorization: 'Bearer sésame' });
  for (const socket of sockets) socket.cork();
  try {
    for (const path of ['/', '/lapses/dispatch']) {
      expect((await v.page.goto(s.url + path, { timeout: 5000 }))?.status()).toBe(503);
      expect(await v.text()).toMatch(/Temporal cannot be read .*lapse restore PAGE/);
    }
  } finally {
    for (const socket of sockets) socket.uncork();
  }
  expect(await v.sees('/', '2 pages')).toBe(200);
});
