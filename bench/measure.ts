import { expect } from 'vitest';
import { packageFile } from '../config/package.js';
import { page, pathOf, ROSTER } from '../test/support/sample.js';

export const METERED = { NODE_OPTIONS: `--require ${JSON.stringify(packageFile('bench/usage.cjs'))}` };

export function usageOf({ stderr }: { stderr: string }) {
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(/^USAGE (.*)/m.exec(stderr)?.[1] ?? '');
  return { megabytes: maxRSS / 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
}

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Prints a figure. If it is above `most`, the run goes on and fails at the end. */
export function report(measure: string, value: number, { of, most }: { of?: number; most?: number } = {}) {
  const round = (number: number) => Number(number.toPrecision(number < 100 ? 3 : 10).replace(/(\d{3})\.\d*/, '$1'));
  const figure = of === undefined ? value : value / of;
  const shown = of === undefined ? round(value) : `${round(value)} / ${round(of)} = ${round(figure)}x`;
  process.stdout.write(
    `${measure}: ${shown}${most === undefined ? '' : ` (target ${most}: ${figure <= most ? 'met' : 'MISSED'})`}\n`,
  );
  if (most !== undefined) expect.soft(figure, measure).toBeLessThanOrEqual(most);
}

export const ownerEmail = (index: number) => `owner${index}@example.com`;

/** Replaces the sample register's pages and roster: each page has an owner and a client of its own. */
export function manyPages(count: number): Record<string, string> {
  const indexes = Array.from({ length: count }, (_, index) => index);
  const slugOf = (index: number) => ['dispatch', 'billing'][index] ?? `page-${index}`;
  const text = (index: number) =>
    page({ owner: `Owner ${index} (${ownerEmail(index)}), Routing`, principals: `\`client-${index}\`` });
  const client = (index: number) =>
    `    - id: client-${index}\n      scopes:\n        - vans:read\n        - vans:write\n`;
  return {
    [ROSTER]: `oauth:\n  clients:\n${indexes.map(client).join('')}`,
    ...Object.fromEntries(indexes.map((index) => [pathOf(slugOf(index)), text(index)])),
  };
}
