/** Finds the lapses that the repository's ledger holds and Temporal does not, and resumes them. */

import { randomUUID } from 'node:crypto';
import { isoMinute } from '../config/dates.js';
import { MINUTE } from '../config/duration.js';
import { LapseError, messageOf } from '../config/errors.js';
import type { Config } from '../config/schema.js';
import { Ledger } from '../lifecycle/ledger.js';
import { isBehind, type Recorded, recordedLapse, recordedSlugs } from '../lifecycle/lost.js';
import type { BatchReport, PageAnswer } from '../lifecycle/reports.js';
import { isActive, isOpen, type State } from '../lifecycle/states.js';
import { unique } from '../register/collections.js';
import { toStatus } from '../wording/status-row.js';
import { summaryOf } from '../wording/status-summary.js';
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
    if (!watched || watched.blocked)
      unchecked = `The ledger cannot be read, so a lost clock would not show. ${messageOf(error)}`;
    return [];
  });
  const running = new Set(shown.filter(({ state }) => isActive(state)).map(({ page }) => page));
  const suspects = [
    ...saved.filter(({ state }) => isActive(state)),
    ...(watched?.lost ?? []).map((page) => ({ page, asOf: Infinity })),
  ];
  const lost = await inParallel(suspects, async (it) =>
    !running.has(it.page) && isBehind(it, await lapsesOf(temporal).describe(it.page)) ? it.page : [],
  );
  return { lost: unique(lost.flat()).sort(), unchecked };
}

export async function recover(
  temporal: Temporal,
  saved: Recorded[],
  { page: only, dryRun = false, by }: RecoverOptions,
): Promise<BatchReport> {
  const [lapses, watcher] = [lapsesOf(temporal), watcherOf(temporal)];
  // The watcher also knows of clocks that have not reached the repository's copy.
  const unsaved = ((await watcher.status())?.lost ?? []).filter(
    (page) => !saved.some((it) => it.page === page && isActive(it.state)),
  );
  const all: Recorded[] = [
    ...saved.filter(({ page }) => !unsaved.includes(page)),
    ...unsaved.map((page) => ({ page, state: 'watching' as const, asOf: Infinity })),
  ];
  const asked = all.filter(({ page }) => only === undefined || page === only);
  if (only !== undefined && asked.length === 0) throw new LapseError(`The ledger holds no lapse of ${only}.`);
  const lost = (
    await inParallel(asked, async (it) => {
      const run = await lapses.describe(it.page);
      return isBehind(it, run) || run?.stopped ? [it] : [];
    })
  ).flat();
  // An ended lapse is woken too, so that `lapse status` shows it again, but there is nothing to say of it.
  const reported = lost.filter(({ state }) => isOpen(state));
  if (dryRun) {
    const saying = ({ state, deadline }: Recorded) =>
      `It would go on. It was ${state}${deadline ? `, and its saved deadline is ${isoMinute(deadline)}` : ''}.`;
    return { dryRun, pages: reported.map((it) => ({ page: it.page, result: 'planned', message: saying(it) })) };
  }

  const id = randomUUID();
  await inParallel(lost, ({ page }) => lapses.send(page, { type: 'wake', id, by }));
  const keepWaiting = whileWorkerMayAnswer(temporal, MINUTE);
  const pages = await inParallel(lost, async ({ page }): Promise<PageAnswer> => {
    const { run, receipt } = await lapses.receipt(page, id, keepWaiting);
    if (run && receipt)
      return {
        page,
        result: 'accepted',
        message: `It goes on from the ledger, and is ${run.state}: ${summaryOf(toStatus(run), Date.now())}.`,
      };
    return {
      page,
      result: 'stored',
      message: `${run?.blocked?.reason ?? 'No worker has answered yet.'} The command is stored, and goes ahead once that is mended.`,
    };
  });
  // Or it would go on calling them lost until its next look.
  if (lost.length > 0) await watcher.look();
  return { dryRun, pages: pages.filter(({ page }) => reported.some((it) => it.page === page)) };
}
