import { factsInBook } from '../../client/book-history.js';
import { lapsesOf } from '../../client/lapses.js';
import { reviewEvents } from '../../client/reviews.js';
import { Ledger } from '../../lifecycle/ledger.js';
import { openRepository } from '../../services/open-repository.js';
import { snapshotsOf } from '../../services/snapshots.js';
import type { Session } from '../session.js';
import type { AuditSources } from './rows.js';

/** It needs no worker, and writes nothing. `damaged` are the places in the repository's ledger that hold no fact. */
export async function readForAudit({ config, temporal }: Session): Promise<AuditSources & { damaged: string[] }> {
  const { files, store } = await openRepository(config, process.env);
  // Before the ledger, so that a notice which is taken in meanwhile is in one or the other.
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
