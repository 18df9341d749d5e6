/** After a change of wording, run `npm test -- transcripts --update`, and read the diff as its recipients would. */

import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageFile } from '../../config/package.js';
import { type Simulation, simulation } from '../lifecycle/simulation.js';
import { TOMAS } from '../support/sample.js';
import type { Json } from '../support/slack-server.js';
import { entry, inSlack, isLoud, shown, wordsIn } from './transcript.js';

const ROOT = packageFile('examples/register');
const files = Object.fromEntries(
  readdirSync(ROOT, { recursive: true, withFileTypes: true })
    .filter((it) => it.isFile())
    .map((it) => [relative(ROOT, join(it.parentPath, it.name)), readFileSync(join(it.parentPath, it.name), 'utf8')])
    // Mara's other system would tell the same story a second time.
    .filter(([path]) => !path.includes('billing-export')),
);
const slack = { channel: 'CSQUAD', workRequests: 'CWORK' };
const settings = {
  ...parse(files['lapse.yaml']),
  review: {},
  slack,
  pages: { dispatch: { mention: 'SROUTING' } },
  deployment: { environments: ['prod'] },
};
const mara = { email: 'mara@example.com' };
const told = { manager: 'lena@example.com', source: 'an offboarding notice' };
const claim = (s: Simulation) =>
  s.act({ type: 'claim', owner: TOMAS, by: 'Tomas Brandt (tomas@example.com) in Slack' });
const merge = (s: Simulation) => (s.repository.merge() ? s.wait(1) : Promise.reject(new Error('Nothing to merge.')));

let pullRequest = '';
const STORIES: Record<string, (s: Simulation) => Promise<unknown>> = {
  async 'Mara leaves, and nobody claims her system until it has been frozen and restored'(s) {
    await s.notice(mara, told);
    await s.wait(30);
    pullRequest = `${s.repository.body()}\n`;
    await merge(s);
    await s.deploy('prod');
    await s.wait(2);
    await s.restore('INC-204: vans get no routes');
    await merge(s);
    await s.deploy('prod');
    await claim(s);
    await merge(s);
  },
  async 'Mara will move to another team, and Tomas takes over'(s) {
    await s.notice(mara, { ...told, pages: ['dispatch'], lastDay: '2027-03-03' });
    await s.wait(11);
    await claim(s);
    await merge(s);
  },
  async 'The notice was a mistake'(s) {
    await s.notice(mara, { ...told, pages: undefined });
    await s.wait(1);
    await s.act({ type: 'cancel', by: 'ines', reason: 'HR picked the wrong row' });
  },
};

const played: [string, Json[]][] = [];
for (const [title, play] of Object.entries(STORIES)) {
  const s = simulation({ files, settings });
  played.push([title, inSlack(s, slack)]);
  await play(s);
}
const postsTo = (channel: string, story = 0) => played[story][1].filter((it) => it.channel === channel && !it.isEdit);

test.each([
  ['counterpart', 'CROUTING'],
  ['squad', 'CSQUAD'],
  ['manager', 'DLENA'],
  ['mover', 'DMARA'],
  ['work-requests', 'CWORK'],
])('what the %s reads', async (reader, channel) => {
  const stories = played.flatMap(([title, sent]) => {
    const own = sent.filter((it) => it.channel === channel);
    // Of the rewrites, only the last is left for anybody to read.
    const read = own.filter((it) => !it.isEdit || it === own.findLast(({ isEdit }) => isEdit));
    return read.length > 0 ? `# ${title}\n\n${read.map((post) => entry(post, `Day ${post.day}: `)).join('\n')}` : [];
  });
  await expect(stories.join('\n')).toMatchFileSnapshot(`transcripts/lapse-${reader}.txt`);
});

test('what the reviewer reads', () => expect(pullRequest).toMatchFileSnapshot('transcripts/lapse-pull-request.md'));

test('each reader is notified on the days that concern them', () => {
  const loudDays = (channel: string) =>
    postsTo(channel)
      .filter((it) => isLoud(it) && it.day <= 31)
      .map(({ day }) => day);
  expect(loudDays('CROUTING')).toEqual([0, 7, 14, 21, 27, 29, 30, 31]);
  // The first is the word that Mara owned a page that never freezes, too.
  expect(loudDays('CSQUAD')).toEqual([0, 0, 29, 30]);
  expect(
    postsTo('DLENA')
      .slice(0, 3)
      .map(({ day }) => day),
  ).toEqual([0, 29, 31]);
  expect(
    postsTo('CROUTING')
      .filter((it) => shown(it).includes('<!subteam^SROUTING>'))
      .map(({ day }) => day),
  ).toEqual([29]);
});

test('outsiders are told who is writing, are shown no command, and a manager meets none of our words', () => {
  const sent = played.flatMap(([, it]) => it).filter(({ channel }) => channel !== 'CSQUAD');
  for (const post of sent) {
    expect([post.text, shown(post)]).toEqual([expect.stringContaining('Depot'), expect.stringContaining('Depot')]);
    expect(shown(post)).not.toMatch(/lapse \w+ /);
    expect(wordsIn(post).length).toBeLessThanOrEqual(120);
    if (post.channel === 'DLENA')
      expect(wordsIn(post).join(' ')).not.toMatch(
        /lapse|freez|frozen|claim|register|roster|scope|counterpart|\bpage|clock|squad/i,
      );
  }
});

test('a mover has not left, so nobody is advised to rotate secrets', () => {
  expect(JSON.stringify(played[1][1])).not.toMatch(/has left|otate/);
});

test("the README shows the counterpart's first message as it is", () => {
  const plain = (text: string) =>
    text
      .replace(/^> ?(?:- )?|[*`⟨⟩()[\]•\\]|<\/?(?:kbd|sub)>/gm, '')
      .replace(/\s+/g, ' ')
      .trim();
  expect(plain(readFileSync(packageFile('README.md'), 'utf8'))).toContain(plain(shown(postsTo('CROUTING')[0])));
});
