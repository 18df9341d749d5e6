import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Room for a transaction's journal. */
const NEEDED = 256 * 1024;

/** The message to show if the database's disk is full. It tries a write, since free space says nothing of quotas. */
export function diskFault(folder: string): string | undefined {
  const probe = join(folder, `probe-${process.pid}`);
  try {
    try {
      writeFileSync(probe, Buffer.alloc(NEEDED));
    } finally {
      rmSync(probe, { force: true });
    }
    return undefined;
  } catch (error) {
    if (!['ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    return `The disk that holds ${folder} is full, so no notice is stored and no clock can act. Free some space: the clocks are kept.`;
  }
}
