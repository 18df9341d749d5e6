/**
 * Versions 0.2 and 0.3 saved each open clock in `clocks.json`, on a ref of its own. That ref's history names managers
 * and quotes HR, so it is deleted once its clocks are in the ledger.
 */

import { z } from 'zod';
import type { LedgerKeeper } from '../client/ledger.js';
import { LapseError } from '../config/errors.js';
import type { Settings } from '../config/schema.js';
import { refOf } from '../services/ledger-store.js';
import type { Repository } from '../services/repository.js';
import type { Snapshots } from '../services/snapshots.js';
import { oldRecord } from './old-formats.js';
import { factsOf, withSource } from './to-facts.js';

type Services = Pick<Repository, 'refs' | 'files'> & { config: Settings; snapshots: Snapshots; ledger: LedgerKeeper };

/** Takes over the clocks that Temporal had lost, and deletes the old ref once the new one holds them. */
export async function importOldClocks({ refs, files, config, snapshots, ledger }: Services): Promise<void> {
  const ref = refOf('clocks', config.register.directory);
  const tip = await refs.tip(ref);
  if (!tip) return;
  const [bytes] = (await files.read((await files.list(tip, '')).filter(({ path }) => path === 'clocks.json'))).values();
  let records: z.output<typeof oldRecord>[];
  try {
    records = z.object({ clocks: z.array(oldRecord) }).parse(JSON.parse(new TextDecoder().decode(bytes))).clocks;
  } catch {
    throw new LapseError(
      `${ref} is damaged, so its clocks cannot be taken over. Check that lapse status shows them all, and delete that ref.`,
    );
  }

  const known = await ledger.read();
  for (const { page, ...lapse } of records.filter((it) => known.seenAt(it.page).length === 0)) {
    await ledger.record(factsOf(await withSource(snapshots, { page, lapse }, undefined)));
  }
  await ledger.save();
  await refs.delete(ref, tip);
}
