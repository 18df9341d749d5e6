import { LapseError } from '../config/errors.js';
import { type Audience, SQUAD } from '../lifecycle/audience.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import { REVIEWS, reviewThread } from '../lifecycle/reviews.js';
import { isRetry } from '../services/attempt.js';
import { postWithReplies } from '../services/chat.js';
import { bulletinMessage, inParts } from '../wording/bulletins.js';
import type { WriteServices } from './services.js';

export interface SquadMessageInput {
  key: string;
  to: Audience;
  /** The workflow has tried before. */
  isRepeat: boolean;
  since: number;
  message: SquadMessage;
}

export async function postBulletin({ chat, ledger }: WriteServices, input: SquadMessageInput): Promise<void> {
  const { key, to, since, message } = input;
  const thread = message.inReview === 'reply' && to === SQUAD ? reviewThread(await ledger.held()) : undefined;
  const envelope = { key, to, thread, maybeSentSince: input.isRepeat || isRetry() ? since : undefined };
  const posted = await postWithReplies(chat, envelope, inParts(message).map(bulletinMessage));
  if (!posted) throw new LapseError('No work-request channel is set up.');
  if (message.inReview !== 'report') return;
  const sent = { type: 'sent', id: key, at: since, page: REVIEWS, lapse: key, about: key, n: 0, to } as const;
  await ledger.record([{ ...sent, kind: 'opening', thread: { channel: posted.channel, ts: posted.ts } }]);
}
