import type { Audience } from '../lifecycle/audience.js';
import type { Thread } from '../lifecycle/facts.js';
import type { Message } from '../wording/message.js';

export interface Envelope {
  to: Audience;
  /** Unique to this message. */
  key: string;
  thread?: Thread;
  /** Set when an earlier attempt, made after this instant, may have got through. */
  maybeSentSince?: number;
}

export interface Posted extends Thread {
  /** When an earlier attempt posted it, if one did. */
  earlierAt?: number;
}

export interface Chat {
  /** Posts a message unless it is already there. Returns where it stands, or nothing if the audience is not set up. */
  ensurePosted(envelope: Envelope, message: Message): Promise<Posted | undefined>;
  /** Whether the audience now reads another channel than the thread's. */
  hasMoved?(to: Audience, thread: Thread): boolean;
  replace(at: Thread, message: Message): Promise<void>;
}
