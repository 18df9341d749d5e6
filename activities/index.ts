import type { Lapses } from '../client/lapses.js';
import type { LedgerKeeper } from '../client/ledger.js';
import type { Watcher } from '../client/watcher.js';
import type { Settings } from '../config/schema.js';
import type { ReadUsage } from '../register/plans/usage.js';
import { cached } from '../services/cached.js';
import type { Chat } from '../services/chat.js';
import { type Directory, openDirectories } from '../services/directories/directory.js';
import type { Repository } from '../services/repository.js';
import type { Snapshots } from '../services/snapshots.js';
import { act } from './act.js';
import { admitNotices, unanswered, undo } from './admit.js';
import { postBulletin, type SquadMessageInput } from './bulletin.js';
import { decide } from './decide.js';
import { look } from './look.js';
import { findOwner, listOwners, postInvitation, postQuestion, vetInvitation } from './owners.js';
import { proposeReviewDates } from './review-dates.js';
import { overview, type SurveyInput, survey } from './survey.js';
import { tell } from './tell.js';

export interface Dependencies extends Repository {
  config: Settings;
  snapshots: Snapshots;
  ledger: LedgerKeeper;
  chat: Chat;
  directories: Directory[];
  lapses: Lapses;
  watcher: Watcher;
  usage: ReadUsage;
  keyIds: string[];
  /** Takes over the clocks that an earlier version saved in the repository. */
  importOldClocks(): Promise<void>;
  now(): number;
}

/** Running histories name these, so a name and the meaning of its input outlive any release. */
export function createActivities(dependencies: Dependencies) {
  const { snapshots, chat, directories, lapses, ledger } = dependencies;
  const listingsOf = cached(2, () => openDirectories(directories));
  const given =
    <Input, Result>(run: (services: Dependencies, input: Input) => Promise<Result>) =>
    (input: Input) =>
      run(dependencies, input);
  return {
    // A page's lapse.
    decide: given(decide),
    act: given(act),
    tell: given(tell),
    // The watcher.
    look: given(look),
    saveLedger: () => ledger.save(),
    importOldClocks: () => dependencies.importOldClocks(),
    postBulletin: (input: SquadMessageInput) => postBulletin(chat, input),
    // Notices.
    admit: given(admitNotices),
    unanswered: given(unanswered),
    undo: given(undo),
    // The review, and its questions.
    overview: () => overview(dependencies, lapses, directories),
    async survey(input: SurveyInput) {
      const { register } = await snapshots.at(input.commit);
      return survey(register, await listingsOf(input.runId), input);
    },
    vetInvitation: given(vetInvitation),
    postInvitation: given(postInvitation),
    findOwner: given(findOwner),
    listOwners: () => listOwners(dependencies),
    postQuestion: given(postQuestion),
    proposeReviewDates: given(proposeReviewDates),
  };
}

export type Activities = ReturnType<typeof createActivities>;
