import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** The preferred port if nothing listens on it, or else any that is free. */
export async function freePort(preferred = 0): Promise<number> {
  const probe = createServer().listen(preferred, LOOPBACK);
  try {
    await once(probe, 'listening');
  } catch (error) {
    if (preferred === 0) throw error;
    return freePort();
  }
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
