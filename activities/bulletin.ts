import { LapseError } from '../config/errors.js';
import type { Audience } from '../lifecycle/audience.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import { isRetry } from '../services/attempt.js';
import type { Chat } from '../services/chat.js';
import { squadMessage } from '../wording/lapse-messages.js';
import { inParts } from '../wording/parts.js';

export interface SquadMessageInput {
  key: string;
  to: Audience;
  /** The workflow has tried before. */
  isRepeat: boolean;
  since: number;
  message: SquadMessage;
}

export async function postBulletin(chat: Chat, input: SquadMessageInput): Promise<void> {
  const { key, to, since, message } = input;
  for (const [index, part] of inParts(message).entries()) {
    const envelope = {
      key: index === 0 ? key : `${key}-${index}`,
      to,
      maybeSentSince: input.isRepeat || isRetry() ? since : undefined,
    };
    if (!(await chat.ensurePosted(envelope, squadMessage(part))))
      throw new LapseError('No work-request channel is set up.');
  }
}
