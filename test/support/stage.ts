/** A register, its settings and a worker on the real Temporal server, with local git or with GitHub and Slack. */

import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, inject } from 'vitest';
import { stringify } from 'yaml';
import { connect, embeddedAt } from '../../client/connection.js';
import { lapseClient } from '../../client/lapse-client.js';
import { lapsesOf } from '../../client/lapses.js';
import { loadConfig } from '../../config/load.js';
import type { State } from '../../lifecycle/states.js';
import type { LapseRun } from '../../lifecycle/status.js';
import { consoleChat } from '../../services/console/chat.js';
import { serve } from '../../worker/serve.js';
import { openServices } from '../../worker/services.js';
import { type GitHubOptions, startGitHub } from './github.js';
import { log } from './log.js';
import { CLEAN_ENV, eventually, type Finishing, launch, scratch } from './processes.js';
import { FILES, RULES } from './sample.js';
import { startSlack } from './slack.js';
import type { SlackUser } from './slack-server.js';

/** A clock that never runs out in a test, and one that soon does. With a shorter poll, the watchers would use most of the CPU. */
export const LONG = { poll: '1500ms' };
export const SHORT = { ...LONG, grace: '2s', reminders: [] };

export interface StageOptions {
  /** Added to the sample register. */
  files?: Record<string, string>;
  clock?: object;
  settings?: object;
  env?: NodeJS.ProcessEnv;
  /** False leaves the worker for the test to start. */
  worker?: boolean;
  address?: string;
}

async function stage(t: Finishing, folder: ReturnType<typeof scratch>, options: StageOptions) {
  const { binary, ...shared } = inject('temporal');
  const { clock = LONG, address = shared.address } = options;
  const settings = {
    name: `test-${randomUUID().slice(0, 8)}`,
    ...RULES,
    clock,
    http: { port: 0 },
    ...options.settings,
  };
  folder.write({ 'lapse.yaml': stringify(settings) });
  const env = { TEMPORAL_ADDRESS: address, ...options.env };
  const config = await loadConfig(join(folder.root, 'lapse.yaml'));
  const temporal = await connect(config, embeddedAt(address));
  const client = lapseClient(temporal, config, env);
  t.onTestFinished(client.close);
  const said: string[] = [];

  async function startWorker() {
    const services = await openServices(config, temporal, env);
    const chat = config.slack ? services.chat : consoleChat((text) => said.push(text));
    const serving = await serve({ ...services, chat }, log);
    t.onTestFinished(serving.stop);
    return serving;
  }

  function spawn(...args: string[]) {
    const running = launch(args, folder.root, env);
    t.onTestFinished(async () => void (await running.kill()));
    return running;
  }

  async function status(page = 'dispatch') {
    const [row] = await client.status(page);
    if (!row) throw new Error(`${page} has no lapse`);
    return row;
  }

  const worker = options.worker === false ? undefined : await startWorker();
  return {
    ...folder,
    config,
    settings,
    env,
    temporal,
    client,
    said,
    status,
    startWorker,
    spawn,
    url: worker?.url ?? '',
    stopWorker: async () => worker?.stop(),
    lapse: (...args: string[]) => spawn(...args).done,
    stockCli: (...args: string[]) =>
      promisify(execFile)(binary, args, { env: { ...CLEAN_ENV, ...env }, maxBuffer: 2 ** 26 }),

    /** A claim counts as reached once its proposal is open. */
    until: (state: State, page = 'dispatch') =>
      eventually(async () => {
        const row = await status(page);
        expect(row.state).toBe(state);
        if (state === 'claiming') expect(row.proposal?.branch).toContain('-claim-');
        return { ...row, branch: row.proposal?.branch ?? '' };
      }),

    /** Temporal's listing lags, so a test that reads it first waits for what it has done to show. */
    listed: (check: (runs: LapseRun[]) => void) => eventually(async () => check(await lapsesOf(temporal).list())),

    /** Every run of every workflow that this register has had, oldest first. */
    async histories() {
      const { workflow } = temporal.client;
      const runs = [];
      for await (const run of workflow.list({ query: `TaskQueue = '${temporal.taskQueue}'` })) {
        runs.push({ run, history: await workflow.getHandle(run.workflowId, run.runId).fetchHistory() });
      }
      return runs.sort((a, b) => a.run.startTime.getTime() - b.run.startTime.getTime());
    },
  };
}

export function localStage(t: Finishing, options: StageOptions = {}) {
  const folder = scratch(t);
  folder.commit({ ...FILES, ...options.files });
  return stage(t, folder, { ...options, settings: { repository: { path: '.' }, ...options.settings } });
}

export interface HostedOptions extends StageOptions {
  github?: GitHubOptions;
  users?: SlackUser[];
  /** Signs in to an Enterprise Server as a GitHub App. */
  asApp?: boolean;
}

export async function hostedStage(t: Finishing, options: HostedOptions = {}) {
  const users = options.users ?? [{ name: 'Tomas Brandt', email: 'tomas@example.com' }];
  const [github, slack] = await Promise.all([
    startGitHub({ files: { ...FILES, ...options.files }, ...options.github }),
    startSlack({ users }),
  ]);
  t.onTestFinished(async () => void (await Promise.all([github.stop(), slack.stop()])));
  const { id, installationId, privateKey } = github.app;
  const credentials = options.asApp
    ? { GITHUB_APP_ID: `${id}`, GITHUB_APP_INSTALLATION_ID: `${installationId}`, GITHUB_APP_PRIVATE_KEY: privateKey }
    : { GITHUB_TOKEN: github.token };
  const settings = {
    repository: { github: github.repo, apiUrl: options.asApp ? `${github.url}/api/v3` : github.url },
    slack: { channel: slack.squad, workRequests: slack.workRequests, apiUrl: slack.url },
    pages: { dispatch: { reviewers: ['maintainer'] }, billing: { reviewers: ['maintainer'] } },
    ...options.settings,
  };
  const env = { ...credentials, SLACK_BOT_TOKEN: slack.token, ...options.env };

  /** The text of every message in a channel, threads included. */
  const heard = async (channel = slack.squad) =>
    (await slack.messages(channel)).flatMap((message) => [message, ...message.replies]).map(({ text }) => text);
  const hears = (words: string, channel = slack.squad) =>
    eventually(async () => expect((await heard(channel)).join('\n')).toContain(words));
  return { ...(await stage(t, scratch(t), { ...options, settings, env })), github, slack, heard, hears };
}

export type Stage = Awaited<ReturnType<typeof localStage>>;
export type HostedStage = Awaited<ReturnType<typeof hostedStage>>;
