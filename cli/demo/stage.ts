/** Sets up a scratch repository, a Temporal server and a worker for the story, and takes them all down again. */

import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createActivities } from '../../activities/index.js';
import { connect, embeddedAt } from '../../client/connection.js';
import { lapseClient } from '../../client/lapse-client.js';
import { SECOND } from '../../config/duration.js';
import { loadConfig } from '../../config/load.js';
import { packageFile } from '../../config/package.js';
import { gitIn } from '../../services/git/run.js';
import { temporalBinary } from '../../temporal-config/binary.js';
import { startServer } from '../../temporal-config/embedded.js';
import { createLog, installRuntime } from '../../worker/log.js';
import { openServices } from '../../worker/services.js';
import { startWorker } from '../../worker/worker.js';
import { interruption } from '../interruption.js';
import { narratedChat, tellStory } from './story.js';
import { timeLapse } from './time-lapse.js';

// The user's own hooks, signing key and line-end settings have no business in a scratch repository.
const PLAIN_GIT = [
  'user.name=demo',
  'user.email=demo@example.com',
  'commit.gpgsign=false',
  'core.hooksPath=.none',
  'core.autocrlf=false',
];

export async function runDemo(): Promise<void> {
  const binary = await temporalBinary(console.error);
  const interrupted = interruption();
  const cleanups: (() => unknown)[] = [];
  try {
    const folder = mkdtempSync(join(tmpdir(), 'lapse-demo-'));
    cleanups.push(() => rmSync(folder, { recursive: true, force: true }));
    cpSync(packageFile('examples/register'), folder, { recursive: true });
    const git = async (...args: string[]) =>
      String(await gitIn(folder).run([...PLAIN_GIT.flatMap((it) => ['-c', it]), ...args]));
    await git('init', '--initial-branch=main');
    await git('add', '--force', '.');
    await git('commit', '--message=Add the sample register');

    console.error('Starting a Temporal server and a worker…');
    installRuntime(createLog('error'));
    const server = await startServer({ binary });
    cleanups.push(server.stop);
    const time = timeLapse();
    const config = await loadConfig(join(folder, 'lapse.yaml'));
    const temporal = await connect(config, embeddedAt(server.address));
    const client = lapseClient(temporal, config);
    cleanups.push(client.close);

    const services = { ...(await openServices(config, temporal, {})), chat: narratedChat(time), now: time.now };
    const activities = createActivities(services);
    const worker = await startWorker(temporal, {
      ...activities,
      admit: (input) => activities.admit(time.stretch(input)),
      act: (input) => activities.act(time.stretch(input)),
      tell: (input) => activities.tell(time.stretch(input)),
      look: async (input) => ({ ...(await activities.look(time.stretch(input))), poll: SECOND }),
      async decide(input) {
        const { alarm, ...decision } = await activities.decide({
          ...time.stretch(input),
          scratch: { ...input.scratch, unattendedUntil: undefined },
        });
        return { ...decision, alarm: alarm && { ...alarm, in: time.shorten(alarm.in) } };
      },
    });
    cleanups.push(worker.stop);

    const stopped = interrupted.then(() => {
      process.exitCode = 130;
    });
    await Promise.race([tellStory({ client, git, time }), stopped, worker.finished]);
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}
