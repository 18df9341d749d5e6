import type { ConversationsHistoryResponse, WebClient } from '@slack/web-api';
import { MINUTE, SECOND } from '../../config/duration.js';
import { LapseError } from '../../config/errors.js';
import type { Settings } from '../../config/schema.js';
import { type Audience, addressOf, isPrinted, SQUAD, WORK_REQUESTS } from '../../lifecycle/audience.js';
import type { Thread } from '../../lifecycle/facts.js';
import { stopIfSuperseded } from '../attempt.js';
import { batched } from '../batched.js';
import { cached } from '../cached.js';
import type { Chat, Envelope } from '../chat.js';
import { toBlocks } from './blocks.js';
import { channelFinder, ownChannels } from './channels.js';
import { explainSlackError, slackErrorCode, TOO_LONG } from './errors.js';
import type { SlackFailures } from './failures.js';

const EVENT_TYPE = 'lapse_message';

/** Allows for Slack's clock and Temporal's disagreeing. */
const SKEW = 5 * MINUTE;

/** The opening message is deleted, its thread is locked, or the channel takes no threads. */
const NO_THREAD = [
  'thread_not_found',
  'cannot_reply_to_message',
  'restricted_action_thread_locked',
  'restricted_action_non_threadable_channel',
];

export function slackChat(
  web: WebClient,
  settings: NonNullable<Settings['slack']>,
  register: string,
  failures?: SlackFailures,
): Chat {
  const channelId = channelFinder(batched(() => ownChannels(web)));
  const lookUp = cached(1000, (to) =>
    /^(?:person|colleague):/.test(to) ? directChannel(web, addressOf(to)) : channelId(addressOf(to)),
  );

  function countAndExplain(error: unknown): never {
    try {
      explainSlackError(error);
    } catch (explained) {
      if (explained instanceof LapseError)
        failures?.inc({ kind: TOO_LONG.includes(slackErrorCode(error) ?? '') ? 'too_long' : 'refused' });
      throw explained;
    }
  }

  async function channelOf(to: Audience): Promise<string | undefined> {
    if (to === SQUAD) return settings.channel;
    if (to === WORK_REQUESTS) return settings.workRequests;
    const id = await lookUp(to);
    // The squad's channel has its thread already.
    return id === settings.channel ? undefined : id;
  }

  /** Slack has no idempotency key, so each message carries its own in its metadata. */
  async function findPosted(
    channel: string,
    { key, thread, maybeSentSince = 0 }: Envelope,
  ): Promise<string | undefined> {
    const query = { channel, oldest: String(Math.floor((maybeSentSince - SKEW) / SECOND)), include_all_metadata: true };
    const pages = thread
      ? web.paginate('conversations.replies', { ...query, ts: thread.ts })
      : web.paginate('conversations.history', query);
    for await (const { messages = [] } of pages as AsyncIterable<ConversationsHistoryResponse>) {
      const found = messages.find(
        ({ metadata }) => (metadata?.event_payload as { key?: string } | undefined)?.key === key,
      );
      if (found) return found.ts;
    }
    return undefined;
  }

  const ensurePosted: Chat['ensurePosted'] = async (envelope, message) => {
    const { key, thread } = envelope;
    const channel = thread?.channel ?? (await channelOf(envelope.to));
    if (!channel) return undefined;
    const earlier =
      envelope.maybeSentSince && (await findPosted(channel, envelope).catch(ignoring('thread_not_found')));
    if (earlier) return { channel, ts: earlier, earlierAt: Number(earlier) * SECOND };
    stopIfSuperseded();
    const { ts = '' } = await web.chat.postMessage({
      ...toBlocks(message, register),
      channel,
      thread_ts: thread?.ts,
      parse: 'none',
      unfurl_links: false,
      metadata: { event_type: EVENT_TYPE, event_payload: { key } },
    });
    return { channel, ts };
  };

  return {
    async ensurePosted(envelope, message) {
      const threadless = (error: unknown): Promise<Thread | undefined> => {
        ignoring(...NO_THREAD)(error);
        return ensurePosted({ ...envelope, thread: undefined }, message);
      };
      return ensurePosted(envelope, message).catch(threadless).catch(countAndExplain);
    },
    // Any other audience is named after its channel, so a change makes it a new audience.
    hasMoved: (to, thread) => (to === SQUAD ? thread.channel !== settings.channel : isPrinted(to, thread)),
    async replace({ channel, ts }, message) {
      await web.chat
        .update({ ...toBlocks(message, register), channel, ts, parse: 'none' })
        .catch(ignoring('message_not_found', 'cant_update_message', 'edit_window_closed'))
        .catch(countAndExplain);
    },
  };
}

function ignoring(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (codes.includes(slackErrorCode(error) ?? '')) return undefined;
    throw error;
  };
}

async function directChannel(web: WebClient, email: string): Promise<string> {
  const { user } = await web.users.lookupByEmail({ email });
  const id = user?.id && (await web.conversations.open({ users: user.id })).channel?.id;
  if (!id) throw new LapseError('Slack would not open a direct message.');
  return id;
}
