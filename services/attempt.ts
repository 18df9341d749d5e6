import { asyncLocalStorage } from '@temporalio/activity';

export function isRetry(): boolean {
  return (asyncLocalStorage.getStore()?.info.attempt ?? 1) > 1;
}

/** Call before a write. Throws if Temporal has given up on this attempt, which must not race the next one. */
export function stopIfSuperseded(): void {
  asyncLocalStorage.getStore()?.cancellationSignal.throwIfAborted();
}
