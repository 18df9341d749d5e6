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
import { COMMAND_TYPES, parseCommand, type Receipt } from '../lifecycle/command-schema.js';
import { backoff, type StepFailure } from '../lifecycle/failure.js';
import { Courier } from './courier.js';
import { Display } from './display.js';
import { failureOf } from './failure.js';
import { pageIn } from './ids.js';
import type { LapseInput } from './messages.js';
import { activity } from './proxies.js';
import { announce } from './squad-messages.js';

const COMMANDS_IN_A_TURN = 50;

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
  const inbox = carried?.inbox ?? [];
  let scratch = carried?.scratch ?? { unattendedUntil: startTime.getTime() };
  let hasNews = false;

  for (const type of COMMAND_TYPES) {
    setHandler(defineSignal<[unknown]>(type), (payload) => {
      const command = parseCommand(type, payload);
      if ('malformed' in command)
        return log.warn('Ignored a malformed signal', { signal: type, fields: command.malformed });
      if (command.id || type !== 'wake') inbox.push({ ...command, id: command.id ?? uuid4() });
      hasNews = true;
    });
  }

  const display = new Display(page);
  const courier = new Courier(page, display, () => {
    hasNews = true;
  });
  const step = (summary: string) =>
    activity(summary, '5 minutes', inbox.some(({ type }) => type === 'claim' || type === 'cancel') ? 1 : undefined);
  const answered = (receipts: Receipt[]) => {
    display.addReceipts(receipts);
    inbox.splice(0, Infinity, ...inbox.filter(({ id }) => !receipts.some((receipt) => receipt.id === id)));
  };

  /** Decides and acts until nothing is left to do now. */
  async function catchUp(failures: number) {
    let stepFailure: StepFailure | undefined;
    for (;;) {
      hasNews = false;
      const commands = inbox.slice(0, COMMANDS_IN_A_TURN);
      const input = { page, now: Date.now(), commands, scratch, failures, stepFailure, failing: courier.failing };
      const decision = await step('Read the page and decide').decide(input);
      scratch = decision.scratch;
      answered(decision.receipts);
      // A claim that arrives together with the deadline wins, since no step is taken before it is heard.
      if (inbox.some((command) => !commands.includes(command)) && (hasNews || decision.receipts.length > 0)) continue;
      if (!decision.step || stepFailure) return decision;
      try {
        const done = await step(decision.step.summary).act({ page, now: Date.now(), step: decision.step });
        scratch = { ...scratch, ...done.scratch };
        answered(done.receipts);
      } catch (error) {
        stepFailure = failureOf(error);
      }
    }
  }

  async function run(): Promise<void> {
    for (let failures = 0; ; ) {
      const decision = await courier.holdWhile(catchUp(failures)).catch(async (error: unknown) => {
        const failure = failureOf(error);
        if (failures === 1)
          await announce({ headline: `The lapse of ${page} is blocked`, sections: [{ lines: [failure.reason] }] });
        return { failure, poll: 5 * MINUTE, isOpen: true, status: undefined, alarm: undefined, hasMessages: false };
      });
      const { failure, poll, status, alarm } = decision;
      failures = failure ? failures + 1 : 0;
      display.show(status, failure, inbox);
      if (decision.hasMessages) courier.send(scratch.commit);

      const retry = failure && { in: backoff(failures, poll, failure.retryAfter), why: 'Try again' };
      const next = retry && retry.in < (alarm?.in ?? Infinity) ? retry : alarm;
      const hasEnded = () => !decision.isOpen && !failure && inbox.length === 0 && courier.isDone;
      const mayRenew = () => workflowInfo().continueAsNewSuggested && !courier.isBusy;
      const isDue = () => hasNews || hasEnded() || mayRenew();
      await (next ? condition(isDue, Math.max(next.in, 1), { summary: next.why }) : condition(isDue));

      // No await comes between these checks and leaving, so no signal can slip in unseen.
      if (hasEnded() && !hasNews) return;
      if (mayRenew()) return makeContinueAsNewFunc<typeof lapse>({ memo: display.memo })({ inbox, scratch });
    }
  }

  await Promise.race([run(), courier.run()]);
}
