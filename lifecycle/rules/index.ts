/**
 * The rules, in order. Each looks at the situation, and gives a fact that the ledger should hold and does not. When one
 * gives a fact, that is recorded and the list starts again from the top. So a rule can assume that those above it have
 * nothing to add.
 */

import {
  claimHasLanded,
  entryHasLanded,
  freezeIsAnswered,
  mergeWasReverted,
  pageIsOwned,
  rewordedFreezeHasLanded,
  sharedClientIsUnowned,
} from './merges.js';
import { claimFallsAway, leaverIsReplaced, noticeWasTakenBack, ownerHasLeft } from './owners.js';
import { clockCameBack, damagedPageWasRenamed, pageHasChanged, pageIsGone, writesHaveChanged } from './page.js';
import { proposalIsDue, proposalIsObsolete, proposalIsSettled } from './proposals.js';
import type { Rule } from './rule.js';
import { clockStarts, clockStops, nudgeIsDue, pageIsWatched, reminderIsDue } from './timing.js';

/** What has happened. These are asked before each command, so that it meets the page as it stands. */
export const OBSERVATIONS: Rule[] = [
  clockCameBack,
  pageIsGone,
  damagedPageWasRenamed,
  pageHasChanged,
  mergeWasReverted,
  entryHasLanded,
  rewordedFreezeHasLanded,
  claimHasLanded,
  noticeWasTakenBack,
  ownerHasLeft,
  claimFallsAway,
  pageIsOwned,
  freezeIsAnswered,
  leaverIsReplaced,
  proposalIsSettled,
  sharedClientIsUnowned,
  writesHaveChanged,
  clockStops,
  clockStarts,
  pageIsWatched,
];

/** What is to be done. These are asked only after the commands, so that a claim which comes with the deadline wins. */
export const ACTIONS: Rule[] = [proposalIsObsolete, proposalIsDue, reminderIsDue, nudgeIsDue];
