import type { Context } from 'hono';
import { html } from 'hono/html';
import { type Register, slugsNear } from '../../register/register.js';
import { type Html, layout, pageLink } from './layout.js';

type Reply = Response | Promise<Response>;

function errorPage(c: Context, status: 401 | 403 | 404 | 500 | 503, title: string, body: Html): Reply {
  return c.html(layout(title, '', [html`<p>${body}</p><p><a href="/">Go to the overview</a></p>`]), status);
}

export function tokenNeeded(c: Context): Reply {
  c.header('WWW-Authenticate', 'Basic realm="lapse", charset="UTF-8"');
  const how = html`Reload, and give the worker's <code>LAPSE_STATUS_TOKEN</code> as the password, with any user name.`;
  return errorPage(c, 401, 'The token is missing or wrong', how);
}

export function localOnly(c: Context): Reply {
  const how = html`Set <code>LAPSE_STATUS_TOKEN</code> to see this page from another machine.`;
  return errorPage(c, 403, "This page is for the worker's own machine", how);
}

export function noSuchPage(c: Context, name: string, register?: Register): Reply {
  const [nearest] = register && name ? slugsNear(register, name.slice(0, 100)) : [];
  const suggestion = nearest ? html`Did you mean ${pageLink(nearest)}?` : 'The overview lists every page.';
  return errorPage(c, 404, 'There is no such page', html`Nothing is at <code>${c.req.path}</code>. ${suggestion}`);
}

export function unavailable(c: Context, what: 'Temporal' | 'The register', why: string): Reply {
  c.header('Retry-After', '10');
  const advice = html`${why} Reload in a moment, or run <code>lapse doctor</code>.
    In an incident, <code>lapse restore PAGE --reason 'what broke'</code> needs only the repository.`;
  return errorPage(c, 503, `${what} cannot be read`, advice);
}

export function failed(c: Context): Reply {
  return errorPage(
    c,
    500,
    'This page could not be shown',
    html`The worker's log says why. Try <code>lapse status</code>.`,
  );
}
