/** A fault that should pass by itself, unlike a `LapseError`. */
export class PassingFault extends Error {
  override readonly name = 'PassingFault';

  constructor(
    message: string,
    /** How long the service asked to be left alone, in milliseconds. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

/** Shorter than an activity's heartbeat timeout, so a request is over before another attempt can begin. */
export const REQUEST_TIMEOUT = 10_000;
