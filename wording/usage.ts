import type { Usage } from '../register/plans/usage.js';
import type { Line } from './prose.js';

/** Plain text that follows the scope's name, such as "used: about 12 requests in 30d, last on 2027-03-02". */
export function describeUsage({ verdict, requests, lastUsedAt, window, why }: Usage): string {
  const within = window ? ` in ${window}` : '';
  if (verdict === 'unknown') return why ? `unknown: ${why}` : 'unknown';
  if (verdict === 'unused') return `unused: no request${within}`;
  const amount = requests === 1 ? '1 request' : `about ${requests?.toLocaleString('en-US')} requests`;
  return `used: ${amount}${within}, last on ${lastUsedAt?.slice(0, 10)}`;
}

/** One line for each scope, those in use first. */
export function usageLines(usage: Usage[]): Line[] {
  return (['used', 'unknown', 'unused'] as const)
    .flatMap((verdict) => usage.filter((each) => each.verdict === verdict))
    .map((each) => [{ code: each.principal }, ' ', { code: each.scope }, ` ${describeUsage(each)}.`]);
}

/** Whether anything being removed is in use. With no evidence at all, it says so. */
export function usageHeadline(usage: Usage[]): Line {
  if (usage.some(({ verdict }) => verdict === 'used')) return [{ strong: 'The freeze removes access that is in use.' }];
  if (usage.length === 0) return ['No request metric is set up, so it is not known whether these scopes are needed.'];
  return usage.some(({ verdict }) => verdict === 'unknown')
    ? [{ strong: 'It is unknown whether anything being removed is in use.' }]
    : [{ strong: `Everything being removed was unused in the last ${usage[0]?.window}.` }];
}

/** `describeUsage` in a few words, for a reader on another team. */
export function briefUsage({ verdict, requests, lastUsedAt }: Usage): string {
  if (verdict !== 'used') return verdict === 'unused' ? 'unused' : 'use unknown';
  return `used ${requests?.toLocaleString('en-US')}×, last ${lastUsedAt?.slice(0, 10)}`;
}
