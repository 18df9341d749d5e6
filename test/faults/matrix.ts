/** Each outside write, each way of failing around it, and the one ending that all of them must reach. */

import { expect } from 'vitest';
import { savedLapses } from '../../client/recover.js';
import { eventually, type Finishing } from '../support/processes.js';
import type { Match, SeenRequest } from '../support/proxy.js';
import { FROZEN, LEAVER, lapseEntries, pathOf, ROSTER, ROSTER_SECRET, roster } from '../support/sample.js';
import { type HostedStage, hostedStage } from '../support/stage.js';

interface Write {
  service: 'github' | 'slack';
  match: Match;
  /** What a person does once the freeze is open, to bring the write about. By default they merge it. */
  after?: 'cancel' | 'refresh' | 'review' | 'drift';
}

const slackPost = (words: RegExp, after?: Write['after']): Write => ({
  service: 'slack',
  after,
  match: ({ path, body }: SeenRequest) =>
    path.endsWith('chat.postMessage') && words.test(decodeURIComponent(body.replaceAll('+', ' '))),
});
/** `body` tells a proposal's request from one that saves the ledger. */
const github = (line: RegExp, after?: Write['after'], body = /^/): Write => ({
  service: 'github',
  after,
  match: (request: SeenRequest) => line.test(`${request.method} ${request.path}`) && body.test(request.body),
});

export const WRITES = {
  'the opening message': slackPost(/needs a new owner/),
  'a reminder': slackPost(/Last reminder/),
  "the thread's news of the proposal": slackPost(/^(?=.*thread_ts).*is open for review/s),
  'the work request': slackPost(/^(?!.*thread_ts).*is open for review/s),
  'the news of the merge': slackPost(/The freeze is merged/),
  "the review's report": slackPost(/Register review/, 'review'),
  'the update of the opening message': { service: 'slack', match: 'chat.update' },
  'the tree': github(/^POST .*git\/trees$/, undefined, /ownership lapsed/),
  'the commit': github(/^POST .*git\/commits$/, undefined, /Lapse-Plan/),
  'the ref': github(/^POST .*git\/refs$/, undefined, /refs\/heads/),
  'the pull request': github(/^POST .*pulls$/),
  'the request for reviewers': github(/^POST .*requested_reviewers$/),
  'the fresh commit': github(/^POST .*graphql$/, 'refresh', /updateRefs.*refs\/heads/),
  'the comment': github(/^POST .*comments$/, 'cancel'),
  'the close': github(/^PATCH .*pulls\/1$/, 'cancel'),
  "the branch's deletion": github(/^POST .*graphql$/, 'cancel', /updateRefs.*"afterOid":"0{40}"/),
  "the ledger's tree": github(/^POST .*git\/trees$/, undefined, /\.jsonl/),
  "the ledger's commit": github(/^POST .*git\/commits$/, undefined, /Add to the ledger/),
  "the ledger's first ref": github(/^POST .*git\/refs$/, undefined, /refs\/lapse/),
  "the ledger's later ref": github(/^POST .*graphql$/, undefined, /updateRefs.*refs\/lapse/),
  'the news of drift': slackPost(/has drifted/, 'drift'),
} satisfies Record<string, Write>;

export const FAILURES = ['killed before', 'killed after', 'reply lost'] as const;

export const CLOCK = { grace: '14s', reminders: ['7s'], poll: '1s' };
/** Outlasts the recovery from a crash, so that the reminder is still due after it. */
export const PATIENT_CLOCK = { ...CLOCK, grace: '36s' };

/** Starts a worker, and gives the ways of failing around one of its requests. */
export function crashing(s: HostedStage) {
  const workers = [s.spawn('worker')];
  const crash = async () => {
    await workers[0]?.kill();
    workers.push(s.spawn('worker'));
  };
  const faults = {
    'killed before': { before: crash },
    'killed after': { after: crash },
    'reply lost': { drop: 'reply' },
  } as const;
  return { workers, faults };
}

export async function survives(t: Finishing, name: keyof typeof WRITES, failure: (typeof FAILURES)[number]) {
  const { service, match, after }: Write = WRITES[name];
  const isBeforeDeadline = name === 'the opening message' || name === 'a reminder' || name.startsWith("the ledger's");
  const s = await hostedStage(t, { clock: isBeforeDeadline ? PATIENT_CLOCK : CLOCK, worker: false });
  const { workers, faults } = crashing(s);
  const fault = s[service].intercept(match, faults[failure]);
  await workers[0]?.saying('Ready');
  await s.client.offboard(LEAVER);
  await s.until('proposed');
  await s.hears('is open for review');
  // Nobody is asked to review a freeze that has already been merged or closed, so the person waits for the request.
  await s.hears('is open for review', s.slack.workRequests);
  const isSaved = (state: string) =>
    eventually(async () => expect(await savedLapses(s.config, s.env)).toMatchObject([{ page: 'dispatch', state }]));
  await isSaved('proposed');

  if (after === 'review') {
    await s.client.review();
    await s.hears('Register review');
  } else if (after === 'refresh') {
    await s.github.commit({ [ROSTER]: roster({ dispatch: '[vans:read, vans:write, locks:write]' }) });
    await eventually(async () => expect((await s.status()).atStake[0]?.scopes).toHaveLength(2));
  }
  if (after === 'cancel') {
    await s.temporal.client.workflow.getHandle((await s.status()).workflowId).signal('cancel', { reason: 'A mistake' });
    await s.hears('Correction');
    await eventually(async () => expect(await s.github.branches()).toEqual(['main']));
    expect(await s.github.pulls()).toMatchObject([{ state: 'closed', merged: false }]);
    expect(await s.github.comments(1)).toHaveLength(1);
    expect(lapseEntries(await s.github.read(pathOf('dispatch')))).toBe(0);
  } else await mergesOnce(s);

  await isSaved(after === 'cancel' ? 'cancelled' : 'frozen');
  if (after === 'drift') {
    await s.github.commit({ [ROSTER]: roster() });
    await s.hears('has drifted');
  }
  await fault.fired;
  await nothingRepeatedOrLeaked(s, workers);
}

export async function mergesOnce(s: HostedStage) {
  await eventually(() => s.github.merge(1));
  await s.temporal.client.workflow.getHandle((await s.until('frozen')).workflowId).result();
  expect(await s.github.pulls()).toMatchObject([{ merged: true, reviewers: ['maintainer'] }]);
  expect(await s.github.read(ROSTER)).toBe(FROZEN);
  expect(lapseEntries(await s.github.read(pathOf('dispatch')))).toBe(1);
}

export async function nothingRepeatedOrLeaked(s: HostedStage, workers: { output: object }[], reminders = 1) {
  await eventually(async () => {
    const unfinished = (await s.histories()).filter(
      ({ run }) => run.type === 'bulletin' && run.status.name === 'RUNNING',
    );
    expect(unfinished).toEqual([]);
  });
  const [squad, workRequests] = [await s.heard(), await s.heard(s.slack.workRequests)];
  expect(squad).toEqual([...new Set(squad)]);
  expect(squad.filter((text) => text.startsWith('Last reminder'))).toHaveLength(reminders);
  expect(workRequests.filter((text) => text.includes('is open for review'))).toHaveLength(1);
  expect((await s.slack.messages(s.slack.squad)).filter(({ text }) => text.startsWith('dispatch'))).toHaveLength(1);

  // A history's own toJSON would hide its payloads in base64.
  const plain = (value: unknown): unknown =>
    value instanceof Uint8Array
      ? Buffer.from(value).toString()
      : value && typeof value === 'object'
        ? Object.values(value).map(plain)
        : value;
  const histories = JSON.stringify(plain((await s.histories()).map(({ history }) => history)));
  expect(histories).toContain('vans:write');
  const everything =
    histories + JSON.stringify([workers.map(({ output }) => output), s.slack.requests.map(({ body }) => body)]);
  for (const secret of [s.github.token, s.slack.token, ROSTER_SECRET, 'scopes: ['])
    expect(everything).not.toContain(secret);
}
