import {
  condition,
  continueAsNew,
  ParentClosePolicy,
  patched,
  setHandler,
  startChild,
  upsertMemo,
  workflowInfo,
} from '@temporalio/workflow';
import { HOUR } from '../config/duration.js';
import { type Ask, type Asking, addAnswer, nextQuestion, reviewStatusOf, unanswered } from '../lifecycle/asking.js';
import { isWellFormed } from '../lifecycle/command-schema.js';
import { backoff } from '../lifecycle/failure.js';
import { askingOutcome } from '../wording/review-outcome.js';
import { failureOf } from './failure.js';
import { invitationId, taskQueueIn } from './ids.js';
import { invitation } from './invitation.js';
import { answerSignal, REVIEW_MEMO } from './messages.js';
import { activity } from './proxies.js';
import { retrying } from './retry.js';
import { announce } from './squad-messages.js';

/** Asks each owner whether their pages are still theirs, and records the answers. See "Silence starts nothing" in docs/rules.md. */
export async function askOwners(asking: Asking): Promise<void> {
  let hasNews = false;
  setHandler(answerSignal, (answer) => {
    if (!isWellFormed('answer', answer)) return;
    addAnswer(asking, answer, Date.now());
    hasNews = true;
  });
  const step = retrying("The review's questions");
  if (!asking.asks)
    Object.assign(asking, await step('Listing the owners', () => activity('List the owners', '1 hour').listOwners()));

  while (asking.unowned?.length || (unanswered(asking).length > 0 && Date.now() < asking.until)) {
    if (workflowInfo().continueAsNewSuggested) return continueAsNew<typeof askOwners>(asking);
    show(asking);
    const page = asking.unowned?.shift();
    const next = nextQuestion(asking);
    if (page) await invite(asking, page);
    else if (next && next.at <= Date.now()) await ask(asking, next.ask, next.pages);
    else {
      hasNews = false;
      await condition(() => hasNews, Math.min(next?.at ?? Infinity, asking.until) - Date.now(), {
        summary: 'Wait for answers',
      });
    }
  }

  let isAnnounced = false;
  // An answer may arrive during these last steps. Its sender has been told that it counts, so the dates are proposed
  // again.
  do {
    hasNews = false;
    show(asking);
    const confirmed = asking.answers.filter(({ answer }) => answer === 'mine');
    const awaited = unanswered(asking).map(({ ask, pages }) => ({ person: ask.person, pages }));
    const ending = await step('Proposing the review dates', () =>
      activity('Propose the review dates').proposeReviewDates({ confirmed, awaited }),
    );
    if (!isAnnounced) await announce(askingOutcome(asking, ending));
    isAnnounced = true;
  } while (hasNews);
}

/** In the memo, so that `lapse status` needs no worker to say who is still to answer. */
function show(asking: Asking): void {
  const status = reviewStatusOf(asking);
  const isShown = JSON.stringify(status) === JSON.stringify(workflowInfo().memo?.[REVIEW_MEMO]);
  if (!isShown && patched('show-review')) upsertMemo({ [REVIEW_MEMO]: status });
}

async function invite({ id, startedAt }: Asking, page: string): Promise<void> {
  const workflowId = invitationId(taskQueueIn(workflowInfo().workflowId), `${id}-${page}`);
  await startChild(invitation, {
    workflowId,
    args: [{ page, by: 'the register review', reviewAt: startedAt }],
    parentClosePolicy: ParentClosePolicy.ABANDON,
  });
}

async function ask({ id, asks = [], startedAt, until }: Asking, owner: Ask, pages: string[]): Promise<void> {
  const { person, to, sent, failures } = owner;
  const content = { person, to, pages, until, isReminder: sent > 0 };
  try {
    const key = `${id}-${asks.indexOf(owner)}-${sent}`;
    await activity(sent > 0 ? 'Remind an owner' : 'Ask an owner').postQuestion({
      key,
      since: startedAt,
      isRepeat: failures > 0,
      content,
    });
    // If an outage delayed the question past halfway, count it as the reminder too, so that one does not follow at
    // once.
    Object.assign(owner, { sent: Date.now() > (startedAt + until) / 2 ? 2 : 1, failures: 0 });
  } catch (error) {
    const { needsPerson, reason, retryAfter } = failureOf(error);
    if (needsPerson) owner.unreachable = reason;
    owner.failures += 1;
    owner.retryAt = Date.now() + backoff(owner.failures, HOUR, retryAfter);
  }
}
