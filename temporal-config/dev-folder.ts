/** `.lapse/`, beside the settings file: the embedded server's database, and how other commands find that server. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { LapseError } from '../config/errors.js';
import { type DevLock, isLocked, lockFolder } from './dev-lock.js';
import { diskFault } from './disk.js';

const recordSchema = z.object({
  format: z.literal(1),
  address: z.string(),
  /** The register's name for each settings file, kept so that clocks survive the folder being moved. */
  registers: z.record(z.string(), z.string()),
});

export interface DevFolder {
  database: string;
  /** Where the server last ran, if `lapse dev` has ever been run here. */
  address?: string;
  register?: string;
  isRunning(): boolean;
  /** The error to report if the database has gone from under a running server. */
  loss(): LapseError | undefined;
  /** What to say if the disk is full. The server goes on answering then, but stores nothing. */
  diskFault(): string | undefined;
  lock(onLost: (error: LapseError) => void): Promise<DevLock>;
  remember(address: string, register: string): void;
}

export function devFolder(configFile: string): DevFolder {
  const folder = join(dirname(configFile), '.lapse');
  const recordFile = join(folder, 'dev.json');
  const record = readRecord(recordFile);
  const database = join(folder, 'temporal.db');
  const lost = () =>
    new LapseError(
      `${folder} was deleted, or lost its lock, while lapse dev ran. Run \`lapse dev\` again, and then \`lapse recover\` if clocks are missing.`,
    );
  return {
    database,
    loss: () => (existsSync(database) ? undefined : lost()),
    address: record?.address,
    register: record?.registers[basename(configFile)],
    isRunning: () => record !== undefined && isLocked(folder),
    diskFault: () => diskFault(folder),
    async lock(onLost) {
      mkdirSync(folder, { recursive: true });
      const fault = diskFault(folder);
      if (fault) throw new LapseError(fault);
      writeFileSync(join(folder, '.gitignore'), '*\n');
      return lockFolder(folder, () => onLost(lost()));
    },
    remember(address, register) {
      const registers = { ...record?.registers, [basename(configFile)]: register };
      writeFileSync(`${recordFile}.new`, JSON.stringify({ format: 1, address, registers }));
      renameSync(`${recordFile}.new`, recordFile);
    },
  };
}

function readRecord(file: string): z.infer<typeof recordSchema> | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return recordSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    throw new LapseError(
      `${file} is damaged, or from a newer lapse. Upgrade, or delete that one file: the clocks are in temporal.db.`,
    );
  }
}
