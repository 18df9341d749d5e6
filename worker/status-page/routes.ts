import { Hono } from 'hono';
import { byUrgency, toStatus } from '../../client/rows.js';
import { messageOf } from '../../config/errors.js';
import type { Register } from '../../register/register.js';
import { requireLoopback, requireSecret } from '../http/access.js';
import type { Services } from '../services.js';
import { lapsePage } from './lapse-page.js';
import { layout, warning } from './layout.js';
import { overviewPage } from './overview-page.js';
import { STYLE } from './style.js';

/** Read-only, and with no script. */
export function statusPage({ temporal, lapses, snapshots, env, now }: Services): Hono {
  const token = env.LAPSE_STATUS_TOKEN;
  const guard = token ? requireSecret(token, 'Basic realm="lapse", charset="UTF-8"') : requireLoopback;
  // The clocks matter most when the repository is failing, so they are shown without it.
  const readRegister = (): Promise<{ register?: Register; trouble?: string }> =>
    snapshots.latest().catch((error: unknown) => ({ trouble: `The register cannot be read. ${messageOf(error)}` }));

  return new Hono()
    .get('/style.css', (c) => c.body(STYLE, 200, { 'Content-Type': 'text/css' }))
    .get('/', guard, async (c) => {
      const [runs, { register, trouble }] = await Promise.all([lapses.list(), readRegister()]);
      const rows = runs.map(toStatus).sort(byUrgency);
      return c.html(layout('Register', temporal.register, [warning(trouble), overviewPage(rows, register, now())]));
    })
    .get('/lapses/:page', guard, async (c) => {
      const page = c.req.param('page');
      const [run, { register, trouble }] = await Promise.all([lapses.describe(page), readRegister()]);
      if (!run?.state) return c.html(layout(page, temporal.register, [warning('This page has no lapse.')]), 404);
      return c.html(layout(page, temporal.register, [warning(trouble), lapsePage(toStatus(run), register, now())]));
    });
}
