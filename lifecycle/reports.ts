/** What the offboarding and review workflows report. */

import type { Finding, Person } from '../register/facts.js';
import type { OwnerAnswer } from './asking.js';
import type { Audience } from './audience.js';
import type { Receipt } from './command-schema.js';
import type { State } from './states.js';

/** A report that a person has left, or will, as its sender gives it. */
export interface Notice {
  person: Person;
  /** How the squad learned, as words that follow "from". */
  source: string;
  learnedAt?: number;
  lastDay?: string;
  manager?: string;
  /** Set for a move: the person is still here, and has left these pages only. */
  pages?: string[];
}

export interface PageNote {
  page: string;
  message: string;
}

export interface FindingNote extends PageNote {
  severity: Finding['severity'];
}

export interface ExemptNote extends PageNote {
  /** A directory shows that one of its owners has left. */
  hasLeaver: boolean;
}

export interface PageResult extends PageNote {
  /**
   * `started` also covers a clock that only waits for a last day. `queued` means that the notice is stored, and the
   * page has not acted on it yet.
   */
  result: 'started' | 'watching' | 'unchanged' | 'resting' | 'queued' | 'withheld' | 'exempt' | 'possible-match';
  state?: State;
  deadline?: string;
  /** Whom a possible match is about. */
  leaver?: Person;
  /** The squad should hear of it, whatever the result. */
  needsLook?: true;
}

/** A list's first items and its full length. The whole list could be too large for a Temporal payload. */
export interface Capped<Item> {
  total: number;
  items: Item[];
}

const CAP = 500;

export function capped<Item>(items: Item[], onto: Capped<Item> = { total: 0, items: [] }): Capped<Item> {
  return { total: onto.total + items.length, items: [...onto.items, ...items].slice(0, CAP) };
}

export interface OffboardingReport {
  dryRun: boolean;
  /** Set when the guard against mass lapses started nothing. */
  withheld?: MassLapse;
  /** How many clocks started, or would have. */
  started: number;
  eligible: number;
  pages: Capped<PageResult>;
}

export interface ReviewReport extends OffboardingReport {
  directories: string[];
  /** With `review.ask`: until when the owners may answer, as an ISO instant. */
  askingUntil?: string;
  /** Directories that failed or were empty. Their answer for everyone was unknown. */
  failures: { directory: string; reason: string }[];
  /** Eligible pages with an owner whom a directory shows as still here, and who is not giving the page up. */
  confirmed: Capped<PageNote>;
  unowned: Capped<PageNote>;
  unverified: Capped<PageNote>;
  resting: Capped<PageNote>;
  findings: Capped<FindingNote>;
  by: string;
  drift: Capped<PageNote>;
  clocks: Capped<PageNote>;
  proposals: Capped<PageNote>;
  /** Pages of the kinds that never lapse, each with whether its owners are still here. */
  exempt: Capped<ExemptNote>;
}

export interface MassLapse {
  wouldStart: number;
  eligible: number;
}

export interface Section {
  heading?: string;
  lines: string[];
  /** How many lines were left out. */
  more?: number;
}

/** A message to the squad that belongs to no lapse. All of it is plain text. */
export interface SquadMessage {
  headline: string;
  sections: Section[];
  /** What goes into its thread. */
  details?: Section[];
  /** By default, the squad's channel. */
  to?: Audience;
  /** It is a review's `report`, or a quiet `reply` to the newest one. */
  inReview?: 'report' | 'reply';
  /** Answers that may not be from the owner. Each gets a button with which the squad accepts it. */
  answers?: (OwnerAnswer & { text: string })[];
  /** Possible matches, each of which gets buttons. */
  matches?: { page: string; text: string; leaver: Person }[];
}

/** One report for a list of notices that went in several parts. */
export function joinReports(reports: OffboardingReport[]): OffboardingReport {
  return reports.reduce((all, { dryRun, eligible, started, pages }) => ({
    dryRun,
    eligible,
    started: all.started + started,
    pages: { ...capped(pages.items, all.pages), total: all.pages.total + pages.total },
  }));
}

export interface PageAnswer extends PageNote {
  /** `stored`: Temporal holds the command, which has no answer yet. `planned`: this is a dry run. */
  result: Receipt['result'] | 'stored' | 'planned';
}

/** The result of one command on many pages. */
export interface BatchReport {
  dryRun: boolean;
  pages: PageAnswer[];
}
