import { setCurrentDetails, upsertMemo, upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import { isoMinute } from '../config/dates.js';
import { newestThatFit } from '../config/size.js';
import type { Receipt } from '../lifecycle/command-schema.js';
import type { StepFailure } from '../lifecycle/failure.js';
import type { Status, TimelineEvent } from '../lifecycle/status.js';
import { DEADLINE, PAGE, STATE } from '../temporal-config/search-attributes.js';
import { FORMAT, STATUS_MEMO } from './messages.js';

/**
 * Temporal Cloud terminates a workflow whose memo passes 40 kB. `decide` may use 26 kB, and these limits keep the rest
 * under that.
 */
const BYTES = { receipts: 8000, held: 2000 };

/** Shows a page's status in its workflow's memo and in Temporal's UI. It begins with what the run before it showed. */
export class Display {
  #status = workflowInfo().memo?.[STATUS_MEMO] as Status | undefined;
  #receipts = this.#status?.receipts ?? [];
  #headline?: string;

  constructor(private readonly page: string) {}

  get memo(): Record<string, unknown> {
    return { ...FORMAT, ...(this.#status && { [STATUS_MEMO]: this.#status }) };
  }

  get timeline(): TimelineEvent[] | undefined {
    return this.#status?.timeline;
  }

  addReceipts(receipts: Receipt[]): void {
    const others = this.#receipts.filter(({ id }) => !receipts.some((it) => it.id === id));
    this.#receipts = newestThatFit([...others, ...receipts], BYTES.receipts);
  }

  show(decided: Status | undefined, failure: StepFailure | undefined, waiting: { id: string }[]): void {
    const status = decided ?? this.#status;
    if (!status) return;
    this.#publish({
      ...status,
      receipts: this.#receipts,
      undelivered: this.#status?.undelivered,
      blocked: failure && { reason: failure.reason.slice(0, 1000), since: this.#status?.blocked?.since ?? Date.now() },
      held:
        failure &&
        newestThatFit(
          waiting.map(({ id }) => id),
          BYTES.held,
        ),
    });

    const { state, clock } = status.view;
    const headline = `**${state}**${clock ? `, deadline ${isoMinute(clock.deadline)}` : ''}`;
    if (!state || headline === this.#headline) return;
    this.#headline = headline;
    upsertSearchAttributes([
      { key: PAGE, value: this.page },
      { key: STATE, value: state },
      { key: DEADLINE, value: clock ? new Date(clock.deadline) : null },
    ]);
    setCurrentDetails(`\`${this.page.replaceAll('`', "'")}\` is ${headline}`);
  }

  showDeliveries(undelivered: number, timeline = this.timeline ?? []): void {
    if (this.#status) this.#publish({ ...this.#status, undelivered, timeline });
  }

  #publish(status: Status): void {
    this.#status = status;
    upsertMemo({ [STATUS_MEMO]: status });
  }
}
