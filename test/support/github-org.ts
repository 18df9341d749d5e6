import { type Context, Hono } from 'hono';

export type Caller = { Variables: { login: string } };

/** Tests may change any of this while the stand-in runs. */
export interface Organisation {
  login: string;
  members: Set<string>;
  /** The members whom an outsider can see. */
  publicMembers: Set<string>;
  /** Accounts that exist and are not members. Any other login does not exist. */
  outsiders: Set<string>;
  /** Slugs of teams that cannot be asked to review. Any other team can. */
  teamsWithoutAccess: Set<string>;
  /** False makes the caller an outsider: a stranger's token, or an App without the members permission. */
  callerIsInside: boolean;
}

export const hasLogin = (logins: Set<string>, login: string) =>
  [...logins].some((each) => each.toLowerCase() === login.toLowerCase());

export function organisationRoutes(org: Organisation) {
  const routes = new Hono<Caller>();
  const membership = (c: Context, logins: Set<string>) =>
    hasLogin(logins, c.req.param('login') ?? '') ? c.body(null, 204) : c.notFound();

  routes.use('/orgs/:org/*', async (c, next) =>
    c.req.param('org').toLowerCase() === org.login ? next() : c.notFound(),
  );
  routes.get('/orgs/:org/members', (c) => page(c, org.callerIsInside ? org.members : org.publicMembers));
  routes.get('/orgs/:org/public_members', (c) => page(c, org.publicMembers));
  routes.get('/orgs/:org/public_members/:login', (c) => membership(c, org.publicMembers));
  routes.get('/orgs/:org/members/:login', (c) =>
    org.callerIsInside ? membership(c, org.members) : c.redirect(c.req.url.replace('/members/', '/public_members/')),
  );
  routes.get('/users/:login', (c) => {
    const login = c.req.param('login');
    if (login.toLowerCase() === org.login) return c.json({ login, type: 'Organization' });
    return hasLogin(org.members, login) || hasLogin(org.outsiders, login) ? c.json(account(login)) : c.notFound();
  });
  return routes;
}

const account = (login: string) => ({ login, type: 'User' });

function page(c: Context, logins: Set<string>): Response {
  const size = Math.min(Number(c.req.query('per_page') ?? 30), 100);
  const number = Number(c.req.query('page') ?? 1);
  if (number * size < logins.size) {
    const next = new URL(c.req.url);
    next.searchParams.set('page', `${number + 1}`);
    c.header('link', `<${next}>; rel="next"`);
  }
  return c.json([...logins].slice((number - 1) * size, number * size).map(account));
}
