/** The steps that put notices in the ledger, and take them back. */

import { inParallel } from '../client/parallel.js';
import { LapseError } from '../config/errors.js';
import { burstIn, eligiblePages } from '../lifecycle/burst.js';
import { eventsOf } from '../lifecycle/events.js';
import type { Fact } from '../lifecycle/facts.js';
import { keyOf } from '../lifecycle/identity.js';
import { recordedSlugs } from '../lifecycle/lost.js';
import { type Admission, admit, type Batch, withheldFacts } from '../lifecycle/notices.js';
import { capped, type OffboardingReport, type PageNote, type PageResult } from '../lifecycle/reports.js';
import { subjectOf } from '../lifecycle/subject.js';
import { takenBackBy } from '../lifecycle/taken-back.js';
import { Turn } from '../lifecycle/turn.js';
import type { World } from '../lifecycle/world.js';
import { unique } from '../register/collections.js';
import { stopIfSuperseded } from '../services/attempt.js';
import { describeEvent } from '../wording/events.js';
import { describeQueued, describeUndone, resultOf } from '../wording/replies.js';
import type { ReadServices } from './services.js';
import { shownView } from './status.js';
import { readWorld } from './world.js';

export interface AdmitInput {
  batch: Batch;
  now: number;
  /** The id under which the pages answer. */
  receipt: string;
  dryRun: boolean;
  /** The guard against mass lapses stopped these notices. Start nothing, but keep them for the audit. */
  isWithheld?: boolean;
}

const ORDER: PageResult['result'][] = ['possible-match', 'started', 'watching', 'resting', 'unchanged', 'exempt'];

export async function admitNotices(
  services: ReadServices,
  { batch, now, receipt, dryRun, isWithheld }: AdmitInput,
): Promise<OffboardingReport> {
  const world = await readWorld(services, now);
  if (world.register.pages.size === 0)
    throw new LapseError('The base branch holds no pages. Check register.directory and repository.branch.');
  const admission = admit(world, batch);
  // The review asks about each page by itself, and has lists of its own for those that start nothing.
  const results = admission.outcomes
    .filter((outcome) => batch.feed !== 'review' || 'view' in outcome)
    .map((outcome) => resultOf(outcome, world.now, dryRun))
    .sort((a, b) => ORDER.indexOf(a.result) - ORDER.indexOf(b.result) || a.page.localeCompare(b.page));
  if (isWithheld) await services.ledger.remember(withheldFacts(world, batch, admission));
  if (!dryRun) {
    await recordNotices(services, admission);
    // Only signals. An activity that waited for the answers would hold a slot that the pages need to give them.
    await inParallel(admission.concerned, (page) =>
      services.lapses.send(page, { type: 'wake', id: receipt, by: 'lapse' }),
    );
    if (burstIn(world)) await services.watcher.look().catch(() => {});
  }
  const started = results.filter(({ result }) => result === 'started').length;
  return { dryRun, started, eligible: eligiblePages(world.register).length, pages: capped(results) };
}

export async function recordNotices({ ledger }: ReadServices, { known, strangers }: Admission): Promise<void> {
  stopIfSuperseded();
  await Promise.all([ledger.record(known), ledger.remember(strangers)]);
}

/** The pages that have not answered yet. */
export async function unanswered(
  { lapses }: ReadServices,
  { pages, receipt }: { pages: string[]; receipt: string },
): Promise<(PageNote & { isBlocked: boolean })[]> {
  const notes = await inParallel(pages, async (page) => {
    const run = await lapses.describe(page);
    if (run?.receipts?.some(({ id }) => id === receipt)) return [];
    const blocked = run?.held?.includes(receipt) ? run.blocked : undefined;
    return [{ page, isBlocked: Boolean(blocked), message: describeQueued(blocked?.reason) }];
  });
  return notes.flat();
}

/** Records an undo, and returns the pages that it changes. */
export async function undo(
  services: ReadServices,
  { fact, now, dryRun }: { fact: Fact<'undo'>; now: number; dryRun: boolean },
): Promise<PageNote[]> {
  // Record it before reading. A notice that arrives meanwhile is then either seen here, or meets the undo on its page.
  if (!dryRun) await services.ledger.record([fact]);
  const read = await readWorld(services, now);
  const world = { ...read, ledger: read.ledger.with([fact]) };
  const pages = recordedSlugs(world.ledger).flatMap((page) => {
    const turn = new Turn({ ...world, ...subjectOf(world, page) });
    const event = eventsOf(turn.evidence.ledger, turn.page.facts).find(
      (it) => it.fact.type === 'cancel' && it.fact.follows === fact.id,
    );
    return event && !turn.evidence.renamedTo
      ? [{ page, message: describeUndone(describeEvent(event, turn.evidence.ledger).text, shownView(turn), dryRun) }]
      : [];
  });
  if (!dryRun) {
    const woken = unique([...pages.map(({ page }) => page), ...namedByUndone(world, fact)]);
    await inParallel(woken, (page) => services.lapses.send(page, { type: 'wake', id: fact.id, by: 'lapse' }));
    await services.watcher.look().catch(() => {});
  }
  return pages
    .sort((a, b) => a.page.localeCompare(b.page))
    .map(({ page, message }) => ({ page, message: message.slice(0, pages.length > 500 ? 100 : 1000) }));
}

/** The pages that an undone notice names. One may be acting on it right now, and have nothing in the ledger to show for it. */
function namedByUndone(world: World, { id }: Fact<'undo'>): string[] {
  const { ledger, register } = world;
  const undone = ledger.ofType('notice').filter((notice) => takenBackBy(ledger, notice).some((it) => it.id === id));
  const keys = new Set(undone.flatMap(({ namedOn }) => namedOn));
  return [...(register?.pages.keys() ?? [])].filter((slug) => keys.has(keyOf(world, slug)));
}
