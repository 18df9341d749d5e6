import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/rest';
import { z } from 'zod';
import { MINUTE, REQUEST_TIMEOUT, SECOND } from '../../config/duration.js';
import { LapseError, TransientError, UsageError } from '../../config/errors.js';

const RATE_LIMITED = "GitHub's rate limit is used up.";

export class GitHubRefusal extends LapseError {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** For `.catch`: takes the given refusals as "there is none". */
export function unless(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof GitHubRefusal && statuses.includes(error.status)) return undefined;
    throw error;
  };
}

/**
 * A client with a timeout and no retries. It throws a `TransientError` if trying later may help, and else a
 * `LapseError`.
 */
export function createOctokit(apiUrl: string | undefined, env: NodeJS.ProcessEnv): Octokit {
  const timed: typeof fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT) });
  const quiet = () => {};
  const octokit = new Octokit({
    ...credentials(env),
    baseUrl: apiUrl?.replace(/\/+$/, ''),
    userAgent: 'ownership-lapse',
    request: { fetch: timed },
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  });
  // A rate limit applies to the token, so once one request has hit it, hold back all the others too.
  let limitedUntil = 0;
  octokit.hook.before('request', () => {
    if (Date.now() < limitedUntil) throw new TransientError(RATE_LIMITED, limitedUntil - Date.now());
  });
  // Octokit returns a cut-off or invalid body as text, and its paging would take empty text for an empty list.
  octokit.hook.after('request', ({ status, data }, { method, url }) => {
    const isJson = typeof data === 'object' && data !== null && !(data instanceof ArrayBuffer);
    if (status < 300 && status !== 204 && !isJson)
      throw new TransientError(`GitHub's answer to ${method} ${url} was cut off, or is not JSON.`);
  });
  octokit.hook.error('request', (error, { method, url }) => {
    const known = classify(error, `${method} ${url}`);
    if (known instanceof TransientError && known.retryAfter) limitedUntil = Date.now() + known.retryAfter;
    throw known;
  });
  return octokit;
}

function credentials(
  env: NodeJS.ProcessEnv,
): Pick<NonNullable<ConstructorParameters<typeof Octokit>[0]>, 'auth' | 'authStrategy'> {
  const { GITHUB_TOKEN: token, GITHUB_APP_ID: appId, GITHUB_APP_PRIVATE_KEY: privateKey } = env;
  const installationId = Number(env.GITHUB_APP_INSTALLATION_ID);
  if (appId && privateKey && installationId)
    return { authStrategy: createAppAuth, auth: { appId, privateKey, installationId } };
  if (token?.trim() && !appId) return { auth: token.trim() };
  throw new UsageError(
    'GitHub needs GITHUB_TOKEN, or all of GITHUB_APP_ID, GITHUB_APP_INSTALLATION_ID and GITHUB_APP_PRIVATE_KEY.',
  );
}

const answered = z.object({
  status: z.number(),
  message: z.string(),
  response: z.object({ headers: z.record(z.string(), z.coerce.string()), data: z.unknown().optional() }),
});

const explained = z.object({
  message: z.string().optional(),
  errors: z
    .array(
      z.union([
        z.string(),
        z.object({ message: z.string().optional(), field: z.string().optional(), code: z.string().optional() }),
      ]),
    )
    .catch([]),
});

/** GitHub's tokens, and the JWT with which an App signs in. */
const TOKEN = /\b(?:gh[opsru]_|github_pat_|eyJ)[\w-]+(?:\.[\w-]+)*/g;

/** GitHub's own words in a refusal's body, as one short sentence and without any token. Empty if it gave none. */
export function reasonIn(body: unknown): string {
  const { message, errors = [] } = explained.safeParse(body).data ?? {};
  const details = errors.map((it) => (typeof it === 'string' ? it : (it.message ?? [it.field, it.code].join(' '))));
  const said = [message, ...details].filter(Boolean).join(': ');
  const words = said.replace(TOKEN, '[token]').replace(/\s+/g, ' ').trim().slice(0, 300);
  return words && `It said: "${words}".`;
}

export function rateLimited(headers: Record<string, string | number | undefined>): TransientError {
  const isSpent = String(headers['x-ratelimit-remaining']) === '0';
  const untilReset = isSpent && Number(headers['x-ratelimit-reset']) * SECOND - Date.now();
  const wait = Number(headers['retry-after']) * SECOND || untilReset || MINUTE;
  return new TransientError(RATE_LIMITED, Math.ceil(Math.max(wait, SECOND)));
}

function classify(error: Error, route: string): Error {
  // An App fetches a token first. If that failed, its error has been through here already.
  if (error instanceof LapseError || error instanceof TransientError) return error;
  const parsed = answered.safeParse(error);
  if (!parsed.success) {
    if (error.name === 'HttpError' || error.name === 'AbortError')
      return new TransientError(`GitHub did not answer ${route}.`);
    return new LapseError(
      'The GitHub App could not sign in. Check that GITHUB_APP_PRIVATE_KEY holds its whole PEM key.',
    );
  }
  const { status, message, response } = parsed.data;
  const { 'retry-after': retryAfter, 'x-ratelimit-remaining': remaining } = response.headers;
  // A secondary limit may come with no header at all, and only its words tell it from a missing permission.
  if (status === 429 || (status === 403 && (retryAfter || remaining === '0' || /rate limit/i.test(message))))
    return rateLimited(response.headers);
  if (status >= 500 || status === 408) return new TransientError(`GitHub answered ${status} to ${route}.`);
  const forMembers =
    /\/(?:orgs|users)\//.test(route) && 'Check review.githubOrg, and that the token can read its members.';
  const remedies: Record<number, string> = {
    401: 'The token is wrong, expired or revoked: renew GITHUB_TOKEN or the App key.',
    403: forMembers || 'The token needs write access to contents and pull requests.',
    404: forMembers || 'Check repository.github, and that the token can see the repository.',
  };
  const sentences = [`GitHub answered ${status} to ${route}.`, reasonIn(response.data), remedies[status]];
  return new GitHubRefusal(sentences.filter(Boolean).join(' '), status);
}
