/** The status page, as merges, deployments and a review go by. */

import { expect, test } from 'vitest';
import { restore } from '../../client/restore.js';
import { watcherOf } from '../../client/watcher.js';
import { isoDay } from '../../config/dates.js';
import { DAY } from '../../config/duration.js';
import { eventually } from '../support/processes.js';
import { prometheus } from '../support/prometheus.js';
import { BILLING, FILES, LEAVER, page, pathOf, ROSTER, roster, TOMAS } from '../support/sample.js';
import { type HostedStage, hostedStage } from '../support/stage.js';
import { visitor } from './visitor.js';

const OVERDUE = { ...LEAVER, learned: new Date(Date.now() - 31 * DAY).toISOString() };
const clock = { poll: '1s', minNotice: '0d' };
/** The watcher looks only when it is asked to. */
const SLOW = { ...clock, poll: '1h' };

async function merge(s: HostedStage, branch = '') {
  return s.github.merge((await s.github.pulls()).find(({ head }) => head === branch)?.number ?? 0);
}

test('a merge shows as one state before the watcher has looked, and so does its revert', async (t) => {
  const url = await prometheus(t, [
    [{ client: 'dispatch', scope: 'vans:write' }, (ago) => (ago > 3 ? 100 : 112)],
    [{ client: 'dispatch', scope: 'locks:write' }, () => 7],
  ]);
  const openapi = `paths:
  /vans: {post: {security: [{oauth: ['vans:write']}]}}
  /vans/reboot: {post: {security: [{oauth: ['vans:reboot']}]}}
`;
  const files = {
    [ROSTER]: roster({ dispatch: '[vans:read, vans:write, locks:write, vans:reboot]' }),
    'openapi.yaml': openapi,
  };
  const usage = { url, metric: 'api_requests_total', labels: { principal: 'client', scope: 'scope' } };
  const s = await hostedStage(t, { clock: SLOW, files, settings: { usage, scopes: { openapi: 'openapi.yaml' } } });
  const v = await visitor(t, s.url);
  await s.client.offboard(OVERDUE);
  const { branch, proposal } = await s.until('proposed');

  await v.sees('/lapses/dispatch', 'vans:write used: about 12 requests in 30d', 'locks:write unused');
  expect(await v.text('[aria-label="API operations lost"]')).toBe('dispatch loses POST /vans.');
  expect(await v.text()).toContain('They stay vans:reboot is used by POST /vans/reboot');
  await v.looksRight('proposed');

  await merge(s, branch);
  await v.sees('/', 'Out of the roster: vans:write, locks:write for dispatch');
  expect((await s.status()).state).toBe('proposed');
  expect([await v.text(), await v.counts()]).toEqual([
    expect.not.stringMatching(/awaits review|proposed/),
    { frozen: 1, owned: 1 },
  ]);
  expect(await v.access('dispatch')).toEqual([
    'locks:write (frozen)',
    'vans:write (frozen)',
    'vans:reboot (unclassified)',
    'vans:read (read)',
  ]);
  await watcherOf(s.temporal).look();
  await s.until('frozen');

  await s.github.commit({ ...FILES, ...files });
  await v.sees('/', 'Its freeze was reverted');
  expect(await v.section('Needs a person')).toMatch(/^Needs a person dispatch counting Drift: Its freeze was reverted/);
  await v.sees('/lapses/dispatch');
  expect(await v.section('Timeline')).toMatch(/The freeze is merged.*The freeze was reverted.*The clock is running/);
  expect((await v.section('Timeline')).match(/notice/g)).toHaveLength(1);
  expect(await v.page.locator('.timeline a').first().getAttribute('href')).toBe(proposal?.url);
  await v.looksRight('reverted');
});

test('each merged change says where it is live, and a restore says who asked for it and why', async (t) => {
  const reason = 'INC-7: `POST /vans` fails, and so does `lapse plan';
  const s = await hostedStage(t, { clock, settings: { deployment: { environments: ['prod', 'test'] } } });
  const v = await visitor(t, s.url, [reason]);
  const deploy = (commit = '', environment = 'prod') => s.client.deployed({ environment, commit });
  const before = await s.github.tip();
  await s.client.offboard(OVERDUE);
  const frozen = await merge(s, (await s.until('proposed')).branch);
  await v.sees('/', 'The freeze is merged. Not yet live in prod, test.');
  expect(await v.card('dispatch').innerText()).toContain('Not yet live in prod');
  await s.until('frozen');
  expect((await s.lapse('status')).stdout).toContain('not yet live in prod, test');

  await deploy(frozen);
  await v.sees('/', `The freeze is live in prod (${frozen.slice(0, 7)}`, 'Not yet live in test.');
  await deploy(before);
  await v.sees('/', 'Not yet live in prod, test.');
  await deploy(frozen);
  await v.sees('/', 'The freeze is live in prod');

  const { proposal } = await restore(s.config, 'dispatch', { reason, by: 'Lena Okafor' }, s.env);
  await merge(s, proposal?.branch);
  for (const path of ['/', '/lapses/dispatch'])
    await v.sees(path, `A restore by Lena Okafor (${reason})`, 'The restore is merged. Not yet live in prod, test.');
  expect(await v.section('Timeline')).toContain(`The freeze was lifted by Lena Okafor (${reason})`);
  expect(await v.text()).not.toContain('Started by');
  expect(await v.text('.timeline code')).toBe('');
  await v.looksRight('restored');

  await s.until('counting');
  await s.client.start('dispatch', { reason: 'The incident is over', now: true });
  const again = await merge(s, (await s.until('proposed')).branch);
  await v.sees('/', 'The freeze is merged. Not yet live in prod, test.');
  await s.until('frozen');
  await deploy(again);
  await v.sees('/', 'The freeze is live in prod');

  await s.client.claim('dispatch', { owner: TOMAS });
  const claimed = await merge(s, (await s.until('claiming')).branch);
  await v.sees('/', 'It has an owner again. The restore is merged. Not yet live in prod, test.');
  expect(await v.section('Not yet deployed')).toMatch(/dispatch owned/);
  expect(await v.text()).not.toContain('is live in');
  for (const environment of ['prod', 'test']) await deploy(claimed, environment);
  await eventually(async () => {
    await v.sees('/');
    expect(await v.text('.cards')).toBe('');
  });
});

test('the open review says who is still to answer, for which pages and by when', async (t) => {
  const names = ['Mara Lindqvist', 'Yuna Park', 'Tomas Brandt', 'Noor Haddad', 'Ines Duarte'];
  const users = names.map((name) => ({ name, email: `${name.split(' ')[0]?.toLowerCase()}@example.com` }));
  const owned = (owner: string) => page({ owner: `${owner}, Yard`, principals: 'none' });
  const files = {
    [pathOf('gates')]: owned(TOMAS),
    [pathOf('locks')]: owned(TOMAS),
    [pathOf('fuel')]: owned('Noor Haddad (noor@example.com)'),
    [pathOf('spare')]: owned('unassigned'),
  };
  const s = await hostedStage(t, { clock, users, files, settings: { review: { ask: '14d' } } });
  const v = await visitor(t, s.url);
  const until = (await s.client.review()).askingUntil?.slice(0, 16).replace('T', ' ');
  await v.sees('/', `The review is asking the owners until ${until} UTC. Answers: 0 of 5.`);
  await s.client.confirm('dispatch', { person: 'mara@example.com' });
  await s.client.confirm('fuel', { person: 'noor@example.com', handOverTo: 'ines@example.com' });

  await v.sees('/', 'Answers: 2 of 5.', 'to find an owner for spare');
  expect(await v.text('.answers')).toBe(
    'Still to answer Yuna Park: billing Tomas Brandt: gates, locks Handing over Noor Haddad, to ines@example.com: fuel Confirmed Mara Lindqvist: dispatch',
  );
  expect(await v.section('Open invitations')).toContain('invited ines@example.com to take fuel over from Noor Haddad');
  expect(await v.text('.pages')).toMatch(/billing .* Still to answer: Yuna Park dispatch .* Confirmed: Mara Lindqvist/);
  await v.looksRight('review');
  await v.sees('/lapses/gates', 'Still to answer Tomas Brandt: gates', `until ${until}`);

  await eventually(async () => expect((await s.lapse('status')).stdout).toMatch(/take fuel over.*Nobody has accepted/));
  await s.client.claim('fuel', { owner: 'Ines Duarte (ines@example.com)', replace: true });
  await v.sees('/', 'fuel claiming');
  expect(await v.section('Open invitations')).not.toContain('fuel');
  await eventually(async () => expect((await s.lapse('status')).stdout).not.toContain('take fuel over'));

  await s.stopWorker();
  expect((await s.lapse('status')).stdout).toContain(
    `until ${until} UTC. Answers: 2 of 5.\n  Still to answer:\n    Yuna Park: billing\n    Tomas Brandt: gates, locks\n`,
  );
});

test('a page that is emptied or cut short is unreadable, and a hand start does not say that its owner has left', async (t) => {
  const s = await hostedStage(t, { clock, users: [{ name: 'Mara Lindqvist', ...LEAVER }] });
  const v = await visitor(t, s.url, ['the `Routing` team is gone']);
  const lastDay = isoDay(Date.now() + 30 * DAY);
  await s.client.offboard({ ...LEAVER, lastDay });
  await s.client.start('dispatch', { reason: 'the `Routing` team is gone', by: 'Lena' });
  for (const path of ['/', '/lapses/dispatch']) {
    await v.sees(
      path,
      `Mara Lindqvist leaves after ${lastDay}. Started by Lena (the \`Routing\` team is gone). 30 days left`,
    );
    expect(await v.text()).not.toContain('has left');
  }

  // The one has a lapse, and lapse has never needed to know the other.
  for (const text of ['', '---\ntitle: A counterpart\n---\n', '---\ntitle: A count']) {
    await s.github.commit({
      [pathOf('dispatch')]: text,
      [pathOf('billing')]: text,
      [pathOf('README')]: '# Pages\n\nOne for each system.\n',
    });
    await v.sees('/', '2 pages', 'dispatch unreadable counting', 'billing unreadable');
    expect(await v.counts()).toEqual({ unreadable: 2 });
    for (const slug of ['dispatch', 'billing']) {
      expect(await v.sees(`/lapses/${slug}`, pathOf(slug), 'no Kind field')).toBe(200);
      expect(await v.page.getByRole('link', { name: pathOf(slug) }).getAttribute('href')).toContain(pathOf(slug));
    }
    await s.github.commit({ [pathOf('dispatch')]: page(), [pathOf('billing')]: BILLING });
    await v.sees('/', 'Nothing does');
  }
});

test('a clock whose workflow is gone is lost, once, before the watcher has looked', async (t) => {
  const s = await hostedStage(t, { clock: SLOW });
  const v = await visitor(t, s.url);
  await s.client.offboard(LEAVER);
  const { workflowId } = await s.until('counting');
  await s.hears('dispatch');
  const { workflowService, options } = s.temporal.client;
  await workflowService.deleteWorkflowExecution({ namespace: options.namespace, workflowExecution: { workflowId } });
  await v.sees('/', 'dispatch lost');
  await watcherOf(s.temporal).look();
  await eventually(async () => expect((await watcherOf(s.temporal).status())?.lost).toEqual(['dispatch']));
  await v.sees('/');
  expect((await v.text()).match(/Temporal has lost the clock|next reminder/g)).toEqual(['Temporal has lost the clock']);
});
