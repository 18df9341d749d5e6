import {
  condition,
  defineSignal,
  log,
  makeContinueAsNewFunc,
  setHandler,
  uuid4,
  workflowInfo,
} from '@temporalio/workflow';
import { MINUTE } from '../config/duration.js';
import { COMMAND_TYPES, parseCommand } from '../lifecycle/command-schema.js';
import { backoff } from '../lifecycle/failure.js';
import { Courier } from './courier.js';
import { Display } from './display.js';
import { failureOf } from './failure.js';
import { pageIn } from './ids.js';
import { Inbox } from './inbox.js';
import type { LapseInput } from './messages.js';
import { activity } from './proxies.js';
import { announce } from './squad-messages.js';

/**
 * One page's freeze, claim and restore.
 *
 * It knows no rule. The `decide` activity applies the rules to the ledger and the base branch, and the history records
 * only its answer, so a rule can change while clocks run. This keeps the inbox, the timer and the retries.
 */
export async function lapse(carried?: LapseInput): Promise<void> {
  const { workflowId, startTime, continuedFromExecutionRunId } = workflowInfo();
  if (continuedFromExecutionRunId && !carried) throw new Error('Its input cannot be decrypted. See LAPSE_PAYLOAD_KEY.');
  const page = pageIn(workflowId);
  const display = new Display(page);
  const inbox = new Inbox(page, carried ?? { inbox: [], scratch: { unattendedUntil: startTime.getTime() } }, {
    activity: (summary, isUrgent) => activity(summary, '5 minutes', isUrgent ? 1 : undefined),
    onAnswered: (receipts) => display.addReceipts(receipts),
    failureOf,
    now: () => Date.now(),
    isFull: () => workflowInfo().continueAsNewSuggested,
  });
  const { held } = inbox;
  const courier = new Courier(page, display, () => {
    inbox.hasNews = true;
  });

  for (const type of COMMAND_TYPES) {
    setHandler(defineSignal<[unknown]>(type), (payload) => {
      const command = parseCommand(type, payload);
      if ('malformed' in command) log.warn('Ignored a malformed signal', { signal: type, fields: command.malformed });
      else inbox.add(command, uuid4);
    });
  }

  async function run(): Promise<void> {
    for (let failures = 0; ; ) {
      const decision = await courier
        .holdWhile(inbox.catchUp(failures, courier.failing))
        .catch(async (error: unknown) => {
          const failure = failureOf(error);
          if (failures === 1)
            await announce({ headline: `The lapse of ${page} is blocked`, sections: [{ lines: [failure.reason] }] });
          return { failure, poll: 5 * MINUTE, isOpen: true, status: undefined, alarm: undefined, hasMessages: false };
        });
      const { failure, poll, status, alarm } = decision;
      failures = failure ? failures + 1 : 0;
      display.show(status, failure, held.inbox);
      if (decision.hasMessages) courier.send(held.scratch.commit);

      const retry = failure && { in: backoff(failures, poll, failure.retryAfter), why: 'Try again' };
      const next = retry && retry.in < (alarm?.in ?? Infinity) ? retry : alarm;
      const hasEnded = () => !decision.isOpen && !failure && held.inbox.length === 0 && courier.isDone;
      const mayRenew = () => workflowInfo().continueAsNewSuggested && !courier.isBusy;
      const isDue = () => inbox.hasNews || hasEnded() || mayRenew();
      await (next ? condition(isDue, Math.max(next.in, 1), { summary: next.why }) : condition(isDue));

      // No await comes between these checks and leaving, so no signal can slip in unseen.
      if (hasEnded() && !inbox.hasNews) return;
      if (mayRenew()) return makeContinueAsNewFunc<typeof lapse>({ memo: display.memo })(held);
    }
  }

  await Promise.race([run(), courier.run()]);
}
