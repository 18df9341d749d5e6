import { LogLevel, WebClient, type WebClientOptions } from '@slack/web-api';
import { REQUEST_TIMEOUT } from '../../config/duration.js';
import { UsageError } from '../../config/errors.js';
import { explainAppTokenError } from './errors.js';

/** With its own retries on, the client posts twice when a reply is lost. */
export function slackOptions(apiUrl: string | undefined): WebClientOptions {
  return {
    ...(apiUrl && { slackApiUrl: apiUrl }),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: REQUEST_TIMEOUT,
    logLevel: LogLevel.ERROR,
  };
}

export function createSlackClient(apiUrl: string | undefined, env: NodeJS.ProcessEnv): WebClient {
  const token = env.SLACK_BOT_TOKEN?.trim();
  if (!token) throw new UsageError("The settings have a slack section, so set SLACK_BOT_TOKEN to the app's bot token.");
  return new WebClient(token, slackOptions(apiUrl));
}

/** Tests the token by asking for a Socket Mode address. It does not connect. */
export async function checkAppToken(apiUrl: string | undefined, token: string): Promise<void> {
  await new WebClient(token, slackOptions(apiUrl)).apps.connections.open().catch(explainAppTokenError);
}
