import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { isTemporalFault, ping } from '../../client/connection.js';
import { SECOND } from '../../config/duration.js';
import { UsageError } from '../../config/errors.js';
import type { Log } from '../log.js';
import type { Services } from '../services.js';
import { statusPage } from '../status-page/routes.js';
import { limitBody } from './body.js';
import { hooks } from './hooks.js';
import { metrics } from './metrics.js';

export function createApp(services: Services, log: Log, isPolling: () => boolean, slack = new Hono()): Hono {
  const health = (c: Context) => (isPolling() ? c.text('ok') : c.text('The worker has stopped.', 503));
  return new Hono()
    .use(
      secureHeaders({
        contentSecurityPolicy: { defaultSrc: ["'none'"], styleSrc: ["'self'"] },
        strictTransportSecurity: false,
      }),
    )
    .use(limitBody)
    .get('/healthz', health)
    .get('/readyz', async (c) => {
      await ping(services.temporal, 2 * SECOND);
      return health(c);
    })
    .get('/metrics', metrics(services))
    .route('/v1', hooks(services))
    .route('/v1', slack)
    .all('/v1/*', (c) => c.notFound())
    .on('ALL', ['/healthz', '/readyz', '/metrics'], (c) => c.notFound())
    .route('/', statusPage(services, log))
    .onError((error, c) => {
      log.warn({ error, path: c.req.path }, 'Could not serve a request');
      if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
      if (error instanceof UsageError) return c.json({ error: error.message }, 400);
      if (!isTemporalFault(error)) return c.json({ error: "The request failed. The worker's log says why." }, 500);
      return c.json({ error: 'Temporal did not answer. Try again: a repeat has no effect.' }, 503, {
        'Retry-After': '10',
      });
    });
}
