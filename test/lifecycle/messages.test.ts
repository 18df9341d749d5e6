import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LEAVER, MARA, page, pathOf, ROSTER, roster, TOMAS } from '../support/sample.js';
import { inSlack, isLoud, shown, wordsIn } from '../wording/transcript.js';
import { type Simulation, simulation } from './simulation.js';

const owner = `${MARA}, Routing, #routing`;
const heard = (s: Simulation, reader: string) => s.said.filter(({ to }) => to === reader);
const merge = (s: Simulation) => s.repository.merge() && s.wait(1);

test('a claim where nobody left is one post, which is rewritten when it is merged', async () => {
  const s = simulation({ owner: 'Mara L., Routing, #routing' });
  const sent = inSlack(s);
  await s.act({ type: 'claim', owner: MARA, replace: true });
  expect(s.repository.body()).not.toContain('otate');
  await merge(s);
  expect(sent.map(({ isEdit = false, text }) => [isEdit, text])).toEqual([
    [false, `dispatch is being claimed by ${MARA}`],
    [true, 'dispatch has an owner'],
  ]);
});

test("a claim made in the review's thread leaves the report as it is", async () => {
  const s = simulation({ owner: 'unassigned, Routing' });
  const sent = inSlack(s);
  await s.announce({ headline: 'Register review', sections: [], inReview: 'report' });
  await s.act({ type: 'claim', owner: TOMAS, madeIn: { audience: 'squad', channel: 'CSQUAD', ts: '1' } });
  await merge(s);
  expect(sent.filter(({ isEdit }) => isEdit).map(({ ts }) => ts)).toEqual(['2']);
});

test('a leaver on a page that never freezes is mentioned once, and again if they leave after a cancel', async () => {
  const s = simulation({ files: { [pathOf('sensors')]: page({ kind: 'Observation', principals: 'none' }) } });
  const mentions = () => s.said.filter(({ body }) => /sensors.*Mara Lindqvist/.test(body ?? '')).length;
  await s.notice(LEAVER);
  await s.notice({ github: 'mlindqvist' }, { feed: 'github' });
  await s.notice(LEAVER, { feed: 'file' });
  expect(mentions()).toBe(1);
  await s.cancel();
  await s.notice(LEAVER);
  expect(mentions()).toBe(1);
  await s.wait(40);
  await s.notice(LEAVER);
  expect(mentions()).toBe(2);
});

test('after an outage, outsiders hear only where the page stands', async () => {
  const s = simulation({ owner });
  await s.notice(LEAVER, { manager: 'lena@example.com' });
  s.outages.add('slack');
  await s.wait(30);
  await merge(s);
  s.outages.clear();
  await s.wait(1);
  for (const reader of ['channel:#routing', 'person:lena@example.com'])
    expect(heard(s, reader).slice(1)).toMatchObject([
      { text: expect.stringContaining('loses its write access'), isLoud: true },
    ]);
});

test('an abandoned claim is loud, since its readers think that the matter is settled', async () => {
  const s = simulation({ owner });
  await s.notice(LEAVER);
  await s.claim(TOMAS);
  s.repository.close();
  await s.wait(1);
  expect(heard(s, 'channel:#routing').at(-1)).toMatchObject({
    isLoud: true,
    body: expect.stringContaining('fallen through'),
  });
  expect(heard(s, 'squad').at(-1)).toMatchObject({ isLoud: true, text: expect.stringContaining('original deadline') });
});

test('a manager whose report is staying after all hears that, and nothing more', async () => {
  const s = simulation({ owner: `${MARA} and ${TOMAS}, Routing` });
  await s.notice({ email: 'tomas@example.com' }, { manager: 'omar@example.com' });
  await s.notice(LEAVER, { manager: 'lena@example.com' });
  await s.cancel('dispatch', LEAVER);
  s.edit({ owner: `${TOMAS}, Routing` });
  await s.wait(32);
  await merge(s);
  expect(heard(s, 'person:lena@example.com').map(({ text }) => text)).toEqual([
    'Depot: who should take over dispatch?',
    'Correction from Depot: please disregard our message about dispatch',
  ]);
  expect(heard(s, 'person:omar@example.com').map(({ text }) => text.slice(0, 26))).toEqual([
    // Once for each clock.
    'Depot: who should take ove',
    'Depot: who should take ove',
    'Last reminder from Depot: ',
    'Depot: dispatch has no own',
  ]);
});

test('nobody but the squad hears of a last day that is still ahead', async () => {
  const s = simulation({ owner });
  await s.notice(LEAVER, { lastDay: '2027-03-20', manager: 'lena@example.com' });
  await s.wait(19);
  expect(s.said.map(({ to }) => to)).toEqual(['squad']);
});

test("the repository's copy holds a mover's address only if a page shows it", async () => {
  for (const [typed, isKept] of [
    [MARA, true],
    ['Mara Lindqvist', false],
  ] as const) {
    const s = simulation({ owner: `${typed}, Routing` });
    await s.notice({ name: 'Mara Lindqvist', ...LEAVER }, { pages: ['dispatch'] });
    expect(heard(s, 'mover:mara@example.com')).toHaveLength(1);
    expect(heard(s, 'squad')[0].body).toContain('only this channel hears');
    expect(JSON.stringify(s.saved()).includes('mara@example.com')).toBe(isKept);
    s.loseTemporal();
    await s.recover();
    expect(heard(s, 'mover:mara@example.com').filter(({ isLoud }) => isLoud)).toHaveLength(1);
  }
});

test('the pull request counts only the reminders that were loud, and none to a channel that got nothing', async () => {
  const s = simulation({ owner, settings: { pages: { dispatch: { channel: 'CSQUAD' } } } });
  inSlack(s);
  await s.notice(LEAVER);
  await s.wait(30);
  expect(s.repository.body()?.match(/Reminders delivered.*/g)).toEqual([
    "Reminders delivered to the squad's channel: 2027-03-01, 2027-03-30.",
  ]);
  expect(s.repository.body()).toContain("No reminder reached the counterpart's side");
});

test.each(['INC-1: vans (all of them) stall', 'a `tick`, *stars* & <b>; write scopes restored to nobody'])(
  'a restore is announced once when it is opened, with its reason: %s',
  async (reason) => {
    const s = simulation();
    await s.notice(LEAVER);
    await s.wait(30);
    await merge(s);
    await s.restore(reason);
    await s.wait(2);
    expect(s.waiting()).toEqual([expect.stringContaining('A restore of dispatch is open')]);
    await merge(s);
    expect(
      s.said.filter(({ body }) => body?.includes(reason)).map(({ text, isLoud }) => [text.slice(0, 31), isLoud]),
    ).toEqual([
      ['Depot: a restore of dispatch is', true],
      ['dispatch: The freeze was lifted', true],
    ]);
    expect(s.waiting()).toEqual([]);
  },
);

test('a refused command mentions the running clock, and shows no command to somebody in Slack', async () => {
  const s = simulation();
  await s.notice(LEAVER);
  const madeIn = { audience: 'squad', channel: 'CSQUAD', ts: '1' };
  expect((await s.act({ type: 'claim', owner: MARA, madeIn }))?.message).toMatch(
    /cannot claim\. If that is wrong, tell the squad\. The clock runs: /,
  );
  expect((await s.claim(MARA))?.message).toMatch(/lapse cancel dispatch .*The clock runs: /);
});

test("the counterpart's opening keeps to 120 words, whatever the page holds", async () => {
  const words = (most: number) =>
    fc.array(fc.constantFrom('van', 'routes.', '`a b`', '<!channel>', '\n* item'), {
      minLength: 1,
      maxLength: most,
      size: 'max',
    });
  const arbitrary = fc.record({
    clients: fc.integer({ min: 1, max: 12 }),
    scopes: fc.integer({ min: 1, max: 12 }),
    owners: fc.integer({ min: 1, max: 4 }),
    breaks: words(200),
    isMeasured: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(arbitrary, async ({ clients, scopes, owners, breaks, isMeasured }) => {
      const ids = Array.from({ length: clients }, (_, n) => `client-${n}`);
      const writes = Array.from({ length: scopes }, (_, n) => `thing${n}:write`);
      const names = ['Ana', 'Bea', 'Cleo', 'Dina'].slice(0, owners).map((first) => `${first} Maria de la Cruz`);
      const usage = ids.flatMap((principal) =>
        writes.map((scope) => ({ principal, scope, verdict: 'used' as const, requests: 5, lastUsedAt: '2027-02-01' })),
      );
      const s = simulation({
        usage,
        settings: isMeasured
          ? { usage: { url: 'http://127.0.0.1', metric: 'm', labels: { principal: 'c', scope: 's' } } }
          : {},
        files: {
          [ROSTER]: roster() + ids.map((id) => `    - id: ${id}\n      scopes: [${writes}]\n`).join(''),
          [pathOf('dispatch')]: page({
            owner: `${names.join(' and ')}, Routing, #routing`,
            principals: ids.map((id) => `\`${id}\``).join(', '),
          }).replace('Vans get no routes.', `Vans stall ${breaks.join(' ')}`),
        },
      });
      const sent = inSlack(s);
      for (const [index, name] of names.entries())
        await s.notice({ name }, { pages: index % 2 ? ['dispatch'] : undefined });
      const opening = sent.find((it) => it.channel === 'CROUTING' && isLoud(it)) ?? {};
      expect(wordsIn(opening).length).toBeLessThanOrEqual(120);
      expect(shown(opening)).toMatch(/Ana Maria.*thing0:write.*Vans stall.*Claim/s);
      expect(shown(opening)).not.toContain('<!channel>');
    }),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 25) },
  );
});

const LENA = { manager: 'lena@example.com' };
const lastLoud = (s: Simulation, reader: string) => heard(s, reader).findLast(({ isLoud }) => isLoud)?.body;
async function proposed(options: Parameters<typeof simulation>[0] = {}) {
  const s = simulation({ owner, ...options });
  await s.notice(LEAVER, LENA);
  await s.wait(30);
  return s;
}

test('an open freeze that comes to remove more is loud', async () => {
  const s = await proposed();
  s.repository.commit({ [ROSTER]: roster({ dispatch: '[vans:read, vans:write, locks:write]' }) });
  await s.wait(1);
  expect(lastLoud(s, 'channel:#routing')).toMatch(/More access is at stake.*locks:write/s);
  expect(lastLoud(s, 'squad')).toContain('It now also removes locks:write from dispatch');
});

test('a manager who was told that access stays hears of the next freeze, and of its merge', async () => {
  const s = await proposed();
  s.repository.close();
  await s.wait(60);
  await s.act({ type: 'start', reason: 'again', now: true });
  await merge(s);
  expect(
    heard(s, 'person:lena@example.com')
      .slice(2)
      .map(({ text }) => text),
  ).toEqual([
    expect.stringContaining('keeps its access for now'),
    expect.stringContaining('who should take over'),
    expect.stringContaining('loses its write access'),
  ]);
});

test.each(['cancel', 'claim'] as const)('a merge is loud though a %s comes in the same turn', async (command) => {
  const s = await proposed();
  s.repository.merge();
  await (command === 'cancel' ? s.cancel() : s.claim(TOMAS));
  expect(lastLoud(s, 'channel:#routing')).toMatch(/loses its write access|gives its write access back/);
  expect(lastLoud(s, 'person:lena@example.com')).not.toContain('disregard');
});

test('a channel that could not be reached until after the merge still hears of it', async () => {
  const s = simulation({ owner });
  s.outages.add('slack');
  await s.notice(LEAVER);
  await s.wait(30);
  await merge(s);
  s.outages.clear();
  await s.wait(1);
  expect(heard(s, 'channel:#routing')).toMatchObject([{ text: expect.stringContaining('loses its write access') }]);
});

test.each([
  ['has moved', (s: Simulation) => s.notice(LEAVER, { pages: ['dispatch'] })],
  ['has a clock started by hand', (s: Simulation) => s.act({ type: 'start', reason: 'the team is gone' })],
])('somebody who %s, and will leave in the autumn, is told, and nobody says that they have left', async (_, first) => {
  const s = simulation({ owner });
  await s.notice(LEAVER, { ...LENA, lastDay: '2027-09-30' });
  await first(s);
  await s.wait(31);
  expect(s.state()).toBe('proposed');
  expect(s.said.some(({ to }) => to.endsWith(':mara@example.com'))).toBe(true);
  expect(JSON.stringify([s.said, s.repository.body()])).not.toMatch(/has left|otate|disregard/);
});

test('after a cancel on another page, no thread says any longer that they have left', async () => {
  const s = simulation({ owner, files: { [pathOf('billing')]: page({ principals: '`billing`' }) } });
  const sent = inSlack(s);
  await s.notice(LEAVER, LENA);
  const before = sent.length;
  await s.cancel('billing');
  const rewritten = sent.slice(before).filter(({ isEdit, text }) => isEdit && text.includes('dispatch'));
  expect(rewritten.map(({ channel }) => channel).sort()).toEqual(['CROUTING', 'CSQUAD', 'DLENA']);
  await s.wait(30);
  expect([s.state(), JSON.stringify(sent.slice(before)).includes('has left')]).toEqual(['proposed', false]);
});

test('a page that comes back is loud, and a rename does not drop the last reminder', async () => {
  const s = simulation({ owner });
  await s.notice(LEAVER);
  s.repository.commit({ [pathOf('dispatch')]: null });
  await s.wait(26);
  s.edit({ owner });
  await s.wait(1);
  expect(lastLoud(s, 'channel:#routing')).toMatch(/needs a new owner by 2027-04-04.*vans:write/s);
  s.outages.add('slack');
  await s.wait(6);
  s.repository.commit({ [pathOf('dispatch')]: null, [pathOf('routing')]: page({ owner }) });
  s.outages.clear();
  await s.act({ type: 'wake' });
  expect(lastLoud(s, 'channel:#routing')).toContain('Last reminder');
});

test("a team that has lapsed hears when another page's freeze takes their shared client's writes", async () => {
  const s = await proposed({ files: { [pathOf('billing')]: page({ owner: `${TOMAS}, Billing` }) } });
  await merge(s);
  expect(lastLoud(s, 'channel:#routing')).toContain('keeps its access for now');
  await s.notice({ email: 'tomas@example.com' });
  await s.wait(31);
  expect(lastLoud(s, 'channel:#routing')).toContain('removes vans:write from dispatch is open for review');
  await merge(s);
  await s.wait(3);
  expect(heard(s, 'channel:#routing').slice(-2)).toMatchObject([
    { isLoud: true, text: expect.stringContaining('its access is affected') },
    { isLoud: true, text: expect.stringContaining('loses its write access') },
  ]);
});

test.each([
  [
    'a claim falls through',
    async (s: Simulation) => {
      await s.claim(TOMAS);
      s.repository.close();
    },
  ],
  [
    'the freeze grows',
    (s: Simulation) => s.repository.commit({ [ROSTER]: roster({ dispatch: '[vans:write, locks:write]' }) }),
  ],
])('a manager is asked again when %s', async (_, happen) => {
  const s = await proposed();
  await happen(s);
  await s.wait(1);
  expect(heard(s, 'person:lena@example.com').slice(2)).toMatchObject([
    { isLoud: true, text: 'Depot: who should take over dispatch?' },
  ]);
});

test('a warning that was taken back does not count for the pull request', async () => {
  const s = simulation({ owner: `${MARA} and ${TOMAS}, Routing` });
  inSlack(s);
  await s.notice({ email: 'tomas@example.com' });
  await s.notice(LEAVER, LENA);
  await s.cancel('dispatch', LEAVER);
  s.edit({ owner: `${TOMAS}, Routing` });
  await s.wait(32);
  expect(s.repository.body()).toContain("No reminder reached the counterpart's side");
});

test.each([
  ['is deleted', null, 'we no longer need an owner'],
  ['comes to name somebody unclear', page({ owner: 'Kim, Routing, #routing' }), 'it is not clear who owns'],
])("when the page %s, the channel's first message says so", async (_, text, words) => {
  const s = simulation({ owner });
  const sent = inSlack(s);
  await s.notice(LEAVER);
  await s.wait(30);
  s.repository.commit({ [pathOf('dispatch')]: text });
  await s.wait(1);
  expect(sent.findLast(({ channel, isEdit }) => channel === 'CROUTING' && isEdit)?.text).toContain(words);
});

test('a mover who then leaves the company is sent nothing more', async () => {
  const s = simulation({ owner });
  await s.notice(LEAVER, { pages: ['dispatch'] });
  await s.notice(LEAVER, { lastDay: '2027-03-20' });
  await s.wait(30);
  await merge(s);
  expect(heard(s, 'mover:mara@example.com')).toHaveLength(1);
});

test('a team that has lapsed is warned of each freeze of its shared client, in a new channel too, and not again after a recovery', async () => {
  const s = await proposed({ files: { [pathOf('billing')]: page({ owner: `${TOMAS}, Billing` }) } });
  await merge(s);
  await s.notice({ email: 'tomas@example.com' });
  await s.wait(31);
  s.repository.close();
  await s.wait(90);
  s.configure({ pages: { dispatch: { channel: '#fleet' } } });
  await s.act({ type: 'start', reason: 'again', now: true }, 'billing');
  await s.wait(1);
  await merge(s);
  await s.wait(50);
  s.loseTemporal();
  await s.recover();
  await s.wait(2);
  expect(heard(s, 'channel:#fleet').map(({ text, isLoud }) => isLoud && text)).toEqual([
    expect.stringContaining('having no owner'),
    expect.stringContaining('its access is affected'),
    expect.stringContaining('loses its write access'),
  ]);
});

/** Renames `dispatch` to `routes` and gives it one more client, so that it is no longer the same page. */
function renameAndAddClient(s: Simulation, owner?: string) {
  const routes = page({ owner, principals: '`dispatch`, `routes`' });
  s.repository.commit({ [pathOf('dispatch')]: null, [pathOf('routes')]: routes });
  return s.wait(1);
}
const ending = (s: Simulation) => heard(s, 'squad').find(({ text }) => text.includes('The lapse has ended'));
const startByHand = (s: Simulation) => s.act({ type: 'start', reason: 'The team was disbanded' });

const FOR_ONE_PAGE: [string, (s: Simulation) => Promise<unknown>][] = [
  ['a hand start', startByHand],
  ['a move', (s) => s.notice(LEAVER, { pages: ['dispatch'] })],
  ['a move next month', (s) => s.notice(LEAVER, { pages: ['dispatch'], lastDay: '2027-04-15' })],
];

async function leaveAndUnassign(s: Simulation) {
  await s.notice(LEAVER);
  s.edit({ owner: 'unassigned, Routing' });
  await s.wait(1);
}

async function freezeAndRestore(s: Simulation) {
  await s.notice(LEAVER);
  await s.wait(31);
  s.repository.merge();
  await s.wait(1);
  await s.restore('Vans stall');
  s.repository.merge();
  await s.wait(1);
}

test.each([...FOR_ONE_PAGE, ['a leaver who is no longer named', leaveAndUnassign], ['a restore', freezeAndRestore]])(
  'the squad is warned when the clock of %s ends with its page',
  async (_, start) => {
    const s = simulation();
    await start(s);
    s.repository.commit({ [pathOf('dispatch')]: null });
    await s.wait(1);
    expect(ending(s)).toMatchObject({ isLoud: true, text: expect.stringContaining('lapse start NEW-NAME') });
  },
);

test.each(FOR_ONE_PAGE)(
  'the squad is warned when the clock of %s does not follow its client to another page',
  async (_, start) => {
    const s = simulation();
    await start(s);
    await renameAndAddClient(s);
    expect([s.state(), s.state('routes')]).toEqual(['retired', undefined]);
    expect(ending(s)?.text).toMatch(/routes lists one of its clients.*does not carry over.*lapse start routes/);
    expect(ending(s)).toMatchObject({ isLoud: true, text: expect.not.stringContaining('deleted') });
  },
);

test('it is warned too if the new page came a commit before the old one went', async () => {
  const s = simulation();
  await startByHand(s);
  s.edit({ principals: '`dispatch`, `routes`' }, 'routes');
  await s.wait(1);
  await renameAndAddClient(s);
  expect(ending(s)?.text).toContain('lapse start routes');
});

test("it is warned if a move's clock would give way to a distant last day", async () => {
  const s = simulation();
  await s.notice(LEAVER, { pages: ['dispatch'] });
  await s.notice(LEAVER, { lastDay: '2027-09-30' });
  await renameAndAddClient(s);
  expect(ending(s)?.text).toContain('lapse start routes');
});

const WITH_TWO = page({ principals: '`dispatch`, `routes`' });

test.each([
  ['another client and a misspelt kind', WITH_TWO.replace('Actuation', 'Actuaton')],
  ['another client and no kind', WITH_TWO.replace(/.*Kind.*\n/, '')],
  ['other words and a cut', '# Routes\n\nRoutes tells the vans where to go.\n'],
  ['nothing left in it', ''],
])('it is warned of a page that was renamed with %s', async (_, text) => {
  const s = simulation();
  await s.notice(LEAVER);
  s.repository.commit({ [pathOf('dispatch')]: null, [pathOf('routes')]: text });
  await s.wait(1);
  expect(ending(s)).toMatchObject({
    isLoud: true,
    text: expect.stringMatching(/routes may be the same page.*damaged/),
  });
});

test.each([
  ['the roster is broken', { [ROSTER]: 'oauth: [' }, 'routes may be the same page'],
  ['it lists no client', { [pathOf('dispatch')]: page({ principals: 'none' }) }, 'lapse start NEW-NAME'],
])('it is warned of a page that is renamed and emptied while %s', async (_, files, warning) => {
  const s = simulation({ files });
  await s.notice(LEAVER, { pages: ['dispatch'] });
  s.repository.commit({ [pathOf('dispatch')]: null, [pathOf('routes')]: '' });
  await s.wait(1);
  expect(ending(s)).toMatchObject({ isLoud: true, text: expect.stringContaining(warning) });
});

test('an archived page is not taken for a deleted one that listed no client', async () => {
  const archived = page({ owner: TOMAS, principals: '`billing`' });
  const s = simulation({
    files: { [pathOf('dispatch')]: page({ principals: 'none' }), [pathOf('archive/old')]: archived },
  });
  await s.notice(LEAVER);
  s.repository.commit({ [pathOf('dispatch')]: null });
  await s.wait(1);
  expect(ending(s)).toMatchObject({ isLoud: false, text: expect.not.stringContaining('same page') });
});

test.each([
  ['routes', 1],
  ['dispatch', 0],
])('a move is kept for a page that is then mended as %s: the squad gets %i warnings', async (slug, warnings) => {
  const s = simulation();
  s.repository.commit({ [pathOf('dispatch')]: page().split('## Enf')[0] ?? '' });
  await s.notice(LEAVER, { pages: ['dispatch'] });
  s.repository.commit({ [pathOf('dispatch')]: null, [pathOf(slug)]: page() });
  await s.wait(3);
  expect(s.said.filter(({ isLoud, text }) => isLoud && text.includes('has gone before it could be read'))).toHaveLength(
    warnings,
  );
});

const MISSPELT = page().replace('Actuation', 'Actuaton');

test.each([
  ['at once', [{ dispatch: null, routes: MISSPELT }]],
  ['with the damage first', [{ dispatch: MISSPELT }, { dispatch: null, routes: MISSPELT }]],
  ['through a copy', [{ routes: MISSPELT }, { dispatch: null }]],
])('people are still reminded of a page that was renamed and made unreadable %s', async (_, commits) => {
  const s = simulation();
  await s.notice(LEAVER);
  for (const commit of commits) {
    s.repository.commit(Object.fromEntries(Object.entries(commit).map(([slug, text]) => [pathOf(slug), text])));
    await s.wait(1);
  }
  await s.wait(31);
  const texts = s.said.map(({ text }) => text);
  expect(texts).toContainEqual(expect.stringContaining('Blocked'));
  expect(texts).toContainEqual(expect.stringMatching(/^Last reminder/));
  expect([s.state(), s.state('routes'), s.repository.open()]).toEqual(['retired', 'due', []]);
});

test('that warning suggests no hand start for a possible match', async () => {
  const s = simulation();
  await s.notice({ ...LEAVER, name: 'Mara Lindqvist' });
  await renameAndAddClient(s, 'Mara L., Routing');
  expect(ending(s)?.text).toMatch(/routes lists one of its clients.*as the notice names them/);
  expect(ending(s)?.text).not.toContain('lapse start');
});

test('that warning leaves out a page that gets its own clock, and one that shared the client all along', async () => {
  const s = simulation({ files: { [pathOf('gates')]: page({ owner: `${TOMAS}, Yard` }) } });
  await s.notice(LEAVER);
  await renameAndAddClient(s);
  expect(s.state('routes')).toBe('counting');
  expect(ending(s)).toMatchObject({ isLoud: false, text: expect.not.stringMatching(/routes|gates/) });
});

test.each(['Disbanded', 'Disbanded.'])('the reason "%s" ends in one full stop', async (reason) => {
  const s = simulation();
  expect((await s.act({ type: 'start', reason }))?.message).toContain('by hand: Disbanded. The clock runs');
  await s.act({ type: 'claim', owner: TOMAS, reason }, 'billing');
  expect(s.said.map(({ body }) => body).join()).toContain('Reason: Disbanded. The change');
});

test('a notice that is only tried says that the clock would run', async () => {
  const s = simulation();
  const notices = [{ person: LEAVER, source: 'a notice' }];
  const batch = { id: 'a', at: s.now(), feed: 'notice', notices };
  const { pages } = await s.activities().admit({ batch, now: s.now(), receipt: 'a', dryRun: true });
  expect(pages.items[0].message).toContain('The clock would run until 2027-03-31');
});
