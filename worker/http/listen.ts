import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createAdaptorServer } from '@hono/node-server';
import type { Hono } from 'hono';
import { SECOND } from '../../config/duration.js';
import { UsageError } from '../../config/errors.js';
import type { Settings } from '../../config/schema.js';
import { LOOPBACK } from '../../temporal-config/ports.js';

const USUAL_PORT = 8722;

export function hostOf(http: Settings['http'], env: NodeJS.ProcessEnv): string {
  return http.host ?? (env.LAPSE_STATUS_TOKEN ? '0.0.0.0' : LOOPBACK);
}

export async function listen(
  app: Hono,
  http: Settings['http'],
  env: NodeJS.ProcessEnv,
): Promise<{ url: string; close(): Promise<void> }> {
  const host = hostOf(http, env);
  // The adaptor would otherwise replace the Request and Response that Octokit and Slack use.
  const server = createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false });
  const bind = (port: number) => once(server.listen(port, host), 'listening');
  await bind(http.port ?? USUAL_PORT)
    .catch((error: unknown) => (http.port === undefined ? bind(0) : Promise.reject(error)))
    .catch(({ code }: NodeJS.ErrnoException) => {
      throw new UsageError(
        `Cannot listen on ${host}:${http.port ?? USUAL_PORT} (${code}). Change http.port or http.host.`,
      );
    });

  const shownHost = ['0.0.0.0', '::'].includes(host) ? LOOPBACK : host.replace(/.*:.*/, '[$&]');
  return {
    url: `http://${shownHost}:${(server.address() as AddressInfo).port}`,
    async close() {
      // A notice takes under three seconds. What is open after that is a browser's idle connection.
      const impatience = setTimeout(() => 'closeAllConnections' in server && server.closeAllConnections(), 3 * SECOND);
      await once(server.close(), 'close');
      clearTimeout(impatience);
    },
  };
}
