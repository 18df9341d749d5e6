import { cached } from '../services/cached.js';
import { openDirectories } from '../services/directories/directory.js';
import { act } from './act.js';
import { admitNotices, unanswered, undo } from './admit.js';
import { postBulletin } from './bulletin.js';
import { decide } from './decide.js';
import { postInvitation, postQuestion } from './letters.js';
import { look } from './look.js';
import { findOwner, listOwners, vetInvitation } from './owners.js';
import { followReviewDates, proposeReviewDates } from './review-dates.js';
import type { WriteServices } from './services.js';
import { overview, type SurveyInput, survey } from './survey.js';
import { tell } from './tell.js';

/** Running workflows call these by name, so keep each name and what its input means from one release to the next. */
export function createActivities(services: WriteServices) {
  const { snapshots, directories, ledger } = services;
  const listingsOf = cached(2, () => openDirectories(directories));
  const given =
    <Input, Result>(run: (services: WriteServices, input: Input) => Promise<Result>) =>
    (input: Input) =>
      run(services, input);
  return {
    // A page's lapse.
    decide: given(decide),
    act: given(act),
    tell: given(tell),
    // The watcher.
    look: given(look),
    saveLedger: () => ledger.save(),
    importOldClocks: () => services.importOldClocks(),
    followReviewDates: given(followReviewDates),
    postBulletin: given(postBulletin),
    // Notices.
    admit: given(admitNotices),
    unanswered: given(unanswered),
    undo: given(undo),
    // The review, and its questions.
    overview: () => overview(services),
    async survey(input: SurveyInput) {
      const { register } = await snapshots.at(input.commit);
      return survey(register, await listingsOf(input.runId), input);
    },
    vetInvitation: given(vetInvitation),
    postInvitation: given(postInvitation),
    findOwner: given(findOwner),
    listOwners: () => listOwners(services),
    postQuestion: given(postQuestion),
    proposeReviewDates: given(proposeReviewDates),
  };
}

export type Activities = ReturnType<typeof createActivities>;
