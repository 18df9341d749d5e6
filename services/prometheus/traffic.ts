import { SECOND } from '../../config/duration.js';
import type { UsageSettings } from '../../config/schema.js';
import { unique } from '../../register/collections.js';
import type { Counter, Traffic } from '../../register/plans/usage.js';
import type { Query, Range, Series } from './client.js';

/** The window is read in this many steps. For 30 days, that is one an hour. */
const STEPS = 720;
/** If more steps than this in a row have no sample, the metric does not cover the window. */
const GAP_STEPS = 6;

/** Counts from each step's last value, since `increase` extrapolates and misses a counter's first requests. */
export async function readTraffic(query: Query, settings: UsageSettings, ids: string[], now: number): Promise<Traffic> {
  const step = Math.max(60, Math.ceil(settings.window / SECOND / STEPS));
  const end = Math.floor(now / SECOND);
  const window = { start: end - Math.ceil(settings.window / SECOND / step) * step, end, step };
  const range = { ...window, start: window.start - GAP_STEPS * step };
  const own = selector(settings, ids);
  const [levels, restarts] = await Promise.all([
    query(`last_over_time(${own}[${step}s])`, range),
    query(`increase(${own}[${step}s]) and resets(${own}[${2 * step}s]) > 0`, range),
  ]);

  let times = timesIn(levels);
  // The whole metric is costly to read, so it is asked for only where these clients leave a gap.
  if (!covers(times, window))
    times = timesIn(await query(`count(last_over_time(${settings.metric}[${step}s]))`, range));

  const restartsOf = new Map(restarts.map((series) => [keyOf(series), new Map(series.values)]));
  return {
    counters: levels.map((series) => count(series, restartsOf.get(keyOf(series)), times[0] ?? end, window)),
    coversWindow: covers(times, window),
  };
}

function selector({ metric, labels }: UsageSettings, ids: string[]): string {
  const pattern = unique(ids).map((id) => id.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const matcher = `${labels.principal}=~${JSON.stringify(pattern.join('|'))}`;
  return metric.includes('{') ? metric.replace('{', () => `{${matcher},`) : `${metric}{${matcher}}`;
}

function keyOf({ metric: { __name__, ...labels } }: Series): string {
  return JSON.stringify(Object.entries(labels).sort());
}

function timesIn(series: Series[]): number[] {
  return unique(series.flatMap(({ values }) => values.map(([time]) => time))).sort((a, b) => a - b);
}

function covers(times: number[], { start, end, step }: Range): boolean {
  const hasGap = times.some((time, index) => (times[index + 1] ?? end) - time > GAP_STEPS * step);
  return (times[0] ?? end) < start && !hasGap;
}

/**
 * Adds up a counter's growth. A counter that was reset may pass its old value within one step, which hides the reset.
 * `restarts` holds Prometheus's own figure for the steps near each reset.
 */
function count(
  { metric, values }: Series,
  restarts: Map<number, number> | undefined,
  historyStart: number,
  { start, step }: Range,
): Counter {
  const counter: Counter = { labels: metric, requests: 0 };
  for (const [index, [time, value]] of values.entries()) {
    // A counter that appears partway began at zero. One that is there from the start may hold older requests.
    const before = values[index - 1]?.[1] ?? (time > historyStart + step ? 0 : value);
    const growth = Math.max(value < before ? value : value - before, restarts?.get(time) ?? 0);
    if (time <= start || growth === 0) continue;
    counter.requests += growth;
    counter.lastUsedAt = time * SECOND;
  }
  return counter;
}
