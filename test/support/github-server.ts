import { type Context, Hono } from 'hono';
import type { Emulator } from './emulator.js';
import type { Api, Git } from './github-git.js';
import { answerQuery } from './github-graphql.js';
import { type Caller, type Organisation, organisationRoutes } from './github-org.js';
import { pullRequests } from './github-pulls.js';
import { guardedRefs, type Ruleset } from './github-refs.js';
import type { Service } from './proxy.js';

export const APP_LOGIN = 'lapse[bot]';

export interface Credentials {
  /** Logins by token. */
  tokens: Map<string, string>;
  revoked: boolean;
}

interface Dependencies {
  emulator: Emulator;
  repo: string;
  api: Api;
  git: Git;
  org: Organisation;
  credentials: Credentials;
  rulesets: Ruleset[];
  mergeQueue: Set<string>;
}

const pathOf = (request: Request) => new URL(request.url).pathname.replace(/^\/api\/v3/, '');

/** GitHub's API: whatever `emulate` is too kind about is settled here, and the rest goes on to it. */
export function githubServer({ emulator, repo, api, git, org, credentials, rulesets, mergeQueue }: Dependencies) {
  async function forward(c: Context<Caller>, query = new URL(c.req.url).searchParams): Promise<Response> {
    const body = (await c.req.text()) ? await c.req.json() : undefined;
    const reply = await emulator.send(c.get('login'), c.req.method, `${c.req.path}?${query}`, body);
    const base = c.req.url.slice(0, c.req.url.lastIndexOf(c.req.path));
    const relink = (text: string) => emulator.origins.reduce((all, origin) => all.replaceAll(origin, base), text);
    const headers = new Headers({ 'content-type': 'application/json' });
    if (reply.headers.has('link')) headers.set('link', relink(reply.headers.get('link') ?? ''));
    return new Response(relink(await reply.text()) || null, { status: reply.status, headers });
  }

  const pulls = pullRequests({ api, git, org, forward });
  const refs = guardedRefs({ api, rulesets, mergeQueue, closeFrom: pulls.closeFrom });
  const app = new Hono<Caller>({ getPath: pathOf });
  app.notFound((c) => c.json({ message: 'Not Found' }, 404));

  app.use(async (c, next) => {
    const token = c.req.header('authorization')?.replace(/^(bearer|token) /i, '') ?? '';
    const isAppCall = token.startsWith('eyJ') && /^\/app\b|\/installation$/.test(c.req.path);
    const login = isAppCall ? token : credentials.tokens.get(token);
    if (!login || credentials.revoked) return c.json({ message: 'Bad credentials' }, 401);
    c.set('login', login);
    await next();
  });

  app.post('/app/installations/:id/access_tokens', async (c) => {
    const reply = await forward(c);
    if (reply.ok) credentials.tokens.set(((await reply.clone().json()) as { token: string }).token, APP_LOGIN);
    return reply;
  });

  app.get('/user', (c) =>
    c.get('login') === APP_LOGIN ? c.json({ message: 'Resource not accessible by integration' }, 403) : forward(c),
  );

  app.on('POST', ['/graphql', '/api/graphql'], async (c) => {
    const asked = await c.req.json();
    const isUpdate = asked.query?.includes('updateRefs(');
    return c.json(isUpdate ? await refs.updateRefs(asked.variables.input) : await answerQuery(git, repo, asked));
  });

  app.on(['PATCH', 'DELETE'], `/repos/${repo}/git/refs/:ref{.+}`, async (c) => {
    const branch = c.req.param('ref').replace(/^heads\//, '');
    if (!(await api('GET', `/git/ref/${encodeURIComponent(c.req.param('ref'))}`)))
      return c.json({ message: 'Reference does not exist' }, 422);
    if (c.req.method === 'DELETE') await pulls.closeFrom(branch);
    // Only a branch is checked for a fast-forward.
    else if (branch === c.req.param('ref'))
      return c.json(await api('PATCH', `/git/refs/${branch}`, { ...(await c.req.json()), force: true }));
    return forward(c);
  });

  app.route(`/repos/${repo}`, pulls.routes);
  app.route(`/repos/${repo}`, refs.routes);
  app.route('/', organisationRoutes(org));
  app.all('*', (c) => forward(c));

  // One at a time, so that a check and the write that it guards cannot be split by another request.
  let queue: Promise<unknown> = Promise.resolve();
  function inTurn<T>(act: () => T | Promise<T>): Promise<T> {
    const result = queue.then(act);
    queue = result.catch(() => {});
    return result;
  }

  const service: Service = (request) => inTurn(() => app.fetch(request));
  return { service, pulls, inTurn };
}
