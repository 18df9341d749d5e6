import { createEmulator } from 'emulate';

// `emulate` refuses a token's 5,000th call, so each login takes turns with many.
const TOKENS_PER_LOGIN = 100;

/** Runs `emulate` on a free loopback port, to be called as any of `logins`. */
export async function startEmulator(service: 'github' | 'slack', seed: object, logins: string[]) {
  const tokens = Object.fromEntries(
    logins.flatMap((login) => Array.from({ length: TOKENS_PER_LOGIN }, (_, turn) => [`${login}-${turn}`, { login }])),
  );
  const emulator = await createEmulator({ service, hostname: '127.0.0.1', port: 0, seed: { tokens, [service]: seed } });
  const origin = `http://127.0.0.1:${new URL(emulator.url).port}`;
  let calls = 0;

  return {
    /** What its own links begin with. */
    origins: [emulator.url, origin],
    close: () => emulator.close(),

    /** A login that is not among `logins` is sent as the token itself. */
    send(login: string, method: string, path: string, body?: unknown): Promise<Response> {
      const token = logins.includes(login) ? `${login}-${calls++ % TOKENS_PER_LOGIN}` : login;
      return fetch(origin + path, {
        method,
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
        body: body === undefined ? undefined : JSON.stringify(body),
      });
    },
  };
}

export type Emulator = Awaited<ReturnType<typeof startEmulator>>;
