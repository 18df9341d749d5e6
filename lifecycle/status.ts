/** What the workflows show in their memos, so that `lapse status` needs no worker. It is cut to fit, and no decision rests on it. */

import type { Receipt } from './command-schema.js';
import type { EventType } from './events.js';
import type { State } from './states.js';
import type { LapseView } from './view.js';

export interface TimelineEvent {
  at: number;
  type: EventType;
  /** Plain text, which may hold people's words. */
  text: string;
  by?: string;
  url?: string;
}

export interface Status {
  view: LapseView;
  timeline: TimelineEvent[];
  /** A hash of what the page shows. The watcher works it out afresh, and wakes the page if the two differ. */
  fingerprint: string;
  /** When its newest fact was recorded. */
  asOf: number;
  receipts?: Receipt[];
  blocked?: { reason: string; since: number };
  /** The ids of commands that wait for the blockage to end. */
  held?: string[];
  /** How many audiences messages are not reaching. */
  undelivered?: number;
}

export interface LapseRun extends Status {
  page: string;
  state?: State;
  workflowId: string;
  isRunning: boolean;
  /**
   * The workflow is in the middle of a step, which its status does not show yet. Only `describe` sets this, and a
   * listing does not.
   */
  isBusy?: boolean;
  /** Set when the workflow was terminated, cancelled or failed from outside. Its clock is not running. */
  stopped?: string;
}

/** Something that a person should know. `page` is empty for a proposal that belongs to none. */
export interface DriftNote {
  page: string;
  text: string;
  /** The page's own status shows it too. */
  isOwn?: boolean;
}

/** The lists may be cut to fit the memo. The counts are always whole. */
export interface WatcherStatus {
  drift: DriftNote[];
  driftCount: number;
  /** Pages whose clock is in the ledger, and has no workflow. */
  lost: string[];
  lostCount: number;
  /** The open restores, and the review's open pull request. No lapse shows these. */
  waiting?: DriftNote[];
  invitations?: DriftNote[];
  invitationCount?: number;
  blocked?: string;
  /** The ids of the payload keys that the worker has. */
  keys?: string[];
  isUpgraded?: boolean;
}

export const NOTHING_SEEN: WatcherStatus = { drift: [], driftCount: 0, lost: [], lostCount: 0 };
