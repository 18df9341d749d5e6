import { judgeChange } from '../../../register/gate/gate.js';
import type { registerOf } from '../in-memory.js';

export const TODAY = '2027-04-05';

export type State = ReturnType<typeof registerOf>;

export const findingsOf = (before: State, after: State) => judgeChange(before, after, TODAY).findings;

/** Such as `error page-not-updated dispatch`, sorted, and without the notes on access. */
export function verdict(before: State, after: State): string[] {
  return findingsOf(before, after)
    .filter(({ code }) => code !== 'access-changed')
    .map(({ severity, code, page }) => [severity, code, page].filter(Boolean).join(' '))
    .sort();
}

export const accessNotes = (before: State, after: State) =>
  findingsOf(before, after).flatMap(({ code, message }) => (code === 'access-changed' ? message : []));

/** The page with its next version, and an entry for it. */
export function bumped(text = '', words = 'changed.'): string {
  const version = Number(/Version:\*\* (\d+)/.exec(text)?.[1]) + 1;
  return `${text.replace(/(?<=Version:\*\* )\d+/, String(version))}* 2027-04-05 v${version}: ${words}\n`;
}
