import {
  executeChild,
  getExternalWorkflowHandle,
  isCancellation,
  patched,
  upsertMemo,
  workflowInfo,
} from '@temporalio/workflow';
import type { AnswerResult, OwnerAnswer } from '../lifecycle/asking.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import { describePerson } from '../register/person.js';
import {
  describeAnswer,
  disownedExemptPage,
  disownedWithoutClock,
  needsSquadsWord,
  OWNER_REPLIES,
} from '../wording/owner-replies.js';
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
  const { page, by, answer, nominee, squad } = given;
  const { workflowId, runId, startTime } = workflowInfo();
  const at = startTime.getTime();
  const taskQueue = taskQueueIn(workflowId);
  const step = retrying("An owner's answer");
  const found = await step('Reading the page', () =>
    activity('Find the owner on the page').findOwner({ ...given, id: runId, at }),
  );
  if ('refusal' in found) return { result: 'refused', message: found.refusal, offersClaim: found.offersClaim };
  const { owner, eligible, isUnsure } = found;

  /** Passes the answer to the review that is asking the owners. Returns false if there is none. */
  const tellReview = (told: OwnerAnswer = { ...given, person: owner }) =>
    getExternalWorkflowHandle(askingId(taskQueue))
      .signal(answerSignal, told)
      .then(
        () => true,
        (error: unknown) => (isCancellation(error) ? Promise.reject(error) : false),
      );
  /** While a review is asking, its outcome will list this too, so a quiet reply in its thread is enough. */
  const tellSquad = (message: SquadMessage, isAsking: boolean) =>
    announce({ ...message, inReview: isAsking ? 'reply' : undefined });

  if (isUnsure) {
    const held = { ...given, mayBe: owner, givenAt: at };
    await tellSquad(needsSquadsWord(held, owner), await tellReview(held));
    return { result: 'pending', message: OWNER_REPLIES.unsure(owner) };
  }
  if (answer === 'mine') {
    const typedAs = owner.email || squad ? undefined : owner;
    if (await tellReview()) return { result: 'accepted', message: OWNER_REPLIES.stillMine, typedAs };
    if (!squad) return { result: 'refused', message: OWNER_REPLIES.noReview, typedAs };
    const confirmed = [{ page, person: owner, at: Date.now() }];
    const opened = await step('Proposing the review date', () =>
      activity('Propose the review date').proposeReviewDates({ confirmed }),
    );
    return { result: 'accepted', message: OWNER_REPLIES.recorded(opened) };
  }
  if (answer === 'hand-over') {
    const invited = await executeChild(invitation, {
      workflowId: invitationId(taskQueue, runId),
      args: [{ page, by: squad ? describePerson(given.person) : by, nominee, replaces: owner }],
    });
    if (invited.result === 'accepted') await tellReview();
    return invited;
  }

  const accepted = { result: 'accepted', message: OWNER_REPLIES.notMine(owner, Boolean(squad)) } as const;
  if (!eligible) {
    const message = disownedExemptPage(owner, page);
    if (patched('quiet-while-asking')) await tellSquad(message, await tellReview());
    else await announce(message).then(() => tellReview());
    return accepted;
  }
  // Name the owner exactly as the page does. The page may give only a first name, which no fuller name would match.
  const notice = { person: owner, source: `their own answer (${by})`, pages: [page] };
  const { pages } = await dispatch(step, { by, feed: 'answer', notices: [notice], confirm: true });
  const resting = pages.items.find(({ result }) => result === 'resting');
  if (resting) await announce(disownedWithoutClock(owner, page, resting.message));
  await tellReview();
  return accepted;
}
