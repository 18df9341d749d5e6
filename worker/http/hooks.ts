/** The offboarding endpoints. Each exists only when its secret is set, and answers 2xx only once Temporal has the notice. */

import { createHash } from 'node:crypto';
import { verify } from '@octokit/webhooks-methods';
import { Hono } from 'hono';
import { toDeployment } from '../../client/deployment.js';
import { startJob, submit } from '../../client/jobs.js';
import { toNotice } from '../../client/notice.js';
import { isoDay } from '../../config/dates.js';
import { UsageError } from '../../config/errors.js';
import type { Notice } from '../../lifecycle/reports.js';
import { removalFromOtherOrg } from '../../wording/watcher-messages.js';
import { squadMessageId } from '../../workflows/ids.js';
import type { Services } from '../services.js';
import { requireSecret } from './access.js';
import { concernsRegister, githubLeaver, oktaLeavers } from './feeds.js';

/** Okta waits three seconds for its answer. */
const TIMEOUT = 2500;

export function hooks({ temporal, env, config, watcher }: Services): Hono {
  const app = new Hono();
  const keyOf = (feed: string, identity: string) =>
    `${feed}-${createHash('sha256').update(identity).digest('hex').slice(0, 32)}`;
  const store = (feed: 'offboarding' | 'okta' | 'github', identity: string, notices: Notice[]) =>
    submit(
      temporal,
      { notices, feed: feed === 'offboarding' ? 'notice' : feed, by: `the ${feed} hook` },
      keyOf(feed, identity),
      TIMEOUT,
    );

  if (env.LAPSE_NOTICE_SECRET) {
    app.post('/offboarding', requireSecret(env.LAPSE_NOTICE_SECRET), async (c) => {
      const body = await c.req.text();
      const notice = toNotice(parseJson(body), 'an offboarding notice', Date.now());
      // Include the day, since the same body on a later day may be a rehire leaving again. The lapse ignores true
      // repeats.
      const identity = `${c.req.header('idempotency-key') ?? isoDay(Date.now())} ${body}`;
      return c.json({ accepted: 1, workflowId: await store('offboarding', identity, [notice]) }, 202);
    });
  }

  // A pipeline's secret should not be able to give notices, so it may have one of its own.
  const deploySecret = env.LAPSE_DEPLOY_SECRET || env.LAPSE_NOTICE_SECRET;
  if (deploySecret) {
    app.post('/deployed', requireSecret(deploySecret), async (c) => {
      await watcher.deployed(toDeployment(parseJson(await c.req.text()), config));
      return c.json({ accepted: 1 }, 202);
    });
  }

  if (env.LAPSE_OKTA_SECRET) {
    // The handshake only echoes, and Okta may send it without the secret.
    app.get('/okta', (c) => {
      const verification = c.req.header('x-okta-verification-challenge');
      if (!verification) throw new UsageError('There is no x-okta-verification-challenge header.');
      return c.json({ verification });
    });
    app.post('/okta', requireSecret(env.LAPSE_OKTA_SECRET), async (c) => {
      const events = oktaLeavers(parseJson(await c.req.text()));
      await Promise.all(events.map(({ uuid, notices }) => store('okta', uuid, notices)));
      return c.json({ accepted: events.length });
    });
  }

  const githubSecret = env.LAPSE_GITHUB_WEBHOOK_SECRET;
  if (githubSecret) {
    app.post('/github', async (c) => {
      const body = await c.req.text();
      const signature = c.req.header('x-hub-signature-256');
      if (!body || !signature || !(await verify(githubSecret, body, signature).catch(() => false))) {
        return c.json({ error: 'The signature is missing or wrong.' }, 401);
      }
      const event = c.req.header('x-github-event') ?? '';
      if (!['organization', 'push', 'pull_request'].includes(event)) return c.json({ accepted: 0 });
      // A webhook's default content type is a form.
      const json = body.startsWith('payload=') ? (new URLSearchParams(body).get('payload') ?? '') : body;
      if (event !== 'organization') {
        const concernsUs = concernsRegister(parseJson(json), config.repository);
        if (concernsUs) await watcher.look();
        return c.json({ accepted: Number(concernsUs) }, concernsUs ? 202 : 200);
      }
      const { notice, isInDoubt } = githubLeaver(parseJson(json), config);
      if (!notice) return c.json({ accepted: 0 });
      const identity = c.req.header('x-github-delivery') ?? `${isoDay(Date.now())} ${body}`;
      if (isInDoubt) {
        const workflowId = squadMessageId(temporal.taskQueue, keyOf('github', identity));
        const args = [removalFromOtherOrg(notice)];
        await startJob(temporal, 'bulletin', { workflowId, args, workflowIdReusePolicy: 'REJECT_DUPLICATE' }, TIMEOUT);
        return c.json({ accepted: 0 });
      }
      await store('github', identity, [notice]);
      return c.json({ accepted: 1 }, 202);
    });
  }
  return app;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UsageError('The body is not JSON.');
  }
}
