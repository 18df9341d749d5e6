import {
  condition,
  defineSignal,
  log,
  makeContinueAsNewFunc,
  setHandler,
  uuid4,
  workflowInfo,
} from '@temporalio/workflow';
import { ACT_TYPES, parseAct } from '../messages.js';
import { activity } from '../proxies.js';
import { deliver, nextDelivery, type Post } from './deliveries.js';
import type { Docket } from './docket.js';
import { publisher } from './publish.js';
import { isSettled } from './state.js';
import { STATUS_MEMO, statusOf } from './status.js';
import { nextAlarm } from './timetable.js';
import { takeTurn, type World } from './turn.js';

const world: World & Post = {
  get now() {
    return Date.now();
  },
  newId: () => uuid4().slice(0, 8),
  observe: (input) => activity('Read the page and its proposal').observe(input),
  vetClaim: (owner) => activity('Check the claimant').vetClaim(owner),
  propose: (input) => activity(`Propose the ${input.proposal.type}`).propose(input),
  withdraw: (input) => activity('Close the overtaken proposal').withdraw(input),
  forward: (input) => activity("Hand over to the page's new name").forward(input),
  deliver: (input) => activity(`Message: ${input.event.type} to ${input.to.split(':')[0]}`).deliver(input),
};

/**
 * One page's freeze, claim and restore.
 *
 * Signal handlers only queue. One loop decides, a turn at a time, and a second sends its messages, so that Slack can
 * hold up neither the clock nor a claim.
 */
export async function lapse(docket: Docket): Promise<void> {
  queueSignals(docket);
  const publish = publisher(docket);
  const mustRenew = () => workflowInfo().continueAsNewSuggested;
  const hasMail = () => docket.inbox.length > 0;
  let deciding = true;
  let sending = false;

  async function decide(): Promise<void> {
    for (;;) {
      const begunAt = Date.now();
      deciding = true;
      await takeTurn(docket, world);
      deciding = false;
      publish();

      if (isSettled(docket)) {
        await condition(() => hasMail() || (!sending && (docket.outbox.length === 0 || mustRenew())));
      } else {
        const alarm = nextAlarm(docket, begunAt, Date.now());
        await sleepUntil(alarm.at, alarm.why, () => hasMail() || (!sending && mustRenew()));
      }

      // No await comes between these checks and leaving, so no signal can slip in unseen.
      if (sending) continue;
      if (isSettled(docket) && !hasMail() && docket.outbox.length === 0) return;
      if (mustRenew()) {
        const memo = { [STATUS_MEMO]: statusOf(docket, Date.now()) };
        return makeContinueAsNewFunc<typeof lapse>({ memo })(docket);
      }
    }
  }

  async function send(): Promise<never> {
    for (;;) {
      await condition(() => !deciding && !mustRenew() && docket.outbox.length > 0);
      const delivery = nextDelivery(docket);
      if (!delivery) continue;
      if (delivery.retryAt > Date.now()) {
        await sleepUntil(delivery.retryAt, 'Try a message again', () => nextDelivery(docket) !== delivery);
        continue;
      }
      sending = true;
      await deliver(docket, delivery, world);
      sending = false;
      if (!deciding) publish();
    }
  }

  await Promise.race([decide(), send()]);
}

function queueSignals(docket: Docket): void {
  for (const type of ACT_TYPES) {
    setHandler(defineSignal<[unknown]>(type), (payload) => {
      const act = parseAct(type, payload);
      if ('malformed' in act) log.warn('Ignored a malformed signal', { signal: type, fields: act.malformed });
      else docket.inbox.push(act);
    });
  }
}

async function sleepUntil(instant: number, summary: string, orUntil: () => boolean): Promise<void> {
  if (instant > Date.now() && !orUntil()) await condition(orUntil, instant - Date.now(), { summary });
}
