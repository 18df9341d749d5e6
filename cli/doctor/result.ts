import { messageOf } from '../../config/errors.js';

export interface Result {
  check: string;
  result: 'ok' | 'warn' | 'fail';
  detail: string;
}

/** `look` returns what it found or a warning, and throws to fail. */
export async function checking(check: string, look: () => Promise<string | { warn: string }>): Promise<Result> {
  try {
    const found = await look();
    return typeof found === 'string'
      ? { check, result: 'ok', detail: found }
      : { check, result: 'warn', detail: found.warn };
  } catch (error) {
    return { check, result: 'fail', detail: messageOf(error) };
  }
}

/** Runs `open`, such as connecting, and then the checks that need it. If `open` fails, that is the only result. */
export async function after<Opened>(
  check: string,
  open: () => Promise<Opened>,
  rest: (opened: Opened) => Promise<Result[]>,
): Promise<Result[]> {
  return open().then(rest, (error: unknown) => [{ check, result: 'fail', detail: messageOf(error) }]);
}
