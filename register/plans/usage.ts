/**
 * Whether the scopes that a freeze would remove are in use. It is shown to people, and never changes what is removed.
 */

import { formatDuration } from '../../config/duration.js';
import type { UsageSettings } from '../../config/schema.js';
import type { PrincipalScopes } from '../facts.js';
import { type Register, rosterOf } from '../register.js';
import { namesOf } from '../roster/roster.js';
import { type Operation, operationKey, operationsOf, operationsUsing } from './api-impact.js';

export interface Usage {
  principal: string;
  scope: string;
  verdict: 'used' | 'unused' | 'unknown';
  /** Within the window. Null if the verdict is unknown. */
  requests: number | null;
  /** An ISO instant. Null unless the scope was used. */
  lastUsedAt: string | null;
  /** How far back the verdict looks, such as `30d`. */
  window?: string;
  /** Why the verdict is unknown, as a clause. */
  why?: string;
}

/** Never throws, answers within about three seconds, and gives nothing unless `usage` is set. */
export type ReadUsage = (register: Register, rows: PrincipalScopes[]) => Promise<Usage[]>;

/** What one series counted within the window. */
export interface Counter {
  labels: Record<string, string>;
  requests: number;
  lastUsedAt?: number;
}

export interface Traffic {
  counters: Counter[];
  coversWindow: boolean;
}

/** The counters that stand for a scope, and any reason why their silence would prove nothing. */
interface Evidence {
  counters: Counter[];
  doubt?: string;
}

const unknown = (principal: string, scope: string, why: string): Usage => ({
  principal,
  scope,
  verdict: 'unknown',
  requests: null,
  lastUsedAt: null,
  why,
});

export function unknownUsage(rows: PrincipalScopes[], why: string): Usage[] {
  return rows.flatMap(({ principal, scopes }) => scopes.map((scope) => unknown(principal, scope, why)));
}

/** Every id under which the metric may know a client. */
export function idsOf(register: Register, principal: string): string[] {
  return [principal, ...namesOf(rosterOf(register), principal)];
}

export function judgeUsage(
  register: Register,
  rows: PrincipalScopes[],
  traffic: Traffic,
  { labels, window: length }: Pick<UsageSettings, 'labels' | 'window'>,
): Usage[] {
  const window = formatDuration(length);
  return rows.flatMap(({ principal, scopes }) => {
    const ids = idsOf(register, principal);
    const own = traffic.counters.filter((counter) => ids.includes(counter.labels[labels.principal] ?? ''));
    return scopes.map((scope): Usage => {
      const { counters, doubt } = labels.scope
        ? byScope(own, scope, labels.scope)
        : byOperation(register, own, scope, labels);
      const requests = Math.ceil(counters.reduce((sum, counter) => sum + counter.requests, 0));
      if (requests > 0) {
        const last = counters.reduce((latest, { lastUsedAt = 0 }) => Math.max(latest, lastUsedAt), 0);
        return { principal, scope, verdict: 'used', requests, lastUsedAt: new Date(last).toISOString(), window };
      }
      if (!traffic.coversWindow)
        return unknown(principal, scope, `the metric does not cover all of the last ${window}`);
      if (own.length === 0) return unknown(principal, scope, 'this client does not appear in the metric');
      if (doubt) return unknown(principal, scope, doubt);
      return { principal, scope, verdict: 'unused', requests, lastUsedAt: null, window };
    });
  });
}

function byScope(own: Counter[], scope: string, label: string): Evidence {
  return {
    counters: own.filter(({ labels }) => labels[label]?.split(/[\s,;"[\]]+/).includes(scope)),
    doubt: own.some(({ labels }) => labels[label]) ? undefined : `this client's series have no label ${label}`,
  };
}

function byOperation(
  register: Register,
  own: Counter[],
  scope: string,
  { method = '', route = '' }: UsageSettings['labels'],
): Evidence {
  const documented = operationsOf(register);
  if (!Array.isArray(documented))
    return { counters: [], doubt: `scopes.openapi ${documented ? 'cannot be read' : 'is not set'}` };
  const needing = operationsUsing(documented, scope);
  if (needing.length === 0) return { counters: [], doubt: 'no documented operation asks for this scope' };

  const called = ({ labels }: Counter) => ({ method: labels[method]?.toUpperCase() ?? '', path: labels[route] ?? '' });
  const among = (operations: Operation[]) => {
    const keys = new Set(operations.map(operationKey));
    return (counter: Counter) => keys.has(operationKey(called(counter)));
  };
  const isDocumented = among(documented);
  // It could be one of this scope's operations, spelt another way.
  const isSuspect = (counter: Counter) =>
    counter.requests > 0 && !isDocumented(counter) && needing.some((it) => it.method === called(counter).method);
  const isUnclear = !own.some(isDocumented) || own.some(isSuspect);
  return {
    counters: own.filter(among(needing)),
    doubt: isUnclear ? 'this client calls routes that scopes.openapi does not list' : undefined,
  };
}
