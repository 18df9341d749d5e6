import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';

const limit = bodyLimit({
  maxSize: 1024 * 1024,
  onError() {
    throw new HTTPException(413, { message: 'The body is over the limit of 1 MB.' });
  },
});

export const limitBody: MiddlewareHandler = (c, next) => {
  // Hono measures a body of unknown length by copying the request, and Node copies only its own, not the adaptor's.
  const { url, method, headers, body } = c.req.raw;
  if (body) c.req.raw = new Request(url, { method, headers, body, duplex: 'half' });
  return limit(c, next);
};
