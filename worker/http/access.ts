import { createHash, timingSafeEqual } from 'node:crypto';
import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context, MiddlewareHandler } from 'hono';

/** Compares in constant time. Hashing first keeps the time from revealing even the secret's length. */
function isSecret(given: string, secret: string): boolean {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

/** Takes the secret bare as Okta sends it, as a bearer token, or as the password that a browser asks for. */
export function presents(c: Context, secret: string): boolean {
  const header = c.req.header('authorization') ?? '';
  const [, scheme = '', value = ''] = /^(bearer|basic) +(.*)$/i.exec(header) ?? [];
  const credential = /basic/i.test(scheme)
    ? Buffer.from(value, 'base64')
        .toString('latin1')
        .replace(/^[^:]*:/, '')
    : value;
  // Node reads a header as Latin-1. That is how `fetch` sends an accent, while curl and browsers' passwords use UTF-8.
  const readings = [header, credential].flatMap((given) => [given, Buffer.from(given, 'latin1').toString()]);
  return readings.map((given) => isSecret(given, secret)).includes(true);
}

export function requireSecret(secret: string): MiddlewareHandler {
  return async (c, next) =>
    presents(c, secret)
      ? next()
      : c.json({ error: 'The secret is missing or wrong.' }, 401, { 'WWW-Authenticate': 'Bearer' });
}

const LOCAL = /^(?:localhost|(?:::ffff:)?127(?:\.\d+){3}|\[?::1\]?)$/;

/**
 * Whether the request comes from a browser on this machine. The address alone is not enough: a tunnel for the hooks, or
 * a web page that uses DNS rebinding, also connects from loopback. Their Host header gives them away.
 */
export function isLocalBrowser(c: Context): boolean {
  const isLocal = [getConnInfo(c).remote.address ?? '', new URL(c.req.url).hostname].every((it) => LOCAL.test(it));
  const isProxied = c.req.header('x-forwarded-for') ?? c.req.header('forwarded');
  return isLocal && !isProxied;
}
