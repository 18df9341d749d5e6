import type { Page } from '../../register/page/page.js';
import type { Draft, RosterChanges } from '../facts.js';
import type { Reading } from '../reading.js';
import type { Situation } from '../situation.js';
import type { World } from '../world.js';

export interface Evidence extends World {
  slug: string;
  /** Missing if the page is gone, or cannot be read. */
  reading?: Reading;
  isGone?: boolean;
  /** As much as could be parsed of a page that has errors. Use it only to recognise the page later. */
  damaged?: Page;
  /** The page's open proposal, as its host shows it. `isConfirmed` is set when an earlier read showed the same. */
  review?: {
    branch: string;
    status: 'open' | 'merged' | 'closed';
    settledBy?: string;
    conflicts?: boolean;
    isConfirmed?: boolean;
  };
  /** How the roster has changed since that proposal was opened. */
  changes?: RosterChanges;
  /** The branches that this page's workflow has just closed. */
  closed?: string[];
  /** Set if no workflow was running this page before that instant. */
  unattendedUntil?: number;
}

export type Rule = (page: Situation, evidence: Evidence) => Draft | Draft[] | undefined | false;

export const withReading =
  (rule: (page: Situation, reading: Reading, evidence: Evidence) => ReturnType<Rule>): Rule =>
  (page, evidence) =>
    evidence.reading && rule(page, evidence.reading, evidence);
