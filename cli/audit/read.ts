import { factsInBook } from '../../client/book-history.js';
import { lapsesOf } from '../../client/lapses.js';
import { reviewEvents } from '../../client/reviews.js';
import { Ledger } from '../../lifecycle/ledger.js';
import { openRepository } from '../../services/open-repository.js';
import { snapshotsOf } from '../../services/snapshots.js';
import type { Session } from '../session.js';
import type { AuditSources } from './rows.js';

/**
 * Reads everything that the audit shows. It needs no worker, and writes nothing. `damaged` lists the lines of the
 * repository's ledger that cannot be read.
 */
export async function readForAudit({ config, temporal }: Session): Promise<AuditSources & { damaged: string[] }> {
  const { files, store } = await openRepository(config, process.env);
  // Read these first. A notice that moves into the ledger between the two reads is then not missed.
  const waiting = await lapsesOf(temporal).waitingNotices();
  const [{ register }, saved, reviews, ...books] = await Promise.all([
    snapshotsOf(files, config).latest(),
    store.read(),
    reviewEvents(temporal),
    factsInBook(temporal, 'ledger'),
    factsInBook(temporal, 'strangers'),
  ]);
  const ledger = new Ledger([...saved.files, ...books].flat());
  return { world: { ledger, register, settings: config, now: Date.now() }, reviews, waiting, damaged: saved.damaged };
}
