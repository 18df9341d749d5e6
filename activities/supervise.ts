import { Context } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';
import { SECOND } from '../config/duration.js';
import { LapseError, sentenceOf, TransientError } from '../config/errors.js';
import type { StepFailure } from '../lifecycle/failure.js';
import { NEEDS_PERSON } from '../workflows/messages.js';

const HEARTBEAT = 3 * SECOND;

/** A longer wait is left to the workflow, which can hear a claim meanwhile. */
const LONGEST_RETRY_DELAY = 15 * SECOND;

/** Gives each activity a heartbeat, and turns its errors into failures that are safe to keep in a history. */
export function supervised<All extends Record<string, (input: never) => Promise<unknown>>>(activities: All): All {
  const entries = Object.entries(activities).map(([name, run]) => [
    name,
    async (input: never) => {
      const context = Context.current();
      const beating = setInterval(() => context.heartbeat(), HEARTBEAT);
      try {
        return await run(input);
      } catch (error) {
        throw context.cancellationSignal.aborted ? context.cancellationSignal.reason : toFailure(error);
      } finally {
        clearInterval(beating);
      }
    },
  ]);
  return Object.fromEntries(entries);
}

/** The cause is left behind on purpose: a client's error can hold its request, and so a token or a file. */
function toFailure(error: unknown): ApplicationFailure {
  const message = sentenceOf(error);
  if (error instanceof LapseError) return ApplicationFailure.nonRetryable(message, NEEDS_PERSON);
  const retryAfter = error instanceof TransientError ? error.retryAfter : undefined;
  return ApplicationFailure.create({
    message,
    type: 'PassingFault',
    details: [retryAfter],
    nextRetryDelay: retryAfter,
    nonRetryable: (retryAfter ?? 0) > LONGEST_RETRY_DELAY,
  });
}

/** For a fault that an activity reports in its result, since it has other work to finish. */
export function stepFailureOf(error: unknown): StepFailure {
  const retryAfter = error instanceof TransientError ? error.retryAfter : undefined;
  return { reason: sentenceOf(error), needsPerson: error instanceof LapseError, retryAfter };
}
