import type { WebClient } from '@slack/web-api';
import type { WriteServices } from '../activities/services.js';
import type { Temporal } from '../client/connection.js';
import { lapsesOf } from '../client/lapses.js';
import { booksOf, ledgerKeeper } from '../client/ledger.js';
import { watcherOf } from '../client/watcher.js';
import { LapseError } from '../config/errors.js';
import type { Config } from '../config/schema.js';
import { consoleChat } from '../services/console/chat.js';
import { configuredDirectories } from '../services/directories/configured.js';
import { openRepository } from '../services/open-repository.js';
import { usageReader } from '../services/prometheus/usage.js';
import type { Repository } from '../services/repository.js';
import { slackChat } from '../services/slack/chat.js';
import { createSlackClient } from '../services/slack/client.js';
import { explainSlackError, isBadToken } from '../services/slack/errors.js';
import { type SlackFailures, slackFailureCounter } from '../services/slack/failures.js';
import { snapshotsOf } from '../services/snapshots.js';
import { importOldClocks } from '../upgrade/old-clocks.js';

/** Everything that a worker talks to. */
export interface Services extends WriteServices {
  store: Repository['store'];

  temporal: Temporal;
  slack?: WebClient;
  slackFailures: SlackFailures;
  stopping: AbortController;
  /** Where secrets come from. */
  env: NodeJS.ProcessEnv;
}

export async function openServices(config: Config, temporal: Temporal, env: NodeJS.ProcessEnv): Promise<Services> {
  const repository = await openRepository(config, env);
  const slack = config.slack && createSlackClient(config.slack.apiUrl, env);
  const slackFailures = slackFailureCounter();
  const stopping = new AbortController();
  const watcher = watcherOf(temporal);
  const ledger = ledgerKeeper(booksOf(temporal, stopping.signal), repository.store, watcher.save);
  const snapshots = snapshotsOf(repository.files, config);
  return {
    ...repository,
    config,
    temporal,
    slack,
    slackFailures,
    env,
    stopping,
    snapshots,
    ledger,
    keyIds: temporal.keyIds,
    importOldClocks: () => importOldClocks({ ...repository, config, snapshots, ledger }),
    chat:
      slack && config.slack
        ? slackChat(slack, config.slack, temporal.register, slackFailures)
        : consoleChat(console.log),
    directories: configuredDirectories(config, slack, env),
    lapses: lapsesOf(temporal),
    watcher,
    usage: usageReader(config.usage, env),
    now: Date.now,
  };
}

/**
 * A refused token fails the deployment that brought it. A service that is only down keeps no worker from starting,
 * and nor does SLACK_APP_TOKEN, which only the buttons need.
 */
export async function refuseBadCredentials({ files, slack }: Services): Promise<void> {
  const answers = await Promise.allSettled([
    files.head(),
    slack?.auth.test().catch((error: unknown) => isBadToken(error) && explainSlackError(error)),
  ]);
  for (const answer of answers) {
    if (answer.status === 'rejected' && answer.reason instanceof LapseError) throw answer.reason;
  }
}

export type SlackServices = Services & { slack: WebClient };
