import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LogLevel, WebClient } from '@slack/web-api';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { Person } from '../../register/facts.js';
import { type Directory, openDirectories } from '../../services/directories/directory.js';
import { createOctokit } from '../../services/github/client.js';
import { githubDirectory } from '../../services/github/directory.js';
import { hrDirectory } from '../../services/hr-files/directory.js';
import { slackDirectory } from '../../services/slack/directory.js';
import { type GitHubOptions, startGitHub } from '../support/github.js';
import { startSlack } from '../support/slack.js';
import type { SlackUser } from '../support/slack-server.js';

async function consult(directories: Directory | Directory[], ...people: Person[]) {
  const { ask, failures } = await openDirectories([directories].flat());
  const verdicts = await Promise.all(people.map(ask));
  return { standings: verdicts.map((it) => it.standing), answers: verdicts.map((it) => it.answers[0]), failures };
}

const email = (name: string) => ({ email: `${name}@acme.test` });
const failure = (directory: string, reason: string) => [{ directory, reason: expect.stringContaining(reason) }];

function hr(text: string) {
  const folder = mkdtempSync(join(tmpdir(), 'lapse-hr-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'people.csv'), text);
  return hrDirectory(join(folder, 'people.csv'), { columns: {} }, () => '2026-03-01');
}

describe('Slack', () => {
  async function setUp(users: SlackUser[]) {
    const slack = await startSlack({ users });
    onTestFinished(slack.stop);
    const options = { retryConfig: { retries: 0 }, rejectRateLimitedCalls: true, logLevel: LogLevel.ERROR };
    return { slack, directory: slackDirectory(new WebClient(slack.token, { slackApiUrl: slack.url, ...options })) };
  }
  const crowd = Array.from({ length: 250 }, (_, n) => ({ name: `Person ${n}`, ...email(`p${n}`) }));
  const dana = { name: 'Dana Scully', ...email('dana'), deleted: true };

  it('takes only a deactivated colleague for departed', async () => {
    const users = [
      dana,
      { ...dana, deleted: false, bot: true },
      { ...dana, deleted: false, external: true },
      { name: 'Back Again', ...email('back'), deleted: true },
      { name: 'Back Again', ...email('back') },
      { name: 'New Address', ...email('old'), deleted: true },
      { name: 'New Address', ...email('new') },
      { name: 'A Guest', ...email('guest'), guest: true },
    ];
    const { directory } = await setUp(users);
    const { standings } = await consult(directory, ...['dana', 'back', 'old', 'guest', 'typo'].map(email));
    expect(standings).toEqual(['departed', 'present', 'unknown', 'unknown', 'unknown']);
  });

  it('doubts somebody who left one workspace of an Enterprise Grid', async () => {
    const moved = { name: 'Moved On', ...email('moved'), deleted: true, teams: ['T0OTHER'] };
    const { directory } = await setUp([crowd[0], moved, { ...dana, teams: [] }]);
    expect((await consult(directory, email('moved'), email('dana'))).standings).toEqual(['unknown', 'departed']);
  });

  it("does not take an account in another company's Grid for a colleague's", async () => {
    const theirs = { ...dana, external: true, teams: [] };
    const { directory } = await setUp([{ ...crowd[0], teams: ['T0OTHER'] }, theirs]);
    expect((await consult(directory, email('p0'), email('dana'))).standings).toEqual(['present', 'unknown']);
  });

  it('waits out a rate limit between pages, and lists only once', async () => {
    const { slack, directory } = await setUp([...crowd, dana]);
    slack.intercept('users.list', { status: 429, headers: { 'retry-after': '1' } }, { skip: 1 });
    expect((await consult(directory, email('p0'), email('dana'))).standings).toEqual(['present', 'departed']);
    expect(slack.requests.filter(({ path }) => path.endsWith('users.list'))).toHaveLength(3);
  });

  it('says nothing from half a listing', async () => {
    const { slack, directory } = await setUp([dana, ...crowd]);
    for (const [fault, reason] of [
      [{ status: 503 }, 'HTTP 503'],
      [{ status: 429, headers: { 'retry-after': '3600' } }, 'rate limit'],
      [{ drop: 'reply' }, 'did not answer'],
      [{ body: { ok: true } }, 'expected form'],
      [{ body: { ok: false, error: 'missing_scope' } }, 'missing_scope'],
    ] as const) {
      slack.intercept('users.list', fault, { skip: 1 });
      expect(await consult(directory, dana)).toMatchObject({
        standings: ['unknown'],
        failures: failure('Slack', reason),
      });
    }
  });

  it('distrusts a workspace in which nobody is active', async () => {
    const { directory } = await setUp([dana]);
    expect(await consult(directory, dana)).toMatchObject({
      standings: ['unknown'],
      failures: failure('Slack', 'no active'),
    });
  });
});

describe('GitHub', () => {
  async function setUp(options: GitHubOptions, maxLookups?: number) {
    const github = await startGitHub(options);
    onTestFinished(github.stop);
    const octokit = createOctokit(github.url, { GITHUB_TOKEN: github.token });
    return { github, directory: githubDirectory(octokit, 'acme', maxLookups) };
  }
  const handles = (...logins: string[]) => logins.map((github) => ({ github }));

  it('takes only an existing person who is no member for departed', async () => {
    const { directory } = await setUp({ members: ['Sam'], outsiders: ['dana'] });
    const { standings } = await consult(directory, ...handles('sAM', 'dana', 'typo', 'acme'), email('dana'));
    expect(standings).toEqual(['present', 'departed', 'unknown', 'unknown', 'unknown']);
  });

  it('believes a membership that the list missed', async () => {
    const { github, directory } = await setUp({ members: ['sam', 'dana'] });
    github.intercept(/members$/, { body: [{ login: 'sam' }] });
    expect((await consult(directory, ...handles('dana'))).standings).toEqual(['present']);
  });

  it('shows an outsider nobody departed', async () => {
    const { github, directory } = await setUp({
      members: ['sam', 'private'],
      publicMembers: ['sam'],
      outsiders: ['dana'],
    });
    const openedInside = await directory.open();
    github.org.callerIsInside = false;
    const { standings, answers } = await consult(directory, ...handles('sam', 'private', 'dana'));
    expect(standings).toEqual(['present', 'unknown', 'unknown']);
    expect(answers[1].evidence).toContain('only the public members');
    expect((await openedInside({ github: 'dana' })).standing).toBe('unknown');
    github.org.publicMembers.clear();
    expect((await consult(directory)).failures).toEqual(failure('GitHub', 'no member'));
  });

  it('spends a call on a hundred members, and stops at the cap on the rest', async () => {
    const members = Array.from({ length: 1000 }, (_, n) => `member${n}`);
    const { github, directory } = await setUp({ members, outsiders: ['a', 'b', 'c'] }, 2);
    const { standings, answers } = await consult(directory, ...handles('a', 'A', 'b', 'c', ...members));
    expect(standings).toEqual(['departed', 'departed', 'departed', 'unknown', ...members.map(() => 'present')]);
    expect(answers[3].evidence).toContain('only 2');
    expect(github.requests).toHaveLength(10 + 1 + 2 * 2);
  });

  it('stops asking after a refusal, and quotes its reason but never the token', async () => {
    const { github, directory } = await setUp({ members: ['sam'], outsiders: ['a', 'b'] });
    github.intercept('/members/a', { status: 403, body: { message: `Limit exceeded for ${github.token}` } });
    const result = await consult(directory, ...handles('a', 'b', 'sam'));
    expect(result).toMatchObject({
      standings: ['unknown', 'unknown', 'present'],
      failures: failure('GitHub', 'It said: "Limit exceeded for [token]". Check review.githubOrg'),
    });
    expect(JSON.stringify(result)).not.toContain(github.token);
    expect(github.requests.at(-1)?.path).toBe('/orgs/acme/members/a');
  });
});

describe('an HR export', () => {
  const EXPORT = `Name,Work Email,Status,Last Day,Manager
Dana Scully,dana@acme.test,Terminated,2020-01-01,old@acme.test
Dana Scully,dana@acme.test,Terminated,2026-04-01,lee@acme.test
Back Again,back@acme.test,Terminated,2020-01-01,
Back Again,back@acme.test,Active,,
Bad Row,bad@acme.test,Terminated,2020-01-01,
Bad Row,bad@acme.test,Active,soon,
Al Wu,al1@acme.test,Terminated,,
Al Wu,al2@acme.test,Terminated,,
On Leave,away@acme.test,On leave,,`;

  it("answers from the newest departure, unless another of the person's rows casts doubt", async () => {
    const { standings, answers } = await consult(hr(EXPORT), ...['dana', 'back', 'bad', 'away', 'typo'].map(email));
    expect(standings).toEqual(['departed', 'present', 'unknown', 'unknown', 'unknown']);
    expect(answers[0]).toMatchObject({ lastDay: '2026-04-01', manager: 'lee@acme.test' });
    expect(answers[2].evidence).toContain('Line 7 cannot be read');
  });

  it('takes a name alone for departed only when it is unique', async () => {
    const names = ['Dana Scully', 'Al Wu', 'Back Again'].map((name) => ({ name }));
    const { standings, answers } = await consult(hr(EXPORT), ...names, { name: 'Dana Scully', ...email('other') });
    expect(standings).toEqual(['departed', 'unknown', 'present', 'unknown']);
    expect(answers[0].evidence).toContain('name alone');
  });

  it.each([
    ['', 'no heading'],
    ['email,status\n', 'lists nobody'],
    ['email,last day\ndana@acme.test,2020-01-01', 'peopleFiles.columns.status'],
    ['email,status,last day\ndana@acme.test,Terminated,03/04/2026', 'peopleFiles.dateOrder'],
  ])('fails on %j', async (text, reason) => {
    const expected = { standings: ['unknown'], failures: failure('HR export', reason) };
    expect(await consult(hr(text), email('dana'))).toMatchObject(expected);
  });
});

describe('several directories', () => {
  const saying = (status: string) => hr(status && `email,status\ndana@acme.test,${status}\nsam@acme.test,Active`);

  it.each([
    [['Terminated', 'On leave'], 'departed'],
    [['Terminated', ''], 'departed'],
    [['Terminated', 'Active'], 'unknown'],
    [['Active', ''], 'present'],
    [[], 'unknown'],
  ])('that say %j mean %s', async (statuses, standing) => {
    expect((await consult(statuses.map(saying), email('dana'))).standings).toEqual([standing]);
  });
});
