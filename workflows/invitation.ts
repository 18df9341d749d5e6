import { upsertMemo, workflowInfo } from '@temporalio/workflow';
import { DAY, HOUR } from '../config/duration.js';
import type { AnswerResult, Invitation } from '../lifecycle/asking.js';
import { describeInvited, OWNER_REPLIES } from '../wording/owner-replies.js';
import { keepTrying } from './keep-trying.js';
import { type AskingRecord, RECORD_MEMO } from './messages.js';
import { activity } from './proxies.js';
import { retrying } from './retry.js';

/** Asks one person, or the counterpart's channel, to take a page. It changes nothing: whoever accepts makes a claim. */
export async function invitation(content: Invitation): Promise<AnswerResult> {
  const step = retrying('An invitation');
  const refusal = await step('Checking the invitation', () =>
    activity('Check the page and the nominee').vetInvitation(content),
  );
  if (refusal) return { result: 'refused', message: refusal };

  const { workflowId: key, startTime } = workflowInfo();
  const since = startTime.getTime();
  async function send(isRepeat: boolean): Promise<AnswerResult> {
    const to = await activity('Send the invitation').postInvitation({ key, since, isRepeat, content });
    const record: AskingRecord = { page: content.page, by: content.by, text: describeInvited(to) };
    upsertMemo({ [RECORD_MEMO]: record });
    return { result: 'accepted', message: OWNER_REPLIES.asked(to) };
  }
  return keepTrying<AnswerResult>(HOUR, send, async ({ needsPerson, reason }) =>
    needsPerson || Date.now() > since + 3 * DAY
      ? { result: 'refused', message: OWNER_REPLIES.notSent(reason) }
      : undefined,
  );
}
