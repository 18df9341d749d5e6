import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { SECOND } from '../../config/duration.js';
import { isLocalBrowser, presents } from '../http/access.js';
import type { Log } from '../log.js';
import type { Services } from '../services.js';
import { changes } from './changes.js';
import { failed, localOnly, noSuchPage, tokenNeeded, unavailable } from './error-pages.js';
import { lapsePage } from './lapse-page.js';
import { layout, warning } from './layout.js';
import { overviewPage, readingFaults } from './overview-page.js';
import { readSnapshot, sourcesReader, TemporalFailed } from './read.js';
import { standingsOf } from './standing.js';
import { STYLE } from './style.js';

/** How long a request waits for a proposal's branch and for usage. */
const PATIENCE = 4 * SECOND;
const LONGEST_FILE_NAME = 255;

/** Read-only, and with no script. It answers every address that no other route has. */
export function statusPage(services: Services, log: Log): Hono {
  const { temporal, files, env } = services;
  const token = env.LAPSE_STATUS_TOKEN;
  const mayRead = (c: Context) => (token ? presents(c, token) : isLocalBrowser(c));
  const guard: MiddlewareHandler = async (c, next) => (mayRead(c) ? next() : token ? tokenNeeded(c) : localOnly(c));
  const read = sourcesReader(services);

  return new Hono()
    .get('/style.css', (c) => c.body(STYLE, 200, { 'Content-Type': 'text/css' }))
    .get('/', guard, async (c) => {
      const sources = await read();
      const overview = await overviewPage(
        await standingsOf(services, sources),
        sources,
        c.req.query('scope') || undefined,
      );
      return c.html(layout('Register', temporal.register, [overview]));
    })
    .get('/lapses/:page', guard, async (c) => {
      const slug = c.req.param('page');
      if (slug.length > LONGEST_FILE_NAME) return noSuchPage(c, slug);
      const deadline = Date.now() + PATIENCE;
      const sources = await read(slug);
      const { world, trouble } = sources;
      const [standing] = await standingsOf(services, sources, slug);
      if (!standing) return trouble ? unavailable(c, 'The register', trouble) : noSuchPage(c, slug, world.register);

      const { path } = standing;
      const warnings = [...readingFaults(sources), world.register && !path && 'The register no longer has this page.'];
      const change = world.register && (await changes(services, world.register, standing, deadline));
      const view = lapsePage(standing, sources, change, path && files.urlOf(path));
      return c.html(layout(slug, temporal.register, [...warnings.map(warning), view]));
    })
    .all('*', async (c) => {
      const name = c.req.path.split('/').findLast(Boolean) ?? '';
      const wantsHint = mayRead(c) && name !== 'favicon.ico';
      return noSuchPage(c, name, wantsHint ? (await readSnapshot(services)).snapshot?.register : undefined);
    })
    .onError((error, c) => {
      log.warn({ error, path: c.req.path }, 'Could not show the status page');
      return error instanceof TemporalFailed ? unavailable(c, 'Temporal', error.message) : failed(c);
    });
}
