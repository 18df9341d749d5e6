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
  // To measure a body of unknown length, Hono copies the request. Node cannot copy the adaptor's own kind of Request,
  // so replace it with a standard one first.
  const { url, method, headers, body } = c.req.raw;
  if (body) c.req.raw = new Request(url, { method, headers, body, duplex: 'half' });
  return limit(c, next);
};
