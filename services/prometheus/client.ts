import { z } from 'zod';
import { LapseError } from '../../config/errors.js';
import type { UsageSettings } from '../../config/schema.js';

/** In seconds, as Prometheus counts. */
export interface Range {
  start: number;
  end: number;
  step: number;
}

const seriesSchema = z.object({
  metric: z.record(z.string(), z.string()),
  values: z.array(z.tuple([z.number(), z.coerce.number()])),
});
const answerSchema = z.object({
  data: z.object({ result: z.array(seriesSchema) }),
  warnings: z.array(z.string()).default([]),
});

export type Series = z.output<typeof seriesSchema>;
export type Query = (promql: string, range: Range) => Promise<Series[]>;

function authorization(user: string | undefined, token = ''): string {
  return user ? `Basic ${Buffer.from(`${user}:${token}`).toString('base64')}` : `Bearer ${token}`;
}

/** A LapseError from here is safe to publish: it repeats nothing that was sent or received. */
export function rangeQueries({ url, tenant }: UsageSettings, env: NodeJS.ProcessEnv, signal: AbortSignal): Query {
  const [user, token] = [env.LAPSE_USAGE_USER?.trim(), env.LAPSE_USAGE_TOKEN?.trim()];
  const signIn = `check ${user ? 'LAPSE_USAGE_USER, ' : ''}LAPSE_USAGE_TOKEN and usage.tenant`;
  const remedies: Record<number, string> = {
    400: 'check usage.metric',
    401: signIn,
    403: signIn,
    404: 'check usage.url',
  };
  const headers = {
    ...((user || token) && { authorization: authorization(user, token) }),
    ...(tenant && { 'x-scope-orgid': tenant }),
  };
  return async (query, { start, end, step }) => {
    const body = new URLSearchParams({ query, start: `${start}`, end: `${end}`, step: `${step}` });
    const response = await fetch(`${url.replace(/\/+$/, '')}/api/v1/query_range`, {
      method: 'POST',
      headers,
      body,
      signal,
    });
    if (!response.ok) {
      await response.body?.cancel();
      const remedy = remedies[response.status];
      throw new LapseError(`the metrics server answered ${response.status}${remedy ? ` (${remedy})` : ''}`);
    }
    const { data, warnings } = answerSchema.parse(await response.json());
    // Some versions of Prometheus list harmless hints about a metric's name among the warnings.
    if (warnings.some((warning) => !warning.startsWith('PromQL info')))
      throw new LapseError('the metrics server warned that its answer may be incomplete');
    return data.result;
  };
}
