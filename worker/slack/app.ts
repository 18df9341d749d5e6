import { App, isValidSlackRequest, type Logger, LogLevel, type Receiver } from '@slack/bolt';
import { Hono } from 'hono';
import { LapseError } from '../../config/errors.js';
import { slackOptions } from '../../services/slack/client.js';
import { just, type Message } from '../../wording/message.js';
import type { Log } from '../log.js';
import type { SlackServices } from '../services.js';
import { answerClick, type Click, clickId } from './click.js';
import { type Asker, replyInPrivate } from './private-reply.js';
import { answerCommand } from './slash-command.js';
import { keepConnected, socketReceiver } from './socket.js';

/** Hears the buttons and the slash command: over a socket with SLACK_APP_TOKEN, and signed at /v1/slack with SLACK_SIGNING_SECRET. */
export function startSlackApp(services: SlackServices, log: Log): { routes: Hono; stop(): Promise<void> } {
  const { config, env } = services;
  const logger = boltLogger(log);
  const apiUrl = config.slack?.apiUrl;
  const socket = env.SLACK_APP_TOKEN ? socketReceiver(env.SLACK_APP_TOKEN, apiUrl, logger) : undefined;
  const app = new App({
    receiver: socket ?? NO_RECEIVER,
    authorize: async () => ({ botToken: env.SLACK_BOT_TOKEN }),
    clientOptions: slackOptions(apiUrl),
    convoStore: false,
    logger,
  });

  const working = new Map<string | symbol, Promise<void>>();
  /**
   * Does the work, and tells the sender the result or the error. If Slack delivers a request again while it is being
   * handled, the repeat is dropped. `stop` waits for the work that is under way.
   */
  async function reply(id: string | symbol, asker: Asker, work: () => Promise<Message>): Promise<void> {
    if (working.has(id)) return;
    const explain = (error: unknown) => {
      if (error instanceof LapseError) return just(error.message);
      log.error({ error }, 'Could not act on a request from Slack');
      return just('That could not be confirmed. Please try again in a minute, or tell the squad.');
    };
    const done = work()
      .catch(explain)
      .then((message) => replyInPrivate(services, asker, message));
    working.set(id, done);
    await done.finally(() => working.delete(id));
  }

  // Slack wants its answer within three seconds, so every request is acknowledged first.
  app.action<Click>(/^lapse_/, async ({ ack, body }) => {
    await ack();
    const { user, channel, message, response_url: responseUrl } = body;
    const asker = { user: user.id, channel: channel?.id ?? user.id, thread_ts: message?.thread_ts, responseUrl };
    await reply(clickId(body), asker, () => answerClick(services, body));
  });
  app.command(/.*/, async ({ ack, command }) => {
    await ack();
    const asker = { user: command.user_id, channel: command.channel_id, responseUrl: command.response_url };
    await reply(Symbol(), asker, () => answerCommand(services, command));
  });
  app.error(async (error) => log.error({ error }, 'Could not answer Slack'));

  const disconnect =
    socket &&
    keepConnected(socket, (error) => {
      services.slackFailures.inc({ kind: 'socket' });
      log.warn({ error }, "Slack's buttons do not work until Socket Mode connects. The clocks are not affected.");
    });
  return {
    routes: env.SLACK_SIGNING_SECRET ? signedRoute(app, env.SLACK_SIGNING_SECRET) : new Hono(),
    async stop() {
      await disconnect?.();
      await Promise.allSettled(working.values());
    },
  };
}

/** Bolt needs a receiver, and its HTTP one would start a second server. `signedRoute` feeds it requests instead. */
const NO_RECEIVER: Receiver = { init: () => {}, start: async () => {}, stop: async () => {} };

function signedRoute(app: App, signingSecret: string): Hono {
  return new Hono().post('/slack', async (c) => {
    const body = await c.req.text();
    const headers = {
      'x-slack-signature': c.req.header('x-slack-signature') ?? '',
      'x-slack-request-timestamp': Number(c.req.header('x-slack-request-timestamp')),
    };
    if (!isValidSlackRequest({ signingSecret, body, headers }))
      return c.json({ error: 'The request is unsigned or stale.' }, 401);

    const form = Object.fromEntries(new URLSearchParams(body));
    await new Promise<void>((resolve) => {
      const ack = async () => resolve();
      app.processEvent({ body: form.payload ? JSON.parse(form.payload) : form, ack }).then(ack, ack);
    });
    return c.body(null);
  });
}

/** Passes on the first argument alone, and no debug lines: the rest can be whole payloads. */
function boltLogger(log: Log): Logger {
  const at = (level: 'info' | 'warn' | 'error') => (message: unknown) => log[level](String(message));
  const ignore = () => {};
  return {
    info: at('info'),
    warn: at('warn'),
    error: at('error'),
    debug: ignore,
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.INFO,
  };
}
