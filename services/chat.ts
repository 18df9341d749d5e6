import type { Audience } from '../lifecycle/audience.js';
import type { Thread } from '../lifecycle/facts.js';
import type { Message } from '../wording/message.js';

export interface Envelope {
  to: Audience;
  /** Unique to this message. */
  key: string;
  thread?: Thread;
  /** Sends a reply to the channel too. Without this, a reply in the app's own thread notifies nobody. */
  isLoud?: boolean;
  /** Set if an earlier attempt may have posted it already. Messages since this instant are searched first. */
  maybeSentSince?: number;
}

export interface Posted extends Thread {
  /** When an earlier attempt posted it, if one did. */
  earlierAt?: number;
}

export interface Chat {
  /**
   * Posts a message unless it is already there. Returns its channel and `ts`, or nothing if the audience is not set up.
   */
  ensurePosted(envelope: Envelope, message: Message): Promise<Posted | undefined>;
  /** Whether this audience's channel has changed since the thread began, so that it needs a new thread. */
  hasMoved?(to: Audience, thread: Thread): boolean;
  replace(at: Thread, message: Message): Promise<void>;
}

/** Posts the first message, and the others as quiet replies to it. Returns the channel and `ts` of the first. */
export async function postWithReplies(
  chat: Chat,
  envelope: Envelope,
  [first, ...replies]: Message[],
): Promise<Posted | undefined> {
  const posted = first && (await chat.ensurePosted(envelope, first));
  if (!posted) return undefined;
  const thread = envelope.thread ?? { channel: posted.channel, ts: posted.ts };
  for (const [index, reply] of replies.entries())
    await chat.ensurePosted({ ...envelope, key: `${envelope.key}-${index + 1}`, thread, isLoud: false }, reply);
  return posted;
}
