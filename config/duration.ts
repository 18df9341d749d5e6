export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 };

export const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/;

/** Milliseconds for text such as `30d`, or undefined. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] = DURATION.exec(text.trim()) ?? [];
  const size = UNITS[unit];
  return size === undefined ? undefined : Math.round(Number(amount) * size);
}

/** As `lapse.yaml` would spell it, in the largest unit that leaves no fraction: `2d`, but `36h`. */
export function formatDuration(ms: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => ms % size === 0) ?? ['ms', 1];
  return `${ms / size}${unit}`;
}

/** Shorter than an activity's heartbeat timeout, so a request is over before another attempt can begin. */
export const REQUEST_TIMEOUT = 10 * SECOND;
