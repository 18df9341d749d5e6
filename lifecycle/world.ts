import type { Settings } from '../config/schema.js';
import type { Register } from '../register/register.js';
import type { Ledger } from './ledger.js';

/** All that any rule may look at. */
export interface World {
  ledger: Ledger;
  /** The base branch. Missing while it cannot be read. */
  register?: Register;
  /** The files in the register's folder, pages or not. */
  paths?: string[];
  settings: Pick<Settings, 'clock' | 'deployment' | 'pages' | 'proposals'>;
  now: number;
}

/** The same, once the base branch has been read. */
export type ReadWorld = World & { register: Register };
