import { readFileSync } from 'node:fs';
import { bundleWorkflowCode, DefaultLogger, Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';
import { packageFile } from '../../config/package.js';
import '../support/log.js';
import { WORKFLOW_BUNDLE } from '../../worker/worker.js';
import * as workflows from '../../workflows/index.js';
import { recordedHistories } from './histories.js';

/** A starting worker replaces these if an earlier format began them, and test/upgrade reads their histories. */
const REPLACED = ['lapse', 'watcher', 'offboarding', 'review', 'ownerAnswer'];
const replayed = () =>
  recordedHistories().filter(({ name, type }) => !(/^0\.[12]\./.test(name) && REPLACED.includes(type)));
const histories = replayed();
const code = readFileSync(WORKFLOW_BUNDLE.codePath, 'utf8');

async function failures(code: string, histories = replayed()) {
  const failed: string[] = [];
  let index = 0;
  for await (const { error } of Worker.runReplayHistories({ workflowBundle: { code } }, histories)) {
    if (error) failed.push(`${histories[index]?.name}: ${error.name} ${error.message}`);
    index += 1;
  }
  expect(index).toBe(histories.length);
  return failed;
}

test('every recorded history replays on today’s code', async () => {
  expect(await failures(code)).toEqual([]);
});

test('a change that is not deterministic fails the replay', async () => {
  const workflowsPath = packageFile('test/workflows/one-step-more.js');
  const changed = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger('ERROR') });
  const one = histories.filter(({ type }) => type === 'lapse').slice(0, 1);
  expect(await failures(changed.code, one)).toEqual([expect.stringMatching(/lapse\.json: DeterminismViolationError/)]);
});

test('the histories reach every workflow', () => {
  expect(new Set(histories.map(({ type }) => type))).toEqual(new Set(Object.keys(workflows)));
});
