import {
  executeChild,
  getExternalWorkflowHandle,
  isCancellation,
  upsertMemo,
  workflowInfo,
} from '@temporalio/workflow';
import type { AnswerResult, OwnerAnswer } from '../lifecycle/asking.js';
import { describeAnswer, disownedExemptPage, disownedWithoutClock, OWNER_REPLIES } from '../wording/owner-replies.js';
import { dispatch } from './dispatch.js';
import { askingId, invitationId, taskQueueIn } from './ids.js';
import { invitation } from './invitation.js';
import { type AskingRecord, answerSignal, RECORD_MEMO } from './messages.js';
import { activity } from './proxies.js';
import { retrying } from './retry.js';
import { announce } from './squad-messages.js';

/** One owner's answer about one page. It is judged by the page as it is today, so a late one does no harm. */
export async function ownerAnswer(given: OwnerAnswer): Promise<AnswerResult> {
  const outcome = await actOn(given);
  const record: AskingRecord = { page: given.page, by: given.by, text: describeAnswer(given, outcome) };
  upsertMemo({ [RECORD_MEMO]: record });
  return outcome;
}

async function actOn(given: OwnerAnswer): Promise<AnswerResult> {
  const { page, person, by, answer, nominee } = given;
  const { workflowId, runId } = workflowInfo();
  const taskQueue = taskQueueIn(workflowId);
  const step = retrying("An owner's answer");
  const found = await step('Reading the page', () =>
    activity('Find the owner on the page').findOwner({ page, person }),
  );
  if ('refusal' in found) return { result: 'refused', message: found.refusal };
  const { owner, eligible } = found;

  /** Says whether a review is asking, and has taken it. */
  const tellReview = () =>
    getExternalWorkflowHandle(askingId(taskQueue))
      .signal(answerSignal, { ...given, person: owner })
      .then(
        () => true,
        (error: unknown) => (isCancellation(error) ? Promise.reject(error) : false),
      );

  if (answer === 'mine') {
    const typedAs = owner.email ? undefined : owner;
    return (await tellReview())
      ? { result: 'accepted', message: OWNER_REPLIES.stillMine, typedAs }
      : { result: 'refused', message: OWNER_REPLIES.noReview, typedAs };
  }
  if (answer === 'hand-over') {
    const invited = await executeChild(invitation, {
      workflowId: invitationId(taskQueue, runId),
      args: [{ page, by, nominee, replaces: owner }],
    });
    if (invited.result === 'accepted') await tellReview();
    return invited;
  }

  if (eligible) {
    // The notice names the owner as the page does, since that may be too loose for any other to match.
    const notice = { person: owner, source: `their own answer (${by})`, pages: [page] };
    const { pages } = await dispatch(step, { by, feed: 'answer', notices: [notice], confirm: true });
    const resting = pages.items.find(({ result }) => result === 'resting');
    if (resting) await announce(disownedWithoutClock(owner, page, resting.message));
  } else {
    await announce(disownedExemptPage(owner, page));
  }
  await tellReview();
  return { result: 'accepted', message: OWNER_REPLIES.notMine };
}
