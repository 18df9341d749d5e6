import { startEmulator } from './emulator.js';
import { startProxy } from './proxy.js';
import { type Json, preciseNow, readAll, type SlackUser, slackServer, type Workspace } from './slack-server.js';

export type { SlackUser };

const BOT = 'lapse';
const PERSON = 'colleague';

export interface SlackMessage {
  ts: string;
  text: string;
  blocks?: Json[];
  metadata?: { event_type: string; event_payload: Json };
  replies: Omit<SlackMessage, 'replies'>[];
}

/** A Slack workspace whose bot is in every channel. The methods act as a person, and are not in `requests`. */
export async function startSlack({ users = [] as SlackUser[], channels = [] as string[] } = {}) {
  const seed = {
    users: [BOT, PERSON, ...users.map((_, index) => `user-${index}`)].map((name) => ({ name })),
    channels: ['squad', 'work-requests', 'counterpart', ...channels].map((name) => ({ name })),
  };
  const emulator = await startEmulator('slack', seed, [BOT, PERSON]);
  const callAs =
    (login: string) =>
    async (method: string, args = {}) =>
      (await (await emulator.send(login, 'POST', `/api/${method}`, args)).json()) as Json;
  const call = callAs(BOT);

  async function act(method: string, args: Json, login = PERSON): Promise<Json> {
    const reply = await callAs(login)(method, args);
    if (!reply.ok) throw new Error(`${method}: ${reply.error}`);
    return reply;
  }

  const idsByName = (items: Json[]): Record<string, string> => Object.fromEntries(items.map((it) => [it.name, it.id]));
  const userIds = idsByName((await readAll(call, 'users.list', {})).members);
  const channelIds = idsByName((await call('conversations.list', { limit: 1000 })).channels);

  const workspace: Workspace = {
    token: 'xoxb-stand-in-token-that-must-never-be-logged',
    revoked: false,
    showsEmails: true,
    users: [
      ...users.map((user, index) => ({ ...user, id: userIds[`user-${index}`] })),
      { name: BOT, bot: true, id: userIds[BOT] },
    ],
    directChannels: new Map(),
    ephemerals: [],
    restrictions: new Map(),
    postedAt: new Map(),
  };
  const proxy = await startProxy(slackServer(workspace, call));

  /** The user with this email, name or id. Changes to it show at once: `slack.user(email).deleted = true`. */
  function user(who: string) {
    const found = workspace.users.find((it) => [it.email, it.name, it.id].includes(who));
    if (!found) throw new Error(`The Slack stand-in has no user ${who}`);
    return found;
  }

  /** Oldest first, each with its thread. */
  async function messages(channel: string): Promise<SlackMessage[]> {
    const history: SlackMessage[] = (await readAll(call, 'conversations.history', { channel })).messages;
    const repliesTo = async ({ ts, reply_count }: Json) =>
      reply_count ? (await call('conversations.replies', { channel, ts })).messages.slice(1) : [];
    return Promise.all(history.reverse().map(async (message) => ({ ...message, replies: await repliesTo(message) })));
  }

  return {
    /** For `slack.apiUrl`. */
    url: `${proxy.origin}/api/`,
    token: workspace.token,
    squad: channelIds.squad,
    workRequests: channelIds['work-requests'],
    counterpart: channelIds.counterpart,
    /** Every channel's id, by name. */
    channels: channelIds,
    requests: proxy.requests,
    intercept: proxy.intercept,
    user,
    messages,

    async directMessages(who: string): Promise<SlackMessage[]> {
      const channel = workspace.directChannels.get(user(who).id);
      return channel ? messages(channel) : [];
    },

    /** The arguments of each private answer, by `chat.postEphemeral` or a `response_url`. */
    ephemerals: () => [...workspace.ephemerals],

    async say(channel: string, text: string, thread_ts?: string): Promise<string> {
      const { ts } = await act('chat.postMessage', { channel, text, thread_ts });
      workspace.postedAt.set(ts, preciseNow());
      return ts;
    },

    archive: (channel: string) => act('conversations.archive', { channel }),
    unarchive: (channel: string) => act('conversations.unarchive', { channel }),
    restrict: (channel: string, how: 'read_only' | 'non_threadable') => void workspace.restrictions.set(channel, how),
    removeBot: (channel: string) => act('conversations.leave', { channel }, BOT),
    inviteBot: (channel: string) => act('conversations.join', { channel }, BOT),

    hideEmails() {
      workspace.showsEmails = false;
    },
    revoke() {
      workspace.revoked = true;
    },
    mend() {
      workspace.revoked = false;
      workspace.showsEmails = true;
    },
    async stop() {
      await proxy.stop();
      await emulator.close();
    },
  };
}

export type SlackStandIn = Awaited<ReturnType<typeof startSlack>>;
