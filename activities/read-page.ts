/** Gathers the evidence for a page's turn. */

import { isBranchOf } from '../lifecycle/branches.js';
import type { Command } from '../lifecycle/command-schema.js';
import type { Vetted } from '../lifecycle/commands.js';
import { newest } from '../lifecycle/facts.js';
import type { Failing, StepFailure } from '../lifecycle/failure.js';
import type { Evidence } from '../lifecycle/rules/rule.js';
import { situationOf } from '../lifecycle/situation.js';
import { type Subject, subjectOf } from '../lifecycle/subject.js';
import type { World } from '../lifecycle/world.js';
import type { Snapshot } from '../services/snapshots.js';
import type { Scratch } from '../workflows/messages.js';
import { takeInEarlierNotices } from './earlier-notices.js';
import type { ReadServices } from './services.js';
import { stepFailureOf } from './supervise.js';
import { vetClaims } from './vet-claim.js';
import { readWorld, subjectIn, worldOf } from './world.js';

export interface DecideInput {
  page: string;
  now: number;
  commands: (Command & { id: string })[];
  scratch: Scratch;
  /** How many turns in a row have been blocked. */
  failures: number;
  /** Why the step that the last turn asked for has failed. */
  stepFailure?: StepFailure;
  failing: Failing[];
}

export interface PageRead {
  evidence: Evidence & Subject;
  snapshot?: Snapshot;
  /** The commands that can be judged now. The others stay in the inbox. */
  commands: Vetted[];
  strays: string[];
  failure?: StepFailure;
}

export async function readPage(services: ReadServices, input: DecideInput): Promise<PageRead> {
  const { page: slug, scratch } = input;
  const { proposals, config } = services;
  const stops = input.commands.some(({ type }) => type === 'claim' || type === 'cancel');
  const vetted = await vetClaims(services.directories, input.commands);
  try {
    let world = await readWorld(services, input.now);
    const { proposal } = situationOf(world.ledger, subjectOf(world, slug).key, world.now);
    const review = proposal && (await proposals.find(proposal.branch, proposal.opened?.number));
    // If the proposal has ended, read the base branch again. The first read may be from just before the merge.
    if (review && review.status !== 'open') world = await readWorld(services, input.now);
    const subject = await subjectIn(services, world, world.snapshot, slug);
    const commands = stops ? await takeInEarlierNotices(services, world, subject, vetted) : vetted;
    const strays = stops
      ? (await proposals.listOpen()).filter((branch) => isBranchOf(slug, branch, config.proposals.branchPrefix))
      : [];
    const unattendedUntil = (await wasAttended(services, world, subject)) ? undefined : scratch.unattendedUntil;
    const shown = review && { ...review, isConfirmed: scratch.merged === review.branch };
    return {
      evidence: { ...world, ...subject, review: shown, closed: scratch.closed, unattendedUntil },
      snapshot: world.snapshot,
      commands,
      strays,
    };
  } catch (error) {
    // A failed read decides nothing. Reminders still go out, and a clock can still be stopped.
    const world = worldOf(services, await services.ledger.held(), undefined, input.now);
    const evidence = { ...world, ...subjectOf(world, slug), unattendedUntil: scratch.unattendedUntil };
    const commands = stops ? await takeInEarlierNotices(services, world, evidence, vetted) : vetted;
    return { evidence, commands, strays: [], failure: stepFailureOf(error) };
  }
}

/** A renamed page's clock was not lost if the workflow of its old name has been running it. */
async function wasAttended({ lapses }: ReadServices, { ledger }: World, { key, slug }: Subject): Promise<boolean> {
  const earlier = newest(ledger.ofPage(key), 'seen')?.slug ?? slug;
  const run = earlier === slug ? undefined : await lapses.describe(earlier);
  return Boolean(run && !run.stopped && (run.isRunning || run.view.renamedTo));
}
