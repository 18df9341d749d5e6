import { sleep } from '@temporalio/workflow';
import { backoff, type StepFailure } from '../lifecycle/failure.js';
import { failureOf } from './failure.js';

/**
 * Tries until it works, with waits that grow up to `longestWait`. `onFailure` runs before each wait. It can give up,
 * by throwing or by returning the result to use instead.
 */
export async function keepTrying<Result>(
  longestWait: number,
  attempt: (isRepeat: boolean) => Promise<Result>,
  onFailure: (failure: StepFailure, failures: number) => Promise<Result | undefined>,
): Promise<Result> {
  for (let failures = 1; ; failures += 1) {
    try {
      return await attempt(failures > 1);
    } catch (error) {
      const failure = failureOf(error);
      const instead = await onFailure(failure, failures);
      if (instead !== undefined) return instead;
      await sleep(backoff(failures, longestWait, failure.retryAfter), { summary: 'Try again' });
    }
  }
}
