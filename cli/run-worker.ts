import { setFlagsFromString } from 'node:v8';
import { connect, type Destination } from '../client/connection.js';
import type { Config } from '../config/schema.js';
import { hostOf } from '../worker/http/listen.js';
import { createLog, installRuntime } from '../worker/log.js';
import { serve } from '../worker/serve.js';
import { openServices } from '../worker/services.js';
import { interruption } from './interruption.js';

interface Options {
  logLevel: string;
  destination?: Destination;
  /** Stops the worker with its error. */
  failure?: Promise<never>;
  onReady?(url: string): void;
}

/** Serves until the process is told to stop. */
export async function runWorker(config: Config, { logLevel, destination, failure, onReady }: Options): Promise<void> {
  // Left alone, V8 lets its heap grow to four times what is in use before it collects, and a container is killed for that.
  setFlagsFromString('--heap-growing-percent=25');
  const { env } = process;
  const log = createLog(env.LAPSE_LOG_LEVEL || logLevel);
  const { sdkMetricsPort } = config.http;
  installRuntime(log, sdkMetricsPort ? `${hostOf(config.http, env)}:${sdkMetricsPort}` : undefined);

  const temporal = await connect(config, destination, { isWorker: true });
  try {
    const serving = await serve(await openServices(config, temporal, env), log);
    const interrupted = interruption();
    onReady?.(serving.url);
    await Promise.race([interrupted, serving.finished, ...(failure ? [failure] : [])]).finally(() => {
      log.info('Stopping');
      return serving.stop();
    });
  } finally {
    await temporal.connection.close();
  }
}
