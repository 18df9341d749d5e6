/** Finds the lapses that the repository's ledger holds and Temporal does not, and resumes them. */

import { randomUUID } from 'node:crypto';
import { MINUTE } from '../config/duration.js';
import { LapseError, messageOf } from '../config/errors.js';
import type { Config } from '../config/schema.js';
import { Ledger } from '../lifecycle/ledger.js';
import { isBehind, type Recorded, recordedLapse, recordedSlugs } from '../lifecycle/lost.js';
import type { BatchReport, PageAnswer } from '../lifecycle/reports.js';
import { isActive, isOpen, type State } from '../lifecycle/states.js';
import { RECOVERY } from '../wording/recovery.js';
import type { Temporal } from './connection.js';
import { lapsesOf } from './lapses.js';
import { inParallel } from './parallel.js';
import { watcherOf } from './watcher.js';
import { whileWorkerMayAnswer } from './workers.js';

export interface RecoverOptions {
  /** By default, every page whose lapse is lost. */
  page?: string;
  dryRun?: boolean;
  by: string;
}

export async function savedLapses(config: Config, env: NodeJS.ProcessEnv = process.env): Promise<Recorded[]> {
  const { openRepository } = await import('../services/open-repository.js');
  const ledger = new Ledger((await (await openRepository(config, env)).store.read()).files.flat());
  return recordedSlugs(ledger).flatMap((slug) => recordedLapse(ledger, slug, Date.now()) ?? []);
}

/** The watcher also knows of lost clocks that have not reached the repository's copy. */
function withWatchers(saved: Recorded[], lost: string[] = []): Recorded[] {
  const savedAs = (page: string) => saved.find((it) => it.page === page && isActive(it.state));
  return [
    ...saved.filter(({ page }) => !lost.includes(page)),
    ...lost.map((page): Recorded => ({ page, state: 'watching', ...savedAs(page), asOf: Infinity })),
  ];
}

/**
 * Asks the repository, which needs no worker, and the watcher, which needs no access to the repository.
 * The `shown` pages that have an open lapse are not looked up again.
 */
export async function findLost(
  temporal: Temporal,
  config: Config,
  shown: { page: string; state: State }[],
): Promise<{ lost: string[]; unchecked?: string }> {
  const watched = await watcherOf(temporal).status();
  let unchecked: string | undefined;
  const saved = await savedLapses(config).catch((error: unknown) => {
    if (!watched || watched.blocked) unchecked = RECOVERY.unchecked(messageOf(error));
    return [];
  });
  const running = new Set(shown.filter(({ state }) => isActive(state)).map(({ page }) => page));
  const suspects = withWatchers(saved, watched?.lost).filter(
    ({ page, state }) => isActive(state) && !running.has(page),
  );
  const lost = await inParallel(suspects, async (it) =>
    isBehind(it, await lapsesOf(temporal).describe(it.page)) ? it.page : [],
  );
  return { lost: lost.flat().sort(), unchecked };
}

export async function recover(
  temporal: Temporal,
  saved: Recorded[],
  { page: only, dryRun = false, by }: RecoverOptions,
): Promise<BatchReport> {
  const [lapses, watcher] = [lapsesOf(temporal), watcherOf(temporal)];
  const asked = withWatchers(saved, (await watcher.status())?.lost).filter(({ page }) => page === (only ?? page));
  if (only !== undefined && asked.length === 0) throw new LapseError(`The ledger holds no lapse of ${only}.`);
  const runs = await inParallel(asked, ({ page }) => lapses.describe(page));
  const lost = asked.filter((it, index) => isBehind(it, runs[index]) || runs[index]?.stopped);

  const id = randomUUID();
  if (!dryRun) await inParallel(lost, ({ page }) => lapses.send(page, { type: 'wake', id, by }));
  const keepWaiting = whileWorkerMayAnswer(temporal, MINUTE);
  const pages = await inParallel(lost, async (recorded): Promise<PageAnswer> => {
    const { page } = recorded;
    if (dryRun) return { page, result: 'planned', message: RECOVERY.planned(recorded) };
    const { run, receipt } = await lapses.receipt(page, id, keepWaiting);
    return run && receipt
      ? { page, result: 'accepted', message: RECOVERY.accepted(run, Date.now()) }
      : { page, result: 'stored', message: RECOVERY.stored(run) };
  });
  // Otherwise the watcher would go on reporting these clocks as lost until its next look.
  if (!dryRun && lost.length > 0) await watcher.look();
  // An ended lapse is woken too, so that `lapse status` shows it again, but there is nothing to say of it.
  return { dryRun, pages: pages.filter((_, index) => isOpen(lost[index]?.state)) };
}
