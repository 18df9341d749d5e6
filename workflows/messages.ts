/** What the rest of the program may know of the workflows: what they take, return and show in their memos. */
import { defineQuery, defineSignal } from '@temporalio/workflow';
import type { OwnerAnswer } from '../lifecycle/asking.js';
import type { Command } from '../lifecycle/command-schema.js';
import type { Deployment, Fact } from '../lifecycle/facts.js';
import type { Notice, ReviewReport } from '../lifecycle/reports.js';

/** Every workflow that a later version may have to replace is started with this in its memo. */
export const FORMAT = { format: 3 };

/** The failure type of an activity that no retry can mend. */
export const NEEDS_PERSON = 'NeedsPerson';

// Notices and reviews.

export interface RunOptions {
  by: string;
  dryRun?: boolean;
  /** Go ahead even with a mass lapse. */
  confirm?: boolean;
}

export interface OffboardingInput extends RunOptions {
  notices: Notice[];
  feed: Fact<'notice'>['feed'];
  /** When Temporal first held them, if that was before this workflow began. */
  receivedAt?: number;
  /** This dry run is part of a list that was withheld as a whole, and the audit is to show that. */
  isWithheld?: boolean;
}

export interface UndoInput extends RunOptions {
  since: number;
  reason: string;
}

export type ReviewWorkflow = (options: RunOptions) => Promise<ReviewReport>;

/**
 * Until a notice is in the ledger, this memo holds it, or `many` for a list. A claim or a cancel that was sent after
 * the notice, but is handled before it, finds the notice here.
 */
export const WAITING_MEMO = 'waiting';

export const PROGRESS_MEMO = 'progress';
export interface Progress {
  doing: string;
  blocked?: string;
}

// A page's lapse. Its signals are the commands of `lifecycle/command-schema.ts`.

/** What a page's workflow keeps for its activities, and never reads. Losing it costs no more than a repeated step. */
export interface Scratch {
  /**
   * When this workflow began, kept until its first turn. If the page had a clock before then, no workflow was running
   * it.
   */
  unattendedUntil?: number;
  /** The base branch at the last turn. */
  commit?: string;
  /** What the open proposal was last planned against. */
  plannedFor?: string;
  /** A proposal that was merged at the last turn, though the base branch did not show it. */
  merged?: string;
  closed?: string[];
  /** The page's last sighting, once the workflow of its new name has been woken. */
  handedOver?: string;
}

export interface LapseInput {
  inbox: (Command & { id: string })[];
  scratch: Scratch;
}
export type LapseWorkflow = (carried?: LapseInput) => Promise<void>;

export const STATUS_MEMO = 'lapse';

// The watcher.

export interface WatcherState {
  /** The standing problems that the squad has been told of, so that it hears of each only once. */
  told: string[];
  /** The newest report from each environment. */
  deployments: Deployment[];
  /** No workflow of an earlier format is left. */
  isUpgraded?: boolean;
}
export type WatcherWorkflow = (state?: WatcherState) => Promise<void>;

export const WATCHER_MEMO = 'watcher';
export const lookSignal = defineSignal('look');
export const saveSignal = defineSignal('save');
export const deploymentSignal = defineSignal<[Omit<Deployment, 'at'>]>('deployment');
/** From a worker that has started, with the ids of its keys and what it took over from an earlier version's watcher. */
export const startedSignal = defineSignal<[Partial<WatcherState> & { keys: string[] }]>('started');

// A book: a list of batches of facts, each one JSON text, that only grows.

export interface Book {
  /** The workflows that hold the older batches, each with the position after its last. */
  volumes: { workflowId: string; end: number }[];
  batches: string[];
  /** A volume is dropped after this long. Without it, it is kept for good. */
  keepFor?: number;
}
export type BookWorkflow = (book: Book) => Promise<void>;

/**
 * How far a reader has got. A terminated book begins again as a new `edition`, and positions in the old one then mean
 * nothing.
 */
export interface Bookmark {
  edition: string;
  position: number;
}

export const appendSignal = defineSignal<[batch: string]>('append');
export const readQuery = defineQuery<
  { volumes: string[]; batches: string[]; next: Bookmark; hasMore: boolean },
  [from?: Bookmark]
>('read');
export const volumeQuery = defineQuery<string[]>('volume');

// The review's questions.

export const answerSignal = defineSignal<[OwnerAnswer]>('answer');

export const REVIEW_MEMO = 'review';

/** What an invitation or an owner's answer came to, for `lapse audit`. */
export const RECORD_MEMO = 'record';
export interface AskingRecord {
  page: string;
  by: string;
  text: string;
}
