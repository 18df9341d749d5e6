import { makeTelemetryFilterString, Runtime, type Logger as SdkLogger } from '@temporalio/worker';
import { type Level, type Logger, pino } from 'pino';
import { UsageError } from '../config/errors.js';
import { withoutDirectionMarks } from '../register/markdown.js';

export type Log = Logger;

const LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** JSON lines on stderr, which leaves stdout to the messages that stand in for Slack's. */
export function createLog(level: string): Log {
  if (!LEVELS.includes(level)) throw new UsageError(`LAPSE_LOG_LEVEL must be one of ${LEVELS.join(', ')}.`);
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // An error's other fields can hold its request, and so a token.
      serializers: { error: (error: unknown) => (error instanceof Error ? error.message : String(error)) },
      hooks: { streamWrite: withoutDirectionMarks },
      redact: { paths: ['taskToken', 'options'], remove: true },
    },
    pino.destination({ dest: 2, sync: true }),
  );
}

/** Sends the SDK's logs to `log`, and serves its metrics. Call it once in a process, before any worker. */
export function installRuntime(log: Log, metricsAddress?: string): void {
  const write: SdkLogger['log'] = (level, message, meta = {}) => log[level.toLowerCase() as Level](meta, message);
  Runtime.install({
    logger: {
      log: write,
      trace: write.bind(null, 'TRACE'),
      debug: write.bind(null, 'DEBUG'),
      info: write.bind(null, 'INFO'),
      warn: write.bind(null, 'WARN'),
      error: write.bind(null, 'ERROR'),
    },
    // The process stops its parts in its own order.
    shutdownSignals: [],
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'WARN', other: 'ERROR' }), forward: {} },
      ...(metricsAddress && { metrics: { prometheus: { bindAddress: metricsAddress } } }),
    },
  });
}
