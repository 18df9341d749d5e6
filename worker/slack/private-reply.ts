import { REQUEST_TIMEOUT } from '../../config/duration.js';
import { toBlocks } from '../../services/slack/blocks.js';
import type { Message } from '../../wording/message.js';
import type { SlackServices } from '../services.js';

export interface Asker {
  user: string;
  channel: string;
  thread_ts?: string;
  /** Comes with a click or a command. Unlike `chat.postEphemeral`, it works where the app is not a member. */
  responseUrl?: string;
}

export async function replyInPrivate(
  { slack, config, temporal }: SlackServices,
  { responseUrl, ...asker }: Asker,
  message: Message,
): Promise<void> {
  const content = toBlocks(message, temporal.register);
  if (responseUrl && isSlacks(responseUrl, config.slack?.apiUrl)) {
    const response = await fetch(responseUrl, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      // By default, the answer to a click would replace the clicked message.
      body: JSON.stringify({
        response_type: 'ephemeral',
        replace_original: false,
        thread_ts: asker.thread_ts,
        ...content,
      }),
      redirect: 'error',
      signal: AbortSignal.timeout(REQUEST_TIMEOUT),
    }).catch(() => undefined);
    if (response?.ok) return;
  }
  await slack.chat.postEphemeral({ ...asker, ...content });
}

/** The URL comes from the request, so make sure that it is Slack's before posting to it. */
function isSlacks(url: string, apiUrl: string | undefined): boolean {
  return (
    URL.canParse(url) && ['https://hooks.slack.com', apiUrl && new URL(apiUrl).origin].includes(new URL(url).origin)
  );
}
