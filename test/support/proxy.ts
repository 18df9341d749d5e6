import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface SeenRequest {
  method: string;
  /** Decoded, without the query or Enterprise Server's `/api/v3`. */
  path: string;
  /** The path and query as they were sent. */
  url: string;
  body: string;
}

/** A string must occur in `METHOD path`, and a pattern must match it: `chat.postMessage`, `/^POST .*pulls$/`. */
export type Match = string | RegExp | ((request: SeenRequest) => boolean);

type Callback = (request: SeenRequest) => unknown;

export interface Fault {
  /** Milliseconds to hold the request, before anything else happens to it. */
  delay?: number;
  /** Runs first, and the request then goes on: for a person who acts at the worst moment. */
  meanwhile?: Callback;
  /** Any of these three answers in the service's place. The status is 200 unless given. */
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
  /** Runs in place of forwarding, and the connection is then cut. */
  before?: Callback;
  /** Runs once the service has applied the request, and the reply is then lost. */
  after?: Callback;
  drop?: 'request' | 'reply';
  /** Sends the reply's headers and half its body. The connection then breaks, or ends as if nothing were missing. */
  cut?: 'broken' | 'ended';
}

/** Settles when the fault has first run its course. `fired` is the same promise. */
export type Interception = Promise<SeenRequest> & { fired: Promise<SeenRequest>; remove(): void };

export type Service = (request: Request) => Response | Promise<Response>;

interface Rule {
  match: Match;
  fault: Fault;
  times: number;
  skip: number;
  resolve(request: SeenRequest): void;
  reject(error: unknown): void;
}

/** Serves `service` on a free loopback port, noting each request and spoiling those that a test asks for. */
export async function startProxy(service: Service) {
  const requests: SeenRequest[] = [];
  const rules = new Set<Rule>();
  const stopping = new AbortController();

  function takeRule(request: SeenRequest): Rule | undefined {
    for (const rule of rules) {
      if (!matches(rule.match, request) || rule.skip-- > 0) continue;
      if (--rule.times <= 0) rules.delete(rule);
      return rule;
    }
  }

  async function replyTo(seen: SeenRequest, request: Request, fault: Fault = {}): Promise<Response | undefined> {
    if (fault.delay) await sleep(fault.delay, undefined, { signal: stopping.signal });
    await fault.meanwhile?.(seen);
    if (fault.status || fault.headers || fault.body) return cannedReply(fault);
    await fault.before?.(seen);
    if (fault.before || fault.drop === 'request') return undefined;
    const reply = await service(request);
    await fault.after?.(seen);
    return fault.after || fault.drop === 'reply' ? undefined : reply;
  }

  async function handle(incoming: IncomingMessage, outgoing: ServerResponse) {
    const { method = 'GET', url = '/' } = incoming;
    const body = await text(incoming);
    const path = decodeURIComponent(new URL(origin + url).pathname).replace(/^\/api\/v3/, '');
    const seen = { method, path, url, body };
    requests.push(seen);
    const headers = incoming.headers as Record<string, string>;
    const request = new Request(origin + url, { method, headers, body: body || undefined });
    const rule = takeRule(seen);
    try {
      const reply = await replyTo(seen, request, rule?.fault);
      if (reply) await send(reply, outgoing, rule?.fault.cut);
      else outgoing.destroy();
      rule?.resolve(seen);
    } catch (error) {
      if (!stopping.signal.aborted) rule?.reject(error);
      throw error;
    }
  }

  const server = createServer((incoming, outgoing) => handle(incoming, outgoing).catch(() => outgoing.destroy()));
  // An idle connection that closes just as a client reuses it would be a fault that no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    origin,
    requests,

    /** Lets `skip` matching requests pass, then spoils the next `times` (which may be `Infinity`). */
    intercept(match: Match, fault: Fault, { times = 1, skip = 0 } = {}): Interception {
      let rule: Rule;
      const fired = new Promise<SeenRequest>((resolve, reject) => {
        rule = { match, fault, times, skip, resolve, reject };
        rules.add(rule);
      });
      return Object.assign(fired, { fired, remove: () => void rules.delete(rule) });
    },

    async stop() {
      stopping.abort();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function send(reply: Response, outgoing: ServerResponse, cut: Fault['cut']): Promise<void> {
  const whole = await reply.text();
  const body = cut ? whole.slice(0, whole.length / 2) : whole;
  outgoing.writeHead(reply.status, Object.fromEntries(reply.headers));
  if (cut === 'broken') outgoing.write(body, () => outgoing.destroy());
  else outgoing.end(body);
}

function matches(match: Match, request: SeenRequest): boolean {
  if (typeof match === 'function') return match(request);
  const line = `${request.method} ${request.path}`;
  return typeof match === 'string' ? line.includes(match) : match.test(line);
}

function cannedReply({ status = 200, headers, body = { message: `Answered ${status} by the test` } }: Fault): Response {
  if (status === 204) return new Response(null, { status, headers });
  return typeof body === 'string' ? new Response(body, { status, headers }) : Response.json(body, { status, headers });
}
