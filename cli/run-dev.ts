import { embeddedAt } from '../client/connection.js';
import { registerName } from '../client/identity.js';
import { SECOND } from '../config/duration.js';
import { LapseError } from '../config/errors.js';
import type { Config } from '../config/schema.js';
import { temporalBinary } from '../temporal-config/binary.js';
import { type DevFolder, devFolder } from '../temporal-config/dev-folder.js';
import { type EmbeddedServer, startServer } from '../temporal-config/embedded.js';
import { freePort, LOOPBACK } from '../temporal-config/ports.js';
import { runWorker } from './run-worker.js';

const USUAL_PORTS = { server: 7233, ui: 8233 };

export async function runDev(config: Config): Promise<void> {
  const folder = devFolder(config.file);
  const binary = await temporalBinary(console.error);
  let fail: (error: LapseError) => void = () => {};
  const failure = new Promise<never>((_, reject) => {
    fail = reject;
  });
  failure.catch(() => {});
  const lock = await folder.lock(fail);
  const watching = watchDisk(folder);
  let server: EmbeddedServer | undefined;
  try {
    const uiPort = await freePort(USUAL_PORTS.ui);
    const port = await freePort(USUAL_PORTS.server);
    server = await startServer({ binary, database: folder.database, port, uiPort, onSpawn: lock.heldBy });
    const { address } = server;
    folder.remember(address, registerName(config));
    server.exited.then(() =>
      fail(new LapseError('The embedded Temporal server has stopped. Run `lapse dev` again: the clocks are kept.')),
    );

    await runWorker(config, {
      logLevel: 'warn',
      destination: embeddedAt(address, folder),
      failure,
      onReady(url) {
        console.log(
          `Status page   ${url}\nTemporal UI   http://${LOOPBACK}:${uiPort}\nTemporal      ${address}\nClocks        ${folder.database}\n`,
        );
        const shadow = process.env.TEMPORAL_ADDRESS;
        if (shadow && shadow !== address)
          console.log('TEMPORAL_ADDRESS is set. Unset it, or other commands will use that server.');
        console.log(
          'Ready. In another terminal, try `lapse offboard --email …`. Ctrl-C stops this, and keeps the clocks.',
        );
      },
    });
  } catch (error) {
    const fault = folder.diskFault();
    if (fault) throw new LapseError(fault);
    // The lock, the server or the worker may be the first to trip over a deleted folder.
    throw (server && folder.loss()) ?? error;
  } finally {
    clearInterval(watching);
    await server?.stop();
    // A lock that is lost cannot be released.
    await lock.release().catch(() => {});
  }
}

/** Says when the disk fills and when it has room again, since the clocks would otherwise stand still in silence. */
function watchDisk(folder: DevFolder): NodeJS.Timeout {
  let said: string | undefined;
  return setInterval(() => {
    const fault = folder.diskFault();
    if (fault !== said) console.error(`lapse: ${fault ?? 'The disk has room again, and the clocks go on.'}`);
    said = fault;
  }, 10 * SECOND);
}
