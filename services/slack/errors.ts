import { z } from 'zod';
import { SECOND } from '../../config/duration.js';
import { LapseError, TransientError } from '../../config/errors.js';

const RENEW = 'Renew SLACK_BOT_TOKEN.';

/** The temporary errors, which are worth a retry. Any other needs a person. */
const PASSING = [
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
  'ratelimited',
  'rate_limited',
];

export const TOO_LONG = ['msg_too_long', 'msg_blocks_too_long'];

const REMEDIES: Record<string, string> = {
  channel_not_found: "Check the channel's id, and invite the app if it is private.",
  not_in_channel: 'Invite the app to the channel.',
  is_archived: 'Unarchive the channel, or name another.',
  missing_scope: 'Install the app again from its manifest.',
  users_not_found: 'Nobody in Slack has that email.',
  restricted_action: 'Let the app post in the channel.',
  restricted_action_read_only_channel: 'The channel is read-only. Let the app post there, or name another.',
  restricted_action_thread_only_channel: 'The channel takes only replies. Name another.',
  ...Object.fromEntries(
    TOO_LONG.map((code) => [code, 'The message is too long, which is a fault in lapse. Please report it.']),
  ),
  invalid_auth: RENEW,
  not_authed: RENEW,
  token_revoked: RENEW,
  token_expired: RENEW,
  account_inactive: RENEW,
};

const failure = z.object({
  code: z.string(),
  retryAfter: z.number().optional(),
  statusCode: z.number().optional(),
  data: z
    .object({ error: z.string().regex(/^[a-z\d_]+$/) })
    .optional()
    .catch(undefined),
});

export function slackErrorCode(error: unknown): string | undefined {
  return failure.safeParse(error).data?.data?.error;
}

export function isBadToken(error: unknown): boolean {
  return REMEDIES[slackErrorCode(error) ?? ''] === RENEW;
}

/** For `.catch`: throws a `TransientError` if trying later may help, and a `LapseError` if a person must act. */
export function explainSlackError(error: unknown): never {
  const { code, statusCode, data } = failure.safeParse(error).data ?? {};
  if (!code?.startsWith('slack_')) throw error;
  const retryAfter = slackRetryAfter(error);
  if (retryAfter) throw new TransientError("Slack's rate limit is used up.", retryAfter);
  const answer = data?.error ?? statusCode;
  if (!answer) throw new TransientError('Slack did not answer.');
  const passes = typeof answer === 'string' ? PASSING.includes(answer) : answer >= 500 || [408, 429].includes(answer);
  if (passes) throw new TransientError(`Slack answered ${answer}.`);
  throw new LapseError(
    `Slack answered ${answer}. ${REMEDIES[answer] ?? "Show that to the workspace's administrator."}`,
  );
}

export function explainAppTokenError(error: unknown): never {
  const code = slackErrorCode(error);
  if (!code || PASSING.includes(code)) explainSlackError(error);
  throw new LapseError(`Slack answered ${code}. SLACK_APP_TOKEN must be an app-level token with connections:write.`);
}

/** How long Slack asked to be left alone, in milliseconds, if this is its rate limit. */
export function slackRetryAfter(error: unknown): number | undefined {
  const seconds = failure.safeParse(error).data?.retryAfter;
  return seconds === undefined ? undefined : Math.max(seconds, 1) * SECOND;
}
