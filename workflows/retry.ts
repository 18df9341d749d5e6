import { ApplicationFailure, upsertMemo } from '@temporalio/workflow';
import { MINUTE } from '../config/duration.js';
import { isWorthTelling } from '../lifecycle/failure.js';
import { keepTrying } from './keep-trying.js';
import { PROGRESS_MEMO, type Progress } from './messages.js';
import { announce } from './squad-messages.js';

export type Step = <Result>(doing: string, attempt: () => Promise<Result>) => Promise<Result>;

/**
 * Runs the steps of a job that must not be lost: each is tried until it works, and the squad hears of a blockage
 * once. A dry run has nothing to lose, and fails instead. The memo shows a waiting command how far it is.
 */
export function retrying(job: string, dryRun = false): Step {
  let told = false;
  const show = (progress: Progress) => upsertMemo({ [PROGRESS_MEMO]: progress });
  return (doing, attempt) => {
    show({ doing });
    return keepTrying(15 * MINUTE, attempt, async (failure, failures) => {
      if (dryRun) throw ApplicationFailure.nonRetryable(failure.reason);
      show({ doing, blocked: failure.reason });
      if (told || !isWorthTelling(failure, failures)) return undefined;
      told = true;
      const lines = [failure.reason, 'Nothing is lost, and it resumes by itself once that is mended.'];
      await announce({ headline: `${job} is blocked`, sections: [{ lines }] });
    });
  };
}
