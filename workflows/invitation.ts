import { sleep, upsertMemo, workflowInfo } from '@temporalio/workflow';
import { DAY, HOUR } from '../config/duration.js';
import type { AnswerResult, Invitation } from '../lifecycle/asking.js';
import { backoff } from '../lifecycle/failure.js';
import { describeInvited, OWNER_REPLIES } from '../wording/owner-replies.js';
import { failureOf } from './failure.js';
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
  for (let failures = 0; ; failures += 1) {
    try {
      const to = await activity('Send the invitation').postInvitation({ key, since, isRepeat: failures > 0, content });
      const record: AskingRecord = { page: content.page, by: content.by, text: describeInvited(to) };
      upsertMemo({ [RECORD_MEMO]: record });
      return { result: 'accepted', message: OWNER_REPLIES.asked(to) };
    } catch (error) {
      const { needsPerson, reason, retryAfter } = failureOf(error);
      if (needsPerson || Date.now() > since + 3 * DAY)
        return { result: 'refused', message: OWNER_REPLIES.notSent(reason) };
      await sleep(backoff(failures + 1, HOUR, retryAfter), { summary: 'Try again' });
    }
  }
}
