import type { Octokit } from '@octokit/rest';
import { z } from 'zod';
import { LapseError, TransientError } from '../../config/errors.js';
import { rateLimited, reasonIn } from './client.js';

const replySchema = z
  .object({
    data: z.unknown().optional(),
    errors: z.array(z.object({ type: z.string().optional(), message: z.string().default('') })).default([]),
  })
  .catch({ errors: [{ message: 'The answer is not GraphQL.' }] });

export type GraphqlReply = z.output<typeof replySchema>;

/**
 * GraphQL reports errors with the status 200. Temporary ones are thrown here, and the rest are returned to the caller.
 */
export async function graphql(octokit: Octokit, query: string, variables: object): Promise<GraphqlReply> {
  const url = `${octokit.request.endpoint.DEFAULTS.baseUrl.replace(/\/v3$/, '')}/graphql`;
  const { data, headers } = await octokit.request({ method: 'POST', url, query, variables });
  const reply = replySchema.parse(data);
  const says = (words: RegExp) => reply.errors.some(({ type, message }) => words.test(`${type} ${message}`));
  if (says(/rate.limit/i)) throw rateLimited(headers);
  if (says(/something went wrong/i)) throw new TransientError("GitHub's GraphQL API had a fault of its own.");
  if (says(/RESOURCE_LIMITS_EXCEEDED|request in time/))
    throw new TransientError('GitHub stopped a query that took too long.');
  return reply;
}

/** Reads `fields` of a commit, such as its history. */
export async function queryCommit<Answer>(
  octokit: Octokit,
  commit: { owner: string; repo: string; oid: string },
  fields: string,
  schema: z.ZodType<Answer>,
): Promise<Answer> {
  const query = `query($owner: String!, $repo: String!, $oid: GitObjectID!) { repository(owner: $owner, name: $repo) { object(oid: $oid) { ... on Commit { ${fields} } } } }`;
  const reply = await graphql(octokit, query, commit);
  const parsed = z.object({ data: z.object({ repository: z.object({ object: schema }) }) }).safeParse(reply);
  if (!parsed.success)
    throw new LapseError(`GitHub's GraphQL API did not return the history. ${reasonIn(reply)}`.trim());
  return parsed.data.data.repository.object;
}

/**
 * Reads `items` in batches of `size`. GitHub stops a query after ten seconds, and that looks like any other temporary
 * fault. So after such a fault, go on with batches a quarter of the size. Give up only when a single item fails.
 */
export async function inBatches<Item>(
  items: Item[],
  size: number,
  read: (batch: Item[]) => Promise<void>,
): Promise<void> {
  for (let from = 0; from < items.length; from += size) {
    const batch = items.slice(from, from + size);
    try {
      await read(batch);
    } catch (error) {
      if (!(error instanceof TransientError) || error.retryAfter || batch.length === 1) throw error;
      return inBatches(items.slice(from), Math.ceil(batch.length / 4), read);
    }
  }
}
