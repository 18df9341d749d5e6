import type { Service } from './proxy.js';
import { blocksSchema } from './slack-blocks.js';

export const TEAM = 'T000000001';
const GRID = 'E000000001';
export const BOT_ID = 'B0LAPSE';

export interface SlackUser {
  name: string;
  email?: string;
  deleted?: boolean;
  guest?: boolean;
  bot?: boolean;
  /** Is a member of the squad's channel. */
  inSquad?: boolean;
  /** Belongs to another company, and is seen through a shared channel, so `is_stranger` is not set. */
  external?: boolean;
  /** On Enterprise Grid, their company's workspaces that they are still in. The first is their home. */
  teams?: string[];
}

// biome-ignore lint/suspicious/noExplicitAny: the stand-in passes Slack's JSON through as it comes
export type Json = Record<string, any>;

export interface Workspace {
  token: string;
  revoked: boolean;
  /** False when the app lacks `users:read.email`, which Slack shows only by leaving addresses out. */
  showsEmails: boolean;
  users: (SlackUser & { id: string })[];
  /** The ids of direct conversations, by user id. */
  directChannels: Map<string, string>;
  ephemerals: Json[];
  /** What an administrator has forbidden, by channel id. */
  restrictions: Map<string, 'read_only' | 'non_threadable'>;
  /** When each message was really posted, in seconds: the fraction of a `ts` from `emulate` is only a counter. */
  postedAt: Map<string, number>;
}

const fail = (error: string, more = {}) => ({ ok: false, error, ...more });

/** Slack's Web API: whatever `emulate` is too kind about is settled here, and the rest goes on to it by `call`. */
export function slackServer(workspace: Workspace, call: (method: string, args?: Json) => Promise<Json>): Service {
  const userWith = (id: string) => workspace.users.find((user) => user.id === id);
  const isOnGrid = () => workspace.users.some(({ teams, external }) => teams && !external);
  const timeOf = (ts: string) => workspace.postedAt.get(ts) ?? Number(ts);
  const describe = (user: Workspace['users'][number]) => describeUser(user, workspace.showsEmails);

  async function isOutside(channel = ''): Promise<boolean> {
    const { channels } = await call('conversations.list', { limit: 1000, exclude_archived: true });
    const found = channels.find((it: Json) => it.id === channel || it.name === channel.replace(/^#/, ''));
    return found?.is_member === false;
  }

  async function write(method: string, args: Json): Promise<Json> {
    const blocks = blocksSchema.safeParse(args.blocks ?? []);
    if (!blocks.success) return fail('invalid_blocks', { errors: blocks.error.issues.map((it) => it.message) });
    if (await isOutside(args.channel)) return fail('not_in_channel');
    if (JSON.stringify(args.blocks ?? []).length > 11_000) return fail('msg_blocks_too_long');
    const restriction = method === 'chat.postMessage' && workspace.restrictions.get(args.channel);
    if (restriction === 'read_only' || (restriction && args.thread_ts))
      return fail(`restricted_action_${restriction}_channel`);
    if (userWith(args.channel)?.deleted) return fail('channel_not_found');
    const keepsMetadata = /^[\w-]+$/.test(args.metadata?.event_type ?? '') && args.metadata.event_payload;
    const reply = await call(method, { ...args, bot_id: BOT_ID, metadata: keepsMetadata ? args.metadata : undefined });
    if (!reply.ok) return reply;
    if (method === 'chat.postEphemeral') workspace.ephemerals.push(args);
    if (method === 'chat.postMessage') workspace.postedAt.set(reply.ts, preciseNow());
    if (userWith(args.channel)) workspace.directChannels.set(args.channel, reply.channel);
    return reply;
  }

  async function read(method: string, args: Json): Promise<Json> {
    if (await isOutside(args.channel)) return fail('not_in_channel');
    const all = await readAll(call, method, { channel: args.channel, ts: args.ts });
    if (!all.ok) return all;
    if (args.ts && all.messages.length === 0) return fail('thread_not_found');
    const [oldest, latest] = [timeOf(args.oldest ?? '0'), timeOf(args.latest ?? 'Infinity')];
    const inRange = (time: number) =>
      isTrue(args.inclusive) ? time >= oldest && time <= latest : time > oldest && time < latest;
    const messages = all.messages
      .filter((message: Json) => message.ts === args.ts || inRange(timeOf(message.ts)))
      .map((message: Json) => (isTrue(args.include_all_metadata) ? message : { ...message, metadata: undefined }));
    return page('messages', messages, args);
  }

  const methods: Record<string, (method: string, args: Json) => Json | Promise<Json>> = {
    'auth.test': async (method) => ({
      ...(await call(method)),
      bot_id: BOT_ID,
      enterprise_id: isOnGrid() ? GRID : undefined,
    }),
    'chat.postMessage': write,
    'chat.update': write,
    'chat.postEphemeral': write,
    'conversations.history': read,
    'conversations.replies': read,
    'conversations.open': async (method, args) => {
      if (userWith(args.users)?.deleted) return fail('user_disabled');
      const reply = await call(method, args);
      if (reply.ok) workspace.directChannels.set(args.users, reply.channel.id);
      return reply;
    },
    'conversations.members': (_, args) =>
      page(
        'members',
        workspace.users.filter((it) => it.inSquad).map(({ id }) => id),
        args,
      ),
    'users.conversations': async (_, args) => {
      const { channels } = await call('conversations.list', { limit: 1000, exclude_archived: true });
      return page(
        'channels',
        channels.filter((it: Json) => it.is_member),
        args,
      );
    },
    'users.list': (_, args) => page('members', workspace.users.map(describe), args),
    'users.info': (_, args) => {
      const user = userWith(args.user);
      return user ? { ok: true, user: describe(user) } : fail('user_not_found');
    },
    'users.lookupByEmail': (_, args) => {
      if (!workspace.showsEmails) return fail('missing_scope', { needed: 'users:read.email' });
      const email = args.email?.toLowerCase();
      const user = workspace.users.find((it) => !it.deleted && !it.external && it.email?.toLowerCase() === email);
      return user ? { ok: true, user: describe(user) } : fail('users_not_found');
    },
  };

  return async (request) => {
    const method = new URL(request.url).pathname.replace('/api/', '');
    const args = await argumentsOf(request);
    // A response_url takes no token, and works wherever the app is not.
    if (method === 'response') {
      const { user, from } = Object.fromEntries(new URL(request.url).searchParams);
      if (!blocksSchema.safeParse(args.blocks).success) return Response.json(fail('invalid_blocks'), { status: 400 });
      // Unless told otherwise, the answer to a click takes the place of the clicked message, for everyone.
      const isPrivate = args.response_type !== 'in_channel' && (from !== 'click' || args.replace_original === false);
      if (isPrivate) workspace.ephemerals.push({ ...args, user });
      return Response.json({ ok: true });
    }
    const token = request.headers.get('authorization')?.replace('Bearer ', '') ?? args.token;
    if (!token) return Response.json(fail('not_authed'));
    if (token !== workspace.token || workspace.revoked) return Response.json(fail('invalid_auth'));
    return Response.json(await (methods[method] ?? call)(method, args));
  };
}

export const preciseNow = () => (performance.timeOrigin + performance.now()) / 1000;

export async function readAll(call: (method: string, args: Json) => Promise<Json>, method: string, args: Json) {
  const reply = await call(method, { ...args, limit: 1000 });
  const cursor = reply.response_metadata?.next_cursor;
  if (!cursor) return reply;
  const rest: Json = await readAll(call, method, { ...args, cursor });
  const key = reply.members ? 'members' : 'messages';
  return { ok: true, [key]: [...reply[key], ...rest[key]] };
}

const isTrue = (value: unknown) => ['true', '1'].includes(String(value));

async function argumentsOf(request: Request): Promise<Json> {
  if (request.headers.get('content-type')?.includes('json')) return (await request.json()) as Json;
  const fields = [...new URLSearchParams(await request.text())];
  return Object.fromEntries(
    fields.map(([key, value]) => [key, ['blocks', 'metadata'].includes(key) ? JSON.parse(value) : value]),
  );
}

/** Slack may return fewer items than were asked for, so no page here is longer than 200. */
function page(key: string, items: Json[], args: Json): Json {
  const start = Number(args.cursor ?? 0);
  const end = start + Math.min(Number(args.limit) || 100, 200);
  const has_more = end < items.length;
  return {
    ok: true,
    [key]: items.slice(start, end),
    has_more,
    response_metadata: { next_cursor: has_more ? `${end}` : '' },
  };
}

function describeUser(user: Workspace['users'][number], showsEmails: boolean): Json {
  const { id, name, email, deleted = false, guest = false, bot = false, external = false } = user;
  return {
    id,
    team_id: external ? 'T0ELSEWHERE' : (user.teams?.[0] ?? TEAM),
    name: id.toLowerCase(),
    deleted,
    is_bot: bot,
    profile: { real_name: name, display_name: '', email: showsEmails ? email : undefined },
    // A deactivated account keeps its profile and loses most other fields.
    ...(deleted ? {} : { real_name: name, is_restricted: guest, is_ultra_restricted: false }),
    ...(user.teams ? { enterprise_user: { enterprise_id: external ? 'E0ELSEWHERE' : GRID, teams: user.teams } } : {}),
  };
}
