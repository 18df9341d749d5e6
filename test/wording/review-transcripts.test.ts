/** A whole review on a real server, with one thing happening at a time, so that each reader's messages come in one order. */

import { expect, test } from 'vitest';
import { eventually } from '../support/processes.js';
import { page, pathOf, ROSTER, roster } from '../support/sample.js';
import type { Json } from '../support/slack-server.js';
import { clickOn, deliver, env, messageWith } from '../support/slack-user.js';
import { hostedStage } from '../support/stage.js';
import { entry, isLoud, shown, wordsIn } from './transcript.js';

const [MARA, YUNA, DANA, INES, NOOR, OSKAR] = [
  'Mara Lindqvist',
  'Yuna Park',
  'Dana Reyes',
  'Ines Vidal',
  'Noor Aziz',
  'Oskar Holm',
];
const emailOf = (name: string) => `${name.split(' ')[0].toLowerCase()}@example.com`;
const owned = (slug: string, owner: string, kind = 'Actuation', principals = `\`${slug}\``) => ({
  [pathOf(slug)]: page({ owner, kind, principals }),
});

test('what each reader of a review reads, and what a leaver is asked', async (t) => {
  const s = await hostedStage(t, {
    env,
    users: [MARA, YUNA, DANA, INES, NOOR, OSKAR].map((name) => ({
      name,
      email: emailOf(name),
      inSquad: name === INES,
      deleted: name === OSKAR,
    })),
    files: {
      [ROSTER]: `${roster()}${['gates', 'tolls', 'fuel'].map((id) => `    - id: ${id}\n      scopes: [${id}:read, ${id}:write]\n`).join('')}`,
      ...owned('routes', `${MARA} (mara@example.com), Routing`, 'Projection', 'none'),
      ...owned('gates', 'Yard Operations, #counterpart'),
      ...owned('tolls', 'Dana, Roads, #counterpart'),
      ...owned('fuel', 'unassigned, Energy'),
      ...owned('sensors', `${OSKAR} (oskar@example.com), Green`, 'Observation', 'none'),
    },
    settings: {
      review: { ask: '14d' },
      pages: Object.fromEntries(
        ['dispatch', 'billing', 'routes', 'gates', 'tolls'].map((slug) => [slug, { reviewers: ['maintainer'] }]),
      ),
    },
  });
  const names = new Map([
    [s.slack.squad, 'squad'],
    [s.slack.workRequests, 'work-requests'],
    [s.slack.counterpart, 'counterpart'],
  ]);
  const sentTo = (who: string, words: string) => messageWith(words, () => s.slack.directMessages(who));
  const inChannel = (channel: string, words: string) =>
    messageWith(words, async () =>
      (await s.slack.messages(channel)).flatMap((it) => [it, ...it.replies.map((reply) => ({ ...reply, ts: it.ts }))]),
    );
  const replies: string[] = [];
  async function press(message: Json, label: string, who: string, more = {}) {
    replies.push(
      `${who} presses ${label}, and alone reads\n${shown(await deliver(s, clickOn(s, message, label, who, more))).replace(/^/gm, '    ')}\n`,
    );
  }

  await s.client.review({ by: 'ines' });
  await inChannel(s.slack.squad, 'who could be the owner of fuel');
  await inChannel(s.slack.counterpart, 'who could be the owner of gates');
  const forDana = await inChannel(s.slack.counterpart, 'for Dana');
  await press(await sentTo(MARA, 'still yours?'), 'All still mine', MARA);
  const forYuna = await sentTo(YUNA, 'still yours?');
  await press(forYuna, 'Hand over', YUNA, { pick: DANA });
  await press(await sentTo(DANA, 'take over billing'), 'Decline', DANA);
  await press(forYuna, 'Hand over', YUNA, { pick: NOOR });
  await press(await sentTo(NOOR, 'take over billing'), 'Accept', NOOR, { channel: `D${NOOR}` });
  await s.hears('a change for billing is open', s.slack.workRequests);
  await s.hears('billing is being claimed');
  await press(forDana, 'Still mine', NOOR);
  await press(forDana, 'Still mine', DANA);
  expect(await s.client.confirm('gates', { squad: true, by: 'ines' })).toMatchObject({ result: 'accepted' });
  await press(await inChannel(s.slack.squad, 'Is this the owner of tolls?'), 'That is the owner', INES);
  await inChannel(s.slack.squad, '4 confirmed');
  await s.hears('sets Last reviewed is open for review', s.slack.workRequests);
  await eventually(async () => expect((await s.slack.messages(s.slack.squad)).at(-1)?.replies).toHaveLength(1));

  const calls = (method: string) =>
    s.slack.requests
      .filter(({ path }) => path.endsWith(method))
      .map(({ body }): Json => {
        const fields = Object.fromEntries(new URLSearchParams(body));
        return { ...fields, blocks: JSON.parse(fields.blocks) };
      });
  const loud = calls('chat.postMessage').filter((it) => it.channel === s.slack.squad && isLoud(it));
  expect(loud.map(({ text }) => text.split(/[:(]/)[0].trim())).toEqual([
    'Register review',
    `billing is being claimed by ${NOOR}`,
    'The owners have answered the review',
  ]);
  expect(wordsIn(loud[0]).length).toBeLessThanOrEqual(150);

  await s.client.offboard({
    email: 'mara@example.com',
    lastDay: new Date(Date.now() + 9 * 86_400_000).toISOString().slice(0, 10),
  });
  const [losing] = await Promise.all(
    ['dispatch', 'routes'].map((slug) => inChannel(s.slack.squad, `${slug} is losing an owner`)),
  );
  expect(await s.slack.directMessages(MARA)).toHaveLength(1);
  const before = calls('chat.postMessage').length;
  await press(losing, 'Ask for a successor', YUNA);
  await press(losing, 'Ask for a successor', INES);
  await press(losing, 'Ask for a successor', INES);
  await press(await sentTo(MARA, 'from you?'), 'Hand over', MARA, { page: 'dispatch', pick: NOOR });

  const posts = calls('chat.postMessage').filter((it, index) => index >= before || !it.text.includes('is losing'));
  for (const [who, reader] of [
    [MARA, 'owner'],
    [NOOR, 'nominee'],
  ])
    names.set(
      posts.find(({ text }) => text.includes(who === MARA ? 'these 2 systems' : 'would you take over dispatch'))
        ?.channel,
      reader,
    );
  const steady = (text: string) =>
    [MARA, YUNA, INES, NOOR]
      .reduce((all, who) => all.replaceAll(`<@${s.slack.user(who).id}>`, `@${who}`), text)
      .replaceAll(`<#${s.slack.squad}>`, '#squad')
      .replace(/\d{4}-\d\d-\d\d( \d\d:\d\d UTC)?/g, (_, time) => (time ? 'TIME' : 'DAY'))
      .replace(/http:\S*\/pull\/\d+/g, 'LINK');
  for (const [channel, reader] of names) {
    const own = posts.filter((it) => it.channel === channel).map((it) => steady(entry(it)));
    // The question and the invitation are posted side by side.
    await expect((reader === 'counterpart' ? own.sort() : own).join('\n')).toMatchFileSnapshot(
      `transcripts/review-${reader}.txt`,
    );
  }
  await expect(steady(replies.join('\n'))).toMatchFileSnapshot('transcripts/review-private-replies.txt');
  const { body } = (await s.github.pulls()).find(({ title }) => title.includes('confirmed in the review'));
  await expect(`${steady(body)}\n`).toMatchFileSnapshot('transcripts/review-pull-request.md');
});
