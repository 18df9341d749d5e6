import { expect, test } from 'vitest';
import { page, pathOf } from '../support/sample.js';
import type { Json } from '../support/slack-server.js';
import { clickOn, deliver, env, messageWith, press } from '../support/slack-user.js';
import { hostedStage } from '../support/stage.js';

const [MARA, YUNA, TOMAS, OSKAR, INES, NOOR] = [
  'Mara Lindqvist',
  'Yuna Park',
  'Tomas Brandt',
  'Oskar Holm',
  'Ines Vidal',
  'Noor Aziz',
];
const emailOf = (name: string) => `${name.split(' ')[0].toLowerCase()}@example.com`;
const exactly = (name: string) => `${name} (${emailOf(name)})`;
const owned = (slug: string, owner: string) => ({
  [pathOf(slug)]: page({ owner: `${owner}, Yard`, principals: `\`${slug}\`` }),
});

test('a whole review: owners confirm, hand over, disown and stay silent, and an unassigned page is taken', async (t) => {
  const s = await hostedStage(t, {
    env,
    users: [
      ...[MARA, YUNA, TOMAS, OSKAR, INES, NOOR].map((name) => ({ name, email: emailOf(name) })),
      { name: 'A Guest', email: 'guest@example.com', guest: true },
    ],
    files: {
      ...owned('routes', MARA),
      ...owned('gates', exactly(TOMAS)),
      ...owned('tolls', exactly(OSKAR)),
      ...owned('fuel', 'unassigned'),
    },
    settings: { review: { ask: '16s' } },
  });
  const sentTo = (who: string, words: string) => messageWith(words, () => s.slack.directMessages(who));
  const toSquad = (words: string) =>
    messageWith(words, async () =>
      (await s.slack.messages(s.slack.squad)).flatMap((it) => [
        it,
        ...it.replies.map((reply) => ({ ...reply, ts: it.ts })),
      ]),
    );
  const click = (message: Json, label: string, who: string, more = {}) =>
    press(s, clickOn(s, message, label, who, more));
  await s.client.review();

  const [mara, yuna, tomas] = await Promise.all([MARA, YUNA, TOMAS].map((who) => sentTo(who, 'still yours?')));
  expect(await click(tomas, 'Not mine', INES)).toContain('nobody else can answer');
  const [confirmed, handedOver, disowned] = await Promise.all([
    deliver(s, clickOn(s, mara, 'All still mine', MARA)),
    click(yuna, 'Hand over', YUNA, { pick: INES }),
    click(tomas, 'Not mine', TOMAS),
  ]);
  expect(confirmed.text).toMatch(/dispatch: Thank you.*routes: Thank you/);
  expect([handedOver, disowned]).toEqual([
    expect.stringContaining('Asked'),
    expect.stringMatching(/no longer yours.*gates needs a new owner by/),
  ]);
  await s.until('counting', 'gates');

  const handover = await sentTo(INES, 'take over billing');
  expect(await click(handover, 'Accept', NOOR)).toContain('nobody else can answer');
  expect(await click(handover, 'Accept', INES)).toContain('in place of Yuna Park');
  const billing = await s.github.read(pathOf('billing'), (await s.until('claiming', 'billing')).branch);
  expect(billing).toContain(`**Counterpart owner:** ${exactly(INES)}, Billing`);

  const unowned = await toSquad('who could be the owner of fuel?');
  expect(await click(unowned, 'Suggest someone', YUNA, { pick: 'A Guest' })).toContain('Pick a full member');
  await click(unowned, 'Suggest someone', YUNA, { pick: INES });
  const shown = async () => (await fetch(`${s.url}/lapses/fuel`)).text();
  expect(await shown()).toContain('to own fuel');
  await click(await sentTo(INES, 'be the owner of fuel'), 'Decline', INES);
  expect(await shown()).not.toContain('to own fuel');
  await s.hears(`${exactly(INES)} declined to be the owner of fuel`);
  const suggestion = clickOn(s, unowned, 'Suggest someone', YUNA, { pick: NOOR });
  for (const _ of ['first delivery', 'second']) expect(await press(s, suggestion)).toContain('Asked');
  expect(await s.slack.directMessages(NOOR)).toHaveLength(1);
  expect(await s.client.status('fuel')).toEqual([]);
  await click(await sentTo(NOOR, 'be the owner of fuel'), 'Accept', NOOR);
  expect(await s.github.read(pathOf('fuel'), (await s.until('claiming', 'fuel')).branch)).toContain(
    `${exactly(NOOR)}, Yard`,
  );

  expect(await click(confirmed, 'Write my name exactly', MARA)).toContain('claimed the page');
  const routes = await s.github.read(pathOf('routes'), (await s.until('claiming', 'routes')).branch);
  expect(routes).toContain(`**Counterpart owner:** ${exactly(MARA)}, Yard`);

  const outcome = await toSquad('The owners have answered');
  expect(outcome.text).toContain('2 confirmed, 1 silent');
  expect(JSON.stringify(outcome.blocks)).toMatch(
    /Not theirs.*gates: Tomas.*handed over.*billing: Yuna.*invited Ines.*Silent.*tolls: Oskar/,
  );
  const pulls = (await s.github.pulls()).filter(({ title }) => title.includes('confirmed in the review'));
  expect(pulls).toHaveLength(1);
  const slugs = ['dispatch', 'routes', 'billing', 'gates', 'tolls', 'fuel'];
  const read = (branch?: string) => Promise.all(slugs.map((slug) => s.github.read(pathOf(slug), branch)));
  const [before, after] = [await read(), await read(pulls[0].head)];
  expect(slugs.filter((_, index) => after[index] !== before[index])).toEqual(['dispatch', 'routes']);
  expect(after.map((text) => text?.replace(/\* \*\*Last reviewed:\*\* \d{4}-\d\d-\d\d\n/, ''))).toEqual(before);

  expect((await s.slack.directMessages(OSKAR)).map(({ text }) => text)).toEqual([
    'Depot: is tolls still yours?',
    'Reminder from Depot: is tolls still yours?',
  ]);
  expect(await s.client.status('tolls')).toEqual([]);
});
