/** The ledger has a copy in Temporal and one in the repository. They merge by id, so neither can erase the other. */
import { SECOND } from '../config/duration.js';
import { YEAR } from '../lifecycle/departures.js';
import type { Fact } from '../lifecycle/facts.js';
import { Ledger } from '../lifecycle/ledger.js';
import { publicCopy } from '../lifecycle/public-copy.js';
import { batched } from '../services/batched.js';
import type { LedgerStore } from '../services/repository.js';
import { bookOf, type FactBook } from './book.js';
import type { Temporal } from './connection.js';

export interface Books {
  ledger: FactBook;
  /** Withheld notices, and those of people whom no page has named. They are never copied into the repository. */
  strangers: FactBook;
}

export function booksOf(temporal: Temporal, stopping?: AbortSignal): Books {
  // A last day may be two years ahead, and a departure is remembered for a year after it.
  return {
    ledger: bookOf(temporal, 'ledger', { stopping }),
    strangers: bookOf(temporal, 'strangers', { stopping, keepFor: 3 * YEAR }),
  };
}

export interface LedgerKeeper {
  /** What Temporal holds. It needs no repository. */
  held(): Promise<Ledger>;
  /** Like `held`, but first copies into Temporal any facts that only the repository has. */
  read(): Promise<Ledger>;
  /** Once this returns, Temporal holds the facts. */
  record(facts: Fact[]): Promise<void>;
  remember(strangers: Fact<'notice' | 'withheld'>[]): Promise<void>;
  /** Copies into the repository what it lacks. */
  save(): Promise<void>;
  /** Whether the repository's copy may be missing facts, and which of its lines cannot be read. */
  condition(): Promise<{ isUnsaved: boolean; damaged: string[] }>;
}

/** Keeps every fact in memory, so that a read fetches only what is new. `onRecorded` asks for a save. */
export function ledgerKeeper(books: Books, store: LedgerStore, onRecorded: () => Promise<void>): LedgerKeeper {
  const ledger = new Ledger();
  const inLedgerBook = new Set<string>();
  const takenIn = new WeakSet<Fact[]>();
  let saved: { count: number; files: Fact[][] } | undefined;

  function note(facts: Fact[]): void {
    ledger.add(facts);
    for (const { id } of facts) inLedgerBook.add(id);
  }

  // Each request costs the watcher a workflow task, so facts that come close together share one.
  const askForSave = batched(onRecorded, SECOND / 2);
  // Pages that act together share one read and one write.
  const held = batched(async () => {
    const [facts, strangers] = await Promise.all([books.ledger.readNew(), books.strangers.readNew()]);
    ledger.add(strangers);
    note(facts);
    return ledger;
  });
  const append = batched(async (lists: Fact[][]) => {
    await books.ledger.append(lists.flat());
    note(lists.flat());
    // Nobody waits for this. If the request is lost, the watcher's next look finds the unsaved facts anyway.
    askForSave().catch(() => {});
  });
  const stored = batched(store.read);

  async function record(facts: Fact[]): Promise<void> {
    const news = facts.filter((fact) => !inLedgerBook.has(fact.id) || ledger.lacks(fact));
    if (news.length > 0) await append(news);
  }

  return {
    held,
    record,
    async read() {
      const [{ files }] = await Promise.all([stored(), held()]);
      await record(files.filter((file) => !takenIn.has(file)).flat());
      for (const file of files) takenIn.add(file);
      return ledger;
    },
    async remember(strangers) {
      const news = strangers.filter((fact) => ledger.lacks(fact));
      await books.strangers.append(news);
      ledger.add(news);
    },
    async save() {
      await held();
      const ids = [...inLedgerBook];
      await store.add(ids.flatMap((id) => ledger.get(id) ?? []).flatMap((fact) => publicCopy(ledger, fact) ?? []));
      saved = { count: ids.length, files: (await store.read()).files };
    },
    async condition() {
      const { files, damaged } = await stored();
      return { isUnsaved: saved?.count !== inLedgerBook.size || saved.files !== files, damaged };
    },
  };
}
