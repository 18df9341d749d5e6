import { proxyActivities, sleep } from '@temporalio/workflow';

const { write } = proxyActivities({ startToCloseTimeout: '5 minutes' });

/** The floor: a lapse's timer, and an empty activity for each of its outside writes. */
export async function bare(grace) {
  await write('the opening message');
  await sleep(grace);
  for (const what of ['the commit', 'the branch', "the thread's message", 'the work request']) await write(what);
}
