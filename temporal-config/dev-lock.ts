/** Keeps a second `lapse dev` out of a folder, since two servers would both open its database, and corrupt it. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { z } from 'zod';
import { LapseError } from '../config/errors.js';
import { freePort } from './ports.js';

const serverSchema = z.object({ processGroup: z.int().min(2), port: z.int() });

export type ServerProcess = z.output<typeof serverSchema>;

export interface DevLock {
  /** Keeps the folder taken for as long as this server lives, even if the lock goes stale. */
  heldBy(server: ServerProcess): void;
  release(): Promise<void>;
}

/** Retry for long enough that a killed process's lock has gone stale, and its server has stopped. */
const [ATTEMPTS, PAUSE] = [15, 500];

const optionsFor = (folder: string) => ({ stale: 5000, update: 1000, lockfilePath: join(folder, 'lock') });

export const isLocked = (folder: string): boolean => lockfile.checkSync(folder, optionsFor(folder));

export async function lockFolder(folder: string, onCompromised: () => void): Promise<DevLock> {
  const serverFile = join(folder, 'server.json');
  const tryLock = () =>
    lockfile
      .lock(folder, { ...optionsFor(folder), onCompromised })
      .catch((error: NodeJS.ErrnoException) => (error.code === 'ELOCKED' ? undefined : Promise.reject(error)));

  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    // A suspended process lets its lock go stale, while its server runs on.
    const unlock = (await isServerAlive(serverFile)) ? undefined : await tryLock();
    if (unlock) {
      return {
        heldBy: (server) => writeFileSync(serverFile, JSON.stringify(server)),
        async release() {
          await unlock();
          rmSync(serverFile, { force: true });
        },
      };
    }
    await setTimeout(PAUSE);
  }
  throw new LapseError(
    `lapse dev is already running on ${folder}, or is suspended there. Use that one (\`fg\` resumes it), or stop it first.`,
  );
}

/** Checks both the process group and the port. After a crash another program may have one of them, but hardly both. */
async function isServerAlive(serverFile: string): Promise<boolean> {
  try {
    const { processGroup, port } = serverSchema.parse(JSON.parse(readFileSync(serverFile, 'utf8')));
    // Signal 0 is never sent. It only throws if there is no such process.
    process.kill(-processGroup, 0);
    return (await freePort(port)) !== port;
  } catch {
    return false;
  }
}
