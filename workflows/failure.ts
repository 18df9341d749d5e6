import { ActivityFailure, ApplicationFailure, CancelledFailure } from '@temporalio/common';
import type { StepFailure } from '../lifecycle/failure.js';
import { NEEDS_PERSON } from './messages.js';

/** Why a step failed. Anything else is a bug or a cancellation, and is thrown on. */
export function failureOf(error: unknown): StepFailure {
  if (!(error instanceof ActivityFailure) || error.cause instanceof CancelledFailure) throw error;
  const { cause } = error;
  if (!(cause instanceof ApplicationFailure)) return { reason: 'A worker did not finish in time.', needsPerson: false };
  const [retryAfter] = cause.details ?? [];
  return {
    reason: cause.message,
    needsPerson: cause.type === NEEDS_PERSON,
    retryAfter: typeof retryAfter === 'number' ? retryAfter : undefined,
  };
}
