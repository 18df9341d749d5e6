import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { Connection } from '@temporalio/client';
import { msToTs } from '@temporalio/common';
import { DAY, SECOND } from '../config/duration.js';
import { LapseError } from '../config/errors.js';
import { packageFile } from '../config/package.js';
import type { ServerProcess } from './dev-lock.js';
import { freePort, LOOPBACK } from './ports.js';

export interface ServerOptions {
  binary: string;
  /** The SQLite file. Without one, everything is in memory. */
  database?: string;
  port?: number;
  /** Without one, there is no web UI. */
  uiPort?: number;
  dynamicConfig?: Record<string, unknown>;
  /** Called as soon as the process exists, which is well before it answers. */
  onSpawn?(server: ServerProcess): void;
}

export interface EmbeddedServer {
  address: string;
  /** Settles when the server has gone, whoever ended it. */
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

const RETENTION = 400 * DAY;

/** Starts a real Temporal server on loopback, which ends with this process. */
export async function startServer({
  binary,
  database,
  port,
  uiPort,
  dynamicConfig,
  onSpawn,
}: ServerOptions): Promise<EmbeddedServer> {
  const grpcPort = port ?? (await freePort());
  // By default a timer takes at least a second, which is a whole day of the demo.
  const settings = { 'history.timerProcessorMaxTimeShift': '5ms', ...dynamicConfig };
  const args = [
    ...['server', 'start-dev', '--ip', LOOPBACK, '--port', String(grpcPort), '--log-level', 'error'],
    ...(database ? ['--db-filename', database] : []),
    ...(uiPort ? ['--ui-port', String(uiPort)] : ['--headless']),
    ...Object.entries(settings).flatMap(([key, value]) => [
      '--dynamic-config-value',
      `${key}=${JSON.stringify(value)}`,
    ]),
  ];
  // In a process group of its own, so that Ctrl-C stops the worker first.
  const tether = spawn(process.execPath, [packageFile('dist/temporal-config/tether.js'), binary, ...args], {
    stdio: 'pipe',
    detached: true,
  });
  if (tether.pid) onSpawn?.({ processGroup: tether.pid, port: grpcPort });
  let lastWords = '';
  tether.stderr.on('data', (chunk) => {
    lastWords = String(chunk).trim().split('\n').at(-1) ?? '';
  });
  // It prints its address once it listens. Until then, whatever answers on the port is another server.
  let isListening = false;
  tether.stdout.on('data', () => {
    isListening = true;
  });
  const exited = once(tether, 'exit');
  const stop = async () => {
    tether.stdin.destroy();
    await exited;
  };

  const address = `${LOOPBACK}:${grpcPort}`;
  const giveUpAt = Date.now() + 60 * SECOND;
  while (!(isListening && (await keepHistories(address)))) {
    if (tether.exitCode !== null || Date.now() > giveUpAt) {
      await stop();
      throw new LapseError(`The embedded Temporal server did not start: ${lastWords || 'it never answered'}`);
    }
    await setTimeout(100);
  }
  return { address, exited, stop };
}

/** Raises the retention, since the dev server would drop closed histories after a day. False if it is not ready yet. */
async function keepHistories(address: string): Promise<boolean> {
  const connection = Connection.lazy({ address, interceptors: [] });
  const config = { workflowExecutionRetentionTtl: msToTs(RETENTION) };
  try {
    await connection.withDeadline(Date.now() + 2 * SECOND, () =>
      connection.workflowService.updateNamespace({ namespace: 'default', config }),
    );
    return true;
  } catch {
    return false;
  } finally {
    await connection.close();
  }
}
