import { createActivities } from '../activities/index.js';
import { promptly } from '../client/connection.js';
import { skippedReview } from '../temporal-config/clock-changes.js';
import { ensureSchedule } from '../temporal-config/schedule.js';
import { upgradeWorkflows } from '../upgrade/workflows.js';
import { scheduleId } from '../workflows/ids.js';
import { createApp } from './http/app.js';
import { listen } from './http/listen.js';
import type { Log } from './log.js';
import { refuseBadCredentials, type Services } from './services.js';
import { startWorker } from './worker.js';

export interface Serving {
  url: string;
  /** Rejects if the worker fails. */
  finished: Promise<void>;
  stop(): Promise<void>;
}

/** The whole long-running process: the Temporal worker, the review's schedule, the HTTP server and Slack's buttons. */
export async function serve(services: Services, log: Log): Promise<Serving> {
  const { config, temporal, env } = services;
  await refuseBadCredentials(services);

  const stops: (() => Promise<unknown>)[] = [];
  async function stop(): Promise<void> {
    for (const stopOne of stops.splice(0).reverse()) await stopOne();
  }

  try {
    // Before it polls, since today's workflows cannot go on from an earlier version's histories.
    const takenOver = await upgradeWorkflows(services, (text) => log.warn(text));
    const worker = await startWorker(temporal, createActivities(services));
    stops.push(() => {
      const stopped = worker.stop();
      services.stopping.abort();
      return stopped;
    });

    // The settings may have changed, and the watcher may be new.
    await services.watcher.started(takenOver);

    const web = env.SLACK_APP_TOKEN || env.SLACK_SIGNING_SECRET ? services.slack : undefined;
    const slack = web && (await import('./slack/app.js')).startSlackApp({ ...services, slack: web }, log);
    if (slack) stops.push(slack.stop);
    else if (services.slack) log.warn('The Claim button will not work: set SLACK_APP_TOKEN or SLACK_SIGNING_SECRET.');

    const http = await listen(createApp(services, log, worker.isPolling, slack?.routes), config.http, env);
    stops.push(http.close);

    const { client, taskQueue } = temporal;
    await promptly(temporal, () =>
      ensureSchedule(client, { scheduleId: scheduleId(taskQueue), taskQueue }, config.review),
    );
    const skipped = skippedReview(config.review, Date.now());
    if (skipped) log.warn(skipped);
    log.info({ register: temporal.register, temporal: temporal.destination.options.address, url: http.url }, 'Ready');
    return { url: http.url, finished: worker.finished, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
