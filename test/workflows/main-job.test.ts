import { expect, test } from 'vitest';
import { DAY } from '../../config/duration.js';
import { DEADLINE } from '../../temporal-config/search-attributes.js';
import { eventually } from '../support/processes.js';
import { FROZEN, LEAVER, lapseEntries, MARA, page, pathOf, ROSTER, roster } from '../support/sample.js';
import { hostedStage, localStage, SHORT } from '../support/stage.js';

test.concurrent('a notice becomes exactly one correct pull request and one Slack thread', async (t) => {
  const s = await hostedStage(t, {
    files: { [pathOf('dispatch')]: page({ owner: `${MARA}, Routing (#counterpart)` }), CODEOWNERS: '* @maintainer\n' },
    clock: { grace: '24s', reminders: ['13s'], poll: '1s' },
    settings: { pages: {} },
    users: [{ name: 'Lena Moss', email: 'lena@example.com' }],
  });
  const base = await s.github.tip();
  const run = await s.lapse('offboard', '--email', 'Mara@Example.com', '--manager', 'lena@example.com');
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('dispatch: clock started') });

  const { branch, proposal, learnedAt, deadline } = await s.until('proposed');
  const [pull, ...others] = await s.github.pulls();
  expect(others).toEqual([]);
  expect(pull).toMatchObject({ head: branch, url: proposal?.url, state: 'open', reviewers: ['maintainer'] });
  for (const words of [
    'mara@example.com) has left. We learned from an offboarding notice',
    '### What goes\n\n- `vans:write` from `dispatch`',
    'What stays</summary>\n\n- `vans:read` for `dispatch`',
    '> Vans get no routes.',
    "Reminders delivered to the squad's channel",
    'lapse claim dispatch',
    'Merging is not deploying',
  ]) {
    expect(pull?.body).toContain(words);
  }
  expect(await s.github.tip()).toBe(base);
  expect(await s.github.read(ROSTER, branch)).toBe(FROZEN);
  expect(await s.github.read(pathOf('dispatch'), branch)).toBe(
    `${page({ owner: 'unassigned, Routing (#counterpart)' }).replace('** 1', '** 2')}* ${deadline?.slice(0, 10)} v2: counterpart ownership lapsed, unclaimed since ${learnedAt?.slice(0, 10)}; write scopes removed from \`dispatch\` (\`vans:write\`). Last owned by Mara Lindqvist.\n`,
  );

  await s.hears('is open for review', s.slack.workRequests);
  await s.github.merge(pull?.number ?? 0, 'squash');
  await s.until('frozen');
  await s.temporal.client.workflow.getHandle((await s.status()).workflowId).result();

  const thread = (text: string, ...replies: RegExp[]) => [
    { text, replies: replies.map((words) => ({ text: expect.stringMatching(words) })) },
  ];
  const frozen = 'Depot: dispatch has no owner, and loses its write access';
  expect(await s.slack.messages(s.slack.squad)).toMatchObject(
    thread(
      'dispatch has no owner, and its write access is frozen',
      /^Last reminder/,
      /open for review/,
      /The freeze is merged/,
    ),
  );
  expect(await s.slack.messages(s.slack.counterpart)).toMatchObject(
    thread(frozen, /^Last reminder/, /about to lose/, /loses its/),
  );
  expect(await s.slack.directMessages('lena@example.com')).toMatchObject(thread(frozen, /^Last reminder/, /loses its/));
  expect(await s.heard(s.slack.workRequests)).toHaveLength(1);
  expect(lapseEntries(await s.github.read(pathOf('dispatch')))).toBe(1);
});

test.concurrent('a GitHub App on Enterprise Server proposes too, and a refused reviewer is only reported', async (t) => {
  const s = await hostedStage(t, {
    asApp: true,
    clock: SHORT,
    github: { teamsWithoutAccess: ['routing'] },
    settings: { pages: { dispatch: { reviewers: ['acme/routing', 'maintainer'] } } },
  });
  await s.client.offboard(LEAVER);
  await s.until('proposed');
  await s.hears('GitHub would not ask acme/routing to review');
  expect(await s.github.pulls()).toMatchObject([{ reviewers: ['maintainer'] }]);
});

test.concurrent('with local git the proposal is a branch, and the working files are untouched', async (t) => {
  const s = await localStage(t, { clock: SHORT });
  s.write({ [ROSTER]: `${roster()}# unsaved work\n` });
  await s.client.offboard(LEAVER);
  const { branch } = await s.until('proposed');
  expect(s.git('rev-list', '--count', `main..${branch}`)).toBe('1\n');
  expect(s.git('show', `${branch}:${ROSTER}`)).toBe(FROZEN);
  expect(s.git('diff', '--stat', '--cached')).toBe('');
  expect(s.git('diff')).toContain('+# unsaved work');

  s.git('checkout', '--', ROSTER);
  s.git('merge', '--squash', branch);
  s.git('commit', '--message=Freeze');
  await s.until('frozen');
  await eventually(() => expect(s.branches()).toEqual([]));
});

test.concurrent("the default clock is thirty true days, with its reminders on Temporal's timers", async (t) => {
  const s = await localStage(t, { clock: { poll: '40d' } });
  await s.client.offboard(LEAVER);
  const { learnedAt, deadline, reminders, workflowId } = await s.until('counting');
  const day = (at: string | null) => (Date.parse(at ?? '') - Date.parse(learnedAt ?? '')) / DAY;
  expect([...reminders, deadline].map(day)).toEqual([7, 14, 21, 27, 29, 30]);

  await eventually(() => expect(s.said[0]).toContain("no channel or manager is known on the counterpart's side"));
  // The opening message may go out before the timer is set.
  const timer = await eventually(async () => {
    const { events } = await s.temporal.client.workflow.getHandle(workflowId).fetchHistory();
    const started = events?.findLast((event) => event.timerStartedEventAttributes);
    expect(started).toBeDefined();
    return started;
  });
  expect(Number(timer?.timerStartedEventAttributes?.startToFireTimeout?.seconds) / 86_400).toBeCloseTo(7, 2);
  expect(Buffer.from(timer?.userMetadata?.summary?.data ?? []).toString()).toContain('The next reminder');
  const { typedSearchAttributes } = await s.temporal.client.workflow.getHandle(workflowId).describe();
  expect(typedSearchAttributes.get(DEADLINE)?.toISOString()).toBe(deadline);
  // On the dev server, `=` misses a time whose milliseconds end in 0.
  const [from, to] = [-2000, 2000].map((ms) => new Date(Date.parse(deadline ?? '') + ms).toISOString());
  const query = `LapsePage='dispatch' AND LapseState='counting' AND LapseDeadline BETWEEN '${from}' AND '${to}'`;
  // Temporal's listing follows the workflow with a delay.
  await eventually(async () =>
    expect((await s.stockCli('workflow', 'list', '--query', query)).stdout).toContain(workflowId),
  );

  expect((await s.client.offboard({ github: 'mlindqvist' })).pages.items).toMatchObject([
    { result: 'unchanged', deadline },
  ]);
});

test.concurrent('nobody lapses for an exempt page, a namesake, a team or the squad’s own side', async (t) => {
  const s = await localStage(t, {
    files: {
      [pathOf('dispatch')]: page({ owner: 'Mara Lindqvist (other.mara@example.com), Routing' }).replace(
        'Depot squad',
        MARA,
      ),
      [pathOf('sensors')]: page({ kind: 'Observation', principals: 'none' }),
      [pathOf('gates')]: page({ owner: 'Facilities team (ask mara@example.com)', principals: 'none' }),
    },
  });
  const { pages } = await s.client.offboard({ ...LEAVER, name: 'Mara Lindqvist' });
  expect(pages.items).toMatchObject([
    { page: 'dispatch', result: 'possible-match' },
    { page: 'gates', result: 'possible-match' },
    { page: 'sensors', result: 'exempt' },
  ]);
  await eventually(() =>
    expect(s.said.join()).toContain(
      'gates: Mara Lindqvist (mara@example.com) is leaving or has left, and may be meant',
    ),
  );
  expect(await s.client.status()).toEqual([]);
});

test.concurrent('two registers in one namespace never meet', async (t) => {
  const unnamed = { settings: { name: undefined } };
  const [one, other] = await Promise.all([localStage(t, unnamed), localStage(t, unnamed)]);
  await one.client.offboard(LEAVER);
  expect(await other.client.status('dispatch')).toEqual([]);
  await other.client.offboard(LEAVER);
  await other.client.cancel('dispatch', { reason: 'Not ours' });
  expect([(await one.status()).state, (await other.status()).state]).toEqual(['counting', 'cancelled']);
});
