import { setTimeout } from 'node:timers/promises';

/**
 * Lets callers who ask at about the same time share one read. Nobody is given a read that began before they asked,
 * so each answer is as fresh as a read of their own. `pause` is the least time between reads, in milliseconds.
 */
export function batched<Result, Key = void>(
  read: (keys: Key[]) => Promise<Result>,
  pause = 100,
): (key: Key) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  let next: { keys: Key[]; result: Promise<Result> } | undefined;
  return (key) => {
    if (!next) {
      const keys: Key[] = [];
      const result = last.then(() => {
        next = undefined;
        return read(keys);
      });
      next = { keys, result };
      // A read that was shared means a burst. Pausing for longer then lets more callers share the next one.
      last = result.catch(() => {}).then(() => setTimeout(keys.length > 1 ? 3 * pause : pause));
    }
    next.keys.push(key);
    return next.result;
  };
}
