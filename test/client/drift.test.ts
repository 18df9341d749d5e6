import { expect, test } from 'vitest';
import { toStatus, withDrift } from '../../wording/status-row.js';
import { summaryOf } from '../../wording/status-summary.js';
import { watcherWarnings } from '../../wording/watcher-warnings.js';

const drift = [
  { page: 'dispatch', text: 'The freeze was reverted.' },
  { page: 'billing', text: 'Its writes are back.' },
];
const watched = { drift, driftCount: 2, lost: ['depot'], lostCount: 1 };
const view = { leavers: [], surviving: [], frozenScopes: [], deployed: [], lateIn: [], drift: [] };
const row = toStatus({
  page: 'dispatch',
  state: 'frozen',
  workflowId: 'w',
  isRunning: false,
  timeline: [],
  view,
} as never);

test('a frozen row with drift does not say that its scopes are out', () => {
  expect(summaryOf(withDrift(row, undefined), 0)).toContain('out of the roster');
  expect(summaryOf(withDrift(row, watched), 0)).toBe('DRIFT: The freeze was reverted');
});

test('what no row shows is a warning', () => {
  expect(watcherWarnings(watched, [row])).toEqual([
    expect.stringMatching(/depot.*lapse recover/),
    'Drift on billing: Its writes are back.',
  ]);
  expect(watcherWarnings(undefined, [])).toEqual([expect.stringContaining('not running')]);
});
