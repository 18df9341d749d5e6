/** Reads all that a request shows. It writes nothing, and no slow service holds it up for long. */

import { worldOf } from '../../activities/world.js';
import { type LastReview, lastReview } from '../../client/reviews.js';
import { isoMinute } from '../../config/dates.js';
import { MINUTE, SECOND } from '../../config/duration.js';
import { sentenceOf } from '../../config/errors.js';
import type { Ledger } from '../../lifecycle/ledger.js';
import type { LapseRun, WatcherStatus } from '../../lifecycle/status.js';
import type { World } from '../../lifecycle/world.js';
import type { Proposals, PullRequest } from '../../services/repository.js';
import type { Snapshot } from '../../services/snapshots.js';
import type { Services } from '../services.js';
import { within } from './within.js';

export interface Sources {
  world: World;
  snapshot?: Snapshot;
  /** Why there is no snapshot. */
  trouble?: string;
  /** A warning to show, if Temporal was too slow and its answer to an earlier request is used instead. */
  stale?: string;
  /** Only a workflow knows that it is stopped or blocked. */
  runs: LapseRun[];
  watched?: WatcherStatus;
  review?: LastReview;
  /** The open proposals of `lapse restore`, which no workflow knows of. */
  restores: PullRequest[];
}

export class TemporalFailed extends Error {}

const soon = <Result>(work: Promise<Result>) => within(Date.now() + 3 * SECOND, work);

/** The clocks matter most when the repository is failing, so they are shown without it. */
export function readSnapshot({ snapshots }: Services): Promise<Pick<Sources, 'snapshot' | 'trouble'>> {
  return soon(snapshots.latest()).then(
    (snapshot) => ({ snapshot }),
    (error: unknown) => ({ trouble: sentenceOf(error) }),
  );
}

/** The reader lists every lapse or, given a slug, asks Temporal about that page alone. */
export function sourcesReader(services: Services): (slug?: string) => Promise<Sources> {
  const { temporal, lapses, ledger, watcher, proposals, now } = services;

  // When Temporal is busy, every answer may come too late. So keep the last one, and show that on a reload.
  let last: { held: Ledger; runs: LapseRun[]; at: number } | undefined;
  async function readLapses(slug?: string): Promise<{ held: Ledger; runs: LapseRun[]; stale?: string }> {
    const asked = slug === undefined ? lapses.list() : lapses.describe(slug).then((run) => (run ? [run] : []));
    const read = Promise.all([ledger.held(), asked]).then(([held, runs]) => {
      if (slug === undefined) last = { held, runs, at: now() };
      return { held, runs };
    });
    return soon(read).catch((error: unknown) => {
      if (!last || now() - last.at > 2 * MINUTE) throw error;
      return { ...last, stale: `Temporal is slow to answer, so the lapses are shown as at ${isoMinute(last.at)}.` };
    });
  }

  return async (slug) => {
    const fromTemporal = Promise.all([readLapses(slug), soon(watcher.status()), soon(lastReview(temporal))]);
    const [[{ held, ...lapsing }, watched, review], base, restores] = await Promise.all([
      fromTemporal.catch((error: unknown) => Promise.reject(new TemporalFailed(sentenceOf(error)))),
      readSnapshot(services),
      soon(openRestores(proposals)).catch(() => []),
    ]);
    return { world: worldOf(services, held, base.snapshot, now()), ...base, ...lapsing, watched, review, restores };
  };
}

async function openRestores(proposals: Proposals): Promise<PullRequest[]> {
  const branches = (await proposals.listOpen()).filter((branch) => branch.includes('-restore-'));
  return (await Promise.all(branches.map((branch) => proposals.find(branch)))).flatMap((found) => found ?? []);
}
