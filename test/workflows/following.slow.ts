import { expect, test } from 'vitest';
import { eventually } from '../support/processes.js';
import { FROZEN, LEAVER, pathOf, ROSTER, roster } from '../support/sample.js';
import { type HostedStage, hostedStage, localStage, SHORT } from '../support/stage.js';

async function twoPolls({ github }: HostedStage) {
  const polls = () => github.requests.filter(({ path }) => path.endsWith('/heads/main')).length;
  const before = polls();
  await eventually(() => expect(polls()).toBeGreaterThan(before + 2));
}

test.concurrent('a proposal is refreshed only when its plan differs, and never over a person’s commit', async (t) => {
  const s = await hostedStage(t, { clock: SHORT });
  await s.client.offboard(LEAVER);
  const { branch } = await s.until('proposed');
  const first = await s.github.tip(branch);
  await s.github.commit({
    'README.md': 'Unrelated\n',
    [pathOf('billing')]: `${await s.github.read(pathOf('billing'))}\nMore.\n`,
  });
  await twoPolls(s);
  expect(await s.github.tip(branch)).toBe(first);

  await s.github.commit({ [ROSTER]: roster({ dispatch: '[vans:read, vans:write, locks:write]' }) });
  await s.hears('has a fresh commit');
  expect(await s.github.read(ROSTER, branch)).toBe(FROZEN);
  expect(await s.github.pulls()).toMatchObject([{ body: expect.stringContaining('locks:write'), mergeable: true }]);

  const theirs = await s.github.commit({ 'NOTES.md': 'By a reviewer\n' }, branch);
  await s.github.commit({ [ROSTER]: roster({ dispatch: '[vans:read, doors:write]' }) });
  await s.hears('A person has worked on its branch');
  await twoPolls(s);
  expect(await s.github.tip(branch)).toBe(theirs);
  expect(await s.github.comments(1)).toEqual([expect.stringContaining('out of date')]);
});

test.concurrent('two lapses that edit one roster both land', async (t) => {
  const sideBySide = (dispatch: string, billing: string) =>
    `oauth:\n  clients:\n    dispatch: {scopes: [${dispatch}]}\n    billing: {scopes: [${billing}]}\n`;
  const s = await localStage(t, {
    clock: SHORT,
    files: { [ROSTER]: sideBySide('a:read, a:write', 'b:read, b:write') },
  });
  await s.client.offboard([LEAVER, { email: 'yuna@example.com' }]);
  const [first, second] = [await s.until('proposed'), await s.until('proposed', 'billing')];
  s.git('merge', '--ff-only', first.branch);
  await eventually(() => s.git('merge', '--ff-only', second.branch));
  await Promise.all([s.until('frozen'), s.until('frozen', 'billing')]);
  expect(s.git('show', `main:${ROSTER}`)).toBe(sideBySide('a:read', 'b:read'));
});

test.concurrent('an open proposal is nudged, and a closed one rests until it is started by hand', async (t) => {
  const s = await hostedStage(t, { clock: { ...SHORT, nudge: '1s' } });
  await s.client.offboard(LEAVER);
  await s.hears('is still waiting for a person to merge or close it');
  await s.github.close(1);
  await s.until('declined');
  expect((await s.client.offboard(LEAVER)).pages.items).toMatchObject([
    { result: 'resting', message: expect.stringContaining('lapse start dispatch') },
  ]);
  await twoPolls(s);
  expect(await s.github.pulls()).toHaveLength(1);

  await s.client.start('dispatch', { reason: 'Agreed in the review', by: 'ops' });
  await s.until('proposed');
  expect(await s.github.pulls()).toMatchObject([
    { state: 'closed' },
    { body: expect.stringContaining('ops started the clock by hand: Agreed in the review') },
  ]);
});

test.concurrent('a merge that leaves a write behind is reported as partial', async (t) => {
  const s = await hostedStage(t, {
    clock: SHORT,
    files: { [ROSTER]: roster({ dispatch: '[vans:write, locks:write]' }) },
  });
  await s.client.offboard(LEAVER);
  const { branch } = await s.until('proposed');
  await s.github.commit({ [ROSTER]: roster({ dispatch: '[locks:write]' }) }, branch);
  await s.github.merge(1);
  expect(await s.until('frozen')).toMatchObject({
    partial: true,
    surviving: [{ principal: 'dispatch', scopes: ['locks:write'] }],
  });
  await s.hears('The roster differs from the proposal: it still holds locks:write for dispatch');
});

test.concurrent('a local branch that a person has committed to outlives its proposal', async (t) => {
  const s = await localStage(t, { clock: SHORT });
  await s.client.offboard(LEAVER);
  const { branch } = await s.until('proposed');
  s.git(
    'update-ref',
    `refs/heads/${branch}`,
    s.git('commit-tree', '-p', branch, '-m', 'Mine', `${branch}^{tree}`).trim(),
  );
  await s.client.cancel('dispatch', { reason: 'A mistake' });
  await s.until('cancelled');
  expect(s.branches()).toEqual([branch]);
});

test.concurrent('a base branch that is rewritten from its root gets a fresh proposal', async (t) => {
  const s = await localStage(t, { clock: SHORT });
  await s.client.offboard(LEAVER);
  const { branch } = await s.until('proposed');
  s.commit({ [ROSTER]: `# Rewritten\n${roster()}` });
  s.git('update-ref', 'refs/heads/main', s.git('commit-tree', '-m', 'Squash everything', 'main^{tree}').trim());
  await eventually(() => s.git('merge', '--ff-only', branch));
  await s.until('frozen');
});

test.concurrent('the squad is warned of a page that is emptied as it is renamed', async (t) => {
  const s = await hostedStage(t);
  await s.client.offboard(LEAVER);
  await s.hears('needs a new owner');
  await s.github.commit({ [pathOf('dispatch')]: null, [pathOf('routes')]: '' });
  await s.hears('routes may be the same page');
  expect(await s.github.pulls()).toEqual([]);
});
