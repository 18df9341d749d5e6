/**
 * The watcher's look at the whole register. It runs each page's rules without recording anything, and wakes the pages
 * that have news.
 */

import { setTimeout } from 'node:timers/promises';
import { inParallel } from '../client/parallel.js';
import { firstThatFit } from '../config/size.js';
import { isBranchOf, isUnfollowed } from '../lifecycle/branches.js';
import { burstIn } from '../lifecycle/burst.js';
import { newest } from '../lifecycle/facts.js';
import { keysAt, recordedAt } from '../lifecycle/identity.js';
import { openInvitations } from '../lifecycle/invitations.js';
import type { Ledger } from '../lifecycle/ledger.js';
import { isBehind, recordedLapse, recordedSlugs } from '../lifecycle/lost.js';
import { laterPossibleMatches } from '../lifecycle/possible-matches.js';
import type { SquadMessage } from '../lifecycle/reports.js';
import type { ReviewUpkeep } from '../lifecycle/reviews.js';
import { toClose } from '../lifecycle/rules/proposals.js';
import { situationOf } from '../lifecycle/situation.js';
import { isActive } from '../lifecycle/states.js';
import type { DriftNote, LapseRun, WatcherStatus } from '../lifecycle/status.js';
import type { Turn } from '../lifecycle/turn.js';
import type { ReadWorld, World } from '../lifecycle/world.js';
import type { Snapshot } from '../services/snapshots.js';
import { describeOpenInvitation } from '../wording/review-status.js';
import { describeDrift } from '../wording/sentences.js';
import { damagedLedger, strayProposal, watcherNews } from '../wording/watcher-messages.js';
import type { WatcherState } from '../workflows/messages.js';
import { followDeployments } from './deployments.js';
import type { ReadServices } from './services.js';
import { fingerprintOf, shownView } from './status.js';
import { trialTurns } from './trial-turns.js';
import { lookAtUnfollowed } from './unfollowed.js';
import { readWorld } from './world.js';

export interface Look {
  status: WatcherStatus;
  messages: SquadMessage[];
  told: string[];
  /** Missing in the histories of an earlier version. */
  upkeep?: ReviewUpkeep[];
  isUnsaved: boolean;
  poll: number;
}

export async function look(services: ReadServices, input: WatcherState & { now: number }): Promise<Look> {
  const { lapses, proposals, config } = services;
  const runs = new Map((await lapses.list()).map((run) => [run.page, run]));
  const open = new Set(await proposals.listOpen());
  const [world, { isUnsaved, damaged }] = await Promise.all([
    readWorld(services, input.now),
    services.ledger.condition(),
  ]);

  const turns = await trialTurns(services, world, world.snapshot);
  const verdicts = await inParallel(turns, (turn) => attend(services, world, turn, runs.get(turn.evidence.slug), open));
  const lost = turns
    .filter((_, index) => verdicts[index] === 'lost')
    .map(({ evidence }) => evidence.slug)
    .sort();
  const attended = turns.filter((_, index) => verdicts[index] !== 'lost' && verdicts[index] !== 'stopped');

  const drift: DriftNote[] = [
    ...(damaged.length > 0 ? [{ page: '', text: damagedLedger(damaged) }] : []),
    ...(await followDeployments(services, attended, input.deployments)),
    ...turns.flatMap((turn) =>
      shownView(turn).drift.map((it) => ({ page: turn.evidence.slug, text: describeDrift(it), isOwn: true })),
    ),
    ...(await strayProposals(services, world, [...open])),
  ].map((note) => ({ ...note, text: note.text.slice(0, 500) }));

  const matches = laterPossibleMatches(world).slice(0, 200);
  const news = watcherNews({ drift, lost, rush: burstIn(world), matches }, input.told, world.now);
  const unfollowed = await lookAtUnfollowed(services, world, [...open].filter(isUnfollowed), input.told);
  const invitations = openInvitations(world).map((it) => ({ page: it.slug, text: describeOpenInvitation(it) }));
  return {
    status: {
      drift: firstThatFit(drift, 20_000),
      driftCount: drift.length,
      lost: firstThatFit(lost, 6000),
      lostCount: lost.length,
      waiting: firstThatFit(unfollowed.waiting, 3000),
      invitations: firstThatFit(invitations, 5000),
      invitationCount: invitations.length,
      keys: services.keyIds,
    },
    messages: [...news.messages, ...unfollowed.messages],
    told: [...news.told, ...unfollowed.told],
    upkeep: unfollowed.upkeep,
    isUnsaved,
    poll: config.clock.poll,
  };
}

/**
 * Wakes the page's workflow if it has something to do. A lost clock is only reported, and never resumed: another
 * Temporal may be running it.
 */
async function attend(
  services: ReadServices,
  { snapshot, ledger }: World & { snapshot: Snapshot },
  turn: Turn,
  listed: LapseRun | undefined,
  open: Set<string>,
): Promise<'lost' | 'stopped' | undefined> {
  const { lapses } = services;
  const { slug, key, now } = turn.evidence;
  const recordedNow = (ledger: Ledger) => {
    const last = newest(ledger.ofPage(key), 'seen');
    const lapse = last && recordedLapse(ledger, last.slug, now);
    return lapse && isActive(lapse.state) && recordedAt(ledger, last.slug)?.page === key ? lapse : undefined;
  };
  const { proposal } = turn.page;
  const fingerprint = fingerprintOf(services, turn, snapshot);
  const hasMovedOn = () => ledger.ofPage(key).some(({ n }) => n === turn.facts[0]?.n);
  const hasWork = (run: LapseRun | undefined) =>
    (turn.facts.length > 0 && !hasMovedOn()) ||
    Boolean(proposal?.opened && !open.has(proposal.branch) && !run?.blocked) ||
    (run ? run.fingerprint !== fingerprint : shownView(turn).drift.length > 0);
  const recorded = recordedNow(ledger);
  if (listed?.isRunning ? !hasWork(listed) : !recorded && !hasWork(listed)) return undefined;

  // The listing may be out of date, so ask the workflow itself before acting.
  let run = await lapses.describe(slug);
  // A page that is in the middle of a turn is most likely dealing with this very change.
  for (let tries = 0; run?.isBusy && tries < 4; tries += 1) run = await setTimeout(400, slug).then(lapses.describe);
  if (recorded && !run?.isRunning) {
    const earlier = recorded.page === slug ? run : await lapses.describe(recorded.page);
    const latest = recordedNow(await services.ledger.held());
    if (latest && earlier?.stopped) return 'stopped';
    if (latest?.page === recorded.page && isBehind(latest, earlier))
      return turn.evidence.renamedTo ? 'stopped' : 'lost';
  }
  if (hasWork(run)) await lapses.send(slug, { type: 'wake', by: 'lapse' });
  return undefined;
}

async function strayProposals(
  { proposals, config, ledger }: ReadServices,
  world: ReadWorld,
  open: string[],
): Promise<DriftNote[]> {
  const followed = (held: Ledger) =>
    new Set(
      recordedSlugs(held)
        .flatMap((slug) => keysAt(held, slug))
        .flatMap((key) => {
          const page = situationOf(held, key, world.now);
          return [page.proposal?.branch, ...toClose(page)];
        }),
    );
  const known = open.length > 0 ? followed(world.ledger) : new Set();
  const suspects = open.filter((branch) => !known.has(branch) && !isUnfollowed(branch));
  // It may have been made, or closed, since the ledger was read.
  const knownNow = suspects.length > 0 ? followed(await ledger.held()) : known;
  const slugs = [...world.register.pages.keys(), ...recordedSlugs(world.ledger)];
  const found = await inParallel(suspects, async (branch) => {
    if (knownNow.has(branch) || (await proposals.find(branch))?.status !== 'open') return [];
    return [
      {
        page: slugs.find((slug) => isBranchOf(slug, branch, config.proposals.branchPrefix)) ?? '',
        text: strayProposal(branch),
      },
    ];
  });
  return found.flat();
}
