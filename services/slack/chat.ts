import type { ConversationsHistoryResponse, WebClient } from '@slack/web-api';
import { MINUTE, SECOND } from '../../config/duration.js';
import { LapseError } from '../../config/errors.js';
import type { Settings } from '../../config/schema.js';
import { type Audience, addressOf, isOnePerson, isPrinted, SQUAD, WORK_REQUESTS } from '../../lifecycle/audience.js';
import type { Thread } from '../../lifecycle/facts.js';
import type { Message } from '../../wording/message.js';
import type { Span } from '../../wording/prose.js';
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
  const userId = cached(1000, async (email) => (await web.users.lookupByEmail({ email })).user?.id ?? '');
  const lookUp = cached(1000, async (to) =>
    isOnePerson(to) ? directChannel(web, await userId(addressOf(to))) : channelId(addressOf(to)),
  );

  /** A person whom Slack cannot find keeps their plain name. */
  async function blocksOf(message: Message) {
    const withId = async (span: Span): Promise<Span> =>
      typeof span === 'object' && 'mention' in span && span.email
        ? { ...span, id: await userId(span.email).catch(() => undefined) }
        : span;
    const paragraphs = await Promise.all(
      message.paragraphs.map((lines) => Promise.all(lines.map((line) => Promise.all(line.map(withId))))),
    );
    return toBlocks({ ...message, paragraphs }, register);
  }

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
    // If the counterpart's channel is the squad's own, it has a thread about this already.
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
    const content = await blocksOf(message);
    stopIfSuperseded();
    const { ts = '' } = await web.chat.postMessage({
      ...content,
      channel,
      ...(thread && envelope.isLoud ? { thread_ts: thread.ts, reply_broadcast: true } : { thread_ts: thread?.ts }),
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
    // Other audiences have their channel in their name, so a new channel is a new audience. Their thread moves only if
    // it was printed to the console before Slack was set up.
    hasMoved: (to, thread) => (to === SQUAD ? thread.channel !== settings.channel : isPrinted(to, thread)),
    async replace({ channel, ts }, message) {
      await web.chat
        .update({ ...(await blocksOf(message)), channel, ts, parse: 'none' })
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

async function directChannel(web: WebClient, user: string): Promise<string> {
  const id = user && (await web.conversations.open({ users: user })).channel?.id;
  if (!id) throw new LapseError('Slack would not open a direct message.');
  return id;
}
