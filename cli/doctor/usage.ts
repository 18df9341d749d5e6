import type { UsageSettings } from '../../config/schema.js';
import { principalsOf, type Register, scopesOfClass } from '../../register/register.js';
import { usageReader } from '../../services/prometheus/usage.js';
import { count } from '../terminal.js';

/** A failing metrics server is only a warning, since no clock or proposal depends on usage. */
export async function examineUsage(
  settings: UsageSettings,
  register: Register,
  env: NodeJS.ProcessEnv,
): Promise<string | { warn: string }> {
  // A sample is enough to prove the settings, and keeps the query as small as a page's.
  const rows = [...register.pages.values()]
    .flatMap((page) => principalsOf(register, page))
    .map((principal) => ({ principal, scopes: scopesOfClass(register, principal, 'write') }))
    .filter(({ scopes }) => scopes.length > 0)
    .slice(0, 5);
  const usage = await usageReader(settings, env)(register, rows);
  const [first] = usage;
  if (!first) return { warn: 'Not tried, since no page has a client with a write scope.' };
  const known = usage.filter(({ verdict }) => verdict !== 'unknown');
  if (known.length === 0) return { warn: `The use of ${first.scope} by ${first.principal} is unknown: ${first.why}.` };
  return `The metric has a verdict on ${known.length} of ${count(usage.length, 'sampled scope')}`;
}
