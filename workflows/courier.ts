import { condition, workflowInfo } from '@temporalio/workflow';
import { MINUTE } from '../config/duration.js';
import { SQUAD } from '../lifecycle/audience.js';
import { backoff, type Failing } from '../lifecycle/failure.js';
import type { Display } from './display.js';
import { failureOf } from './failure.js';
import { activity } from './proxies.js';

/** Sends a page's messages beside its main loop, so that Slack can hold up neither the clock nor a claim. */
export class Courier {
  /** The audiences that messages are not reaching. */
  failing: Failing[] = [];
  isBusy = false;
  #isAsked = false;
  #isHeld = false;
  #commit?: string;

  constructor(
    private readonly page: string,
    private readonly display: Display,
    private readonly onNewTrouble: () => void,
  ) {}

  get isDone(): boolean {
    return !this.#isAsked && !this.isBusy && this.failing.length === 0;
  }

  send(commit: string | undefined): void {
    [this.#isAsked, this.#commit] = [true, commit];
  }

  /** Starts no delivery while `deciding` runs, because the decision could make the message out of date at once. */
  async holdWhile<Result>(deciding: Promise<Result>): Promise<Result> {
    this.#isHeld = true;
    try {
      return await deciding;
    } finally {
      this.#isHeld = false;
    }
  }

  async run(): Promise<never> {
    for (let failures = 0; ; ) {
      const retryAt = Math.min(...this.failing.map((it) => it.retryAt));
      if (retryAt === Infinity) await condition(() => this.#isAsked);
      else
        await condition(() => this.#isAsked, Math.max(retryAt - Date.now(), 1), { summary: 'Try the messages again' });
      await condition(() => !this.#isHeld && !workflowInfo().continueAsNewSuggested);

      [this.isBusy, this.#isAsked] = [true, false];
      const { page, failing } = this;
      const shown = this.display.timeline;
      try {
        const told = await activity('Send the messages').tell({
          page,
          now: Date.now(),
          commit: this.#commit,
          failing,
          isRepeat: failures > 0,
        });
        [this.failing, failures] = [told.failing, 0];
        if (told.hasNewTrouble) this.onNewTrouble();
        this.display.showDeliveries(this.failing.length, this.display.timeline === shown ? told.timeline : undefined);
      } catch (error) {
        failures += 1;
        this.failing = [
          { to: SQUAD, failure: failureOf(error), failures, retryAt: Date.now() + backoff(failures, 5 * MINUTE) },
        ];
      }
      this.isBusy = false;
    }
  }
}
