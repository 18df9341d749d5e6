/**
 * What follows from the base branch and the time. Each rule looks at the situation, and gives a fact that the ledger
 * should hold and does not. The first rule with something to say is heard, and then all are asked again, so a rule may
 * rely on those above it having nothing to add.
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
import { clockCameBack, pageHasChanged, pageIsGone, writesHaveChanged } from './page.js';
import { proposalIsDue, proposalIsObsolete, proposalIsSettled } from './proposals.js';
import type { Rule } from './rule.js';
import { clockStarts, clockStops, nudgeIsDue, pageIsWatched, reminderIsDue } from './timing.js';

/** What has happened. These are asked before each command, so that it meets the page as it stands. */
export const OBSERVATIONS: Rule[] = [
  clockCameBack,
  pageIsGone,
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
