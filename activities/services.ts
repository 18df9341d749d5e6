import type { Lapses } from '../client/lapses.js';
import type { LedgerKeeper } from '../client/ledger.js';
import type { Watcher } from '../client/watcher.js';
import type { Settings } from '../config/schema.js';
import type { ReadUsage } from '../register/plans/usage.js';
import type { Chat } from '../services/chat.js';
import type { Directory } from '../services/directories/directory.js';
import type { Files, Proposals } from '../services/repository.js';
import type { Snapshots } from '../services/snapshots.js';

/** What the activities are given. One that takes `ReadServices` cannot write to the repository or post a message. */
export interface ReadServices {
  config: Settings;
  files: Files;
  proposals: Pick<Proposals, 'find' | 'listOpen' | 'tip'>;
  snapshots: Snapshots;
  ledger: LedgerKeeper;
  directories: Directory[];
  lapses: Lapses;
  watcher: Watcher;
  usage: ReadUsage;
  keyIds: string[];
  now(): number;
}

export interface WriteServices extends ReadServices {
  proposals: Proposals;
  chat: Chat;
  /** Takes over the clocks that an earlier version saved in the repository. */
  importOldClocks(): Promise<void>;
}
