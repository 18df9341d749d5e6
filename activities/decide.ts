/** A page's turn: read, apply the rules, record the facts, and say what the workflow should do next. */

import type { Lapses } from '../client/lapses.js';
import type { Watcher } from '../client/watcher.js';
import { SECOND } from '../config/duration.js';
import { isBranchOf } from '../lifecycle/branches.js';
import type { Command, Receipt } from '../lifecycle/command-schema.js';
import type { Vetted } from '../lifecycle/commands.js';
import { clocksThatGoOn } from '../lifecycle/commands.js';
import { noticesOf } from '../lifecycle/departures.js';
import { eventsOf } from '../lifecycle/events.js';
import { newest, only } from '../lifecycle/facts.js';
import type { Failing, StepFailure } from '../lifecycle/failure.js';
import { keysAt } from '../lifecycle/identity.js';
import { messagesOwed } from '../lifecycle/messages.js';
import { isWanted, toClose } from '../lifecycle/rules/proposals.js';
import type { Evidence } from '../lifecycle/rules/rule.js';
import { situationOf } from '../lifecycle/situation.js';
import { isActive, isOpen } from '../lifecycle/states.js';
import type { Subject } from '../lifecycle/subject.js';
import { subjectOf } from '../lifecycle/subject.js';
import type { Answer } from '../lifecycle/turn.js';
import { Turn } from '../lifecycle/turn.js';
import type { LapseView } from '../lifecycle/view.js';
import { nextAlarm } from '../lifecycle/wake.js';
import type { World } from '../lifecycle/world.js';
import { stopIfSuperseded } from '../services/attempt.js';
import type { Directory } from '../services/directories/directory.js';
import type { Proposals, PullRequest } from '../services/repository.js';
import type { Snapshot } from '../services/snapshots.js';
import { describeEvent, whyWithdrawn } from '../wording/events.js';
import { replyTo } from '../wording/replies.js';
import { describeObstacle } from '../wording/sentences.js';
import type { Scratch, Status } from '../workflows/messages.js';
import type { Step } from './act.js';
import { takeInEarlierNotices } from './earlier-notices.js';
import { takeNotes } from './notes.js';
import { rosterChanges } from './roster-changes.js';
import { planDigest, shownView, statusOf } from './status.js';
import { stepFailureOf } from './supervise.js';
import { vetClaims } from './vet-claim.js';
import type { ReadServices } from './world.js';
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

export interface Decision {
  status: Status;
  receipts: Receipt[];
  scratch: Scratch;
  step?: Step;
  hasMessages: boolean;
  /** How long to sleep if no signal comes. */
  alarm?: { in: number; why: string };
  isOpen: boolean;
  failure?: StepFailure;
  poll: number;
}

export interface DecideServices extends ReadServices {
  proposals: Pick<Proposals, 'find' | 'listOpen'>;
  directories: Directory[];
  lapses: Pick<Lapses, 'describe' | 'waitingNotices'>;
  watcher: Pick<Watcher, 'look'>;
}

/** Time for the base branch to show a merge, or for a file of notices to be recorded. */
const A_MOMENT = 3 * SECOND;

export async function decide(services: DecideServices, input: DecideInput): Promise<Decision> {
  const { page: slug, scratch } = input;
  const read = await readPage(services, input);
  const { evidence, snapshot, commands, strays } = read;
  let turn = new Turn(evidence, commands, strays);
  // The rosters are compared only for the turn that ends a proposal, since that reads older commits.
  const opened = situationOf(evidence.ledger, evidence.key, evidence.now).proposal?.firstOpened;
  if (snapshot && opened?.commit && newest(turn.facts, 'frozen', 'owned', 'settled')) {
    const changes = await rosterChanges(
      services.snapshots,
      { opened: opened.commit, last: scratch.commit },
      snapshot,
      slug,
    );
    turn = new Turn({ ...evidence, changes }, commands, strays);
  }

  const view = shownView(turn);
  const receipts = turn.answers.map((answer) => receiptFor(answer, turn, view));
  const failure = read.failure ?? obstacleTo(services, turn, view, input) ?? input.stepFailure;
  const step = nextStep(services, turn, read, input);
  takeNotes(turn, view, { ...input, receipts, failure, isWorking: !failure && !step });
  // A stranger's notice joins the ledger once a page names them.
  const notices =
    turn.facts.length > 0 ? (turn.page.seen?.people ?? []).flatMap((person) => noticesOf(evidence, person)) : [];
  stopIfSuperseded();
  await services.ledger.record([
    ...notices,
    ...only(turn.facts, 'left').flatMap(({ notice }) => evidence.ledger.get(notice) ?? []),
    ...turn.facts,
  ]);
  // Other pages may be watching the same person, or sharing a client with this one.
  if (newest(turn.facts, 'cancel', 'frozen', 'dropped', 'reverted', 'withdrawing'))
    await services.watcher.look().catch(() => {});

  const { page } = turn;
  const merged =
    evidence.review?.status === 'merged' && page.proposal?.branch === evidence.review.branch
      ? page.proposal.branch
      : undefined;
  const alarm = view.renamedTo ? undefined : nextAlarm(page, turn.evidence);
  const isWaiting = evidence.isSuperseded || (!failure && (merged || commands.length < input.commands.length));
  return {
    status: statusOf(services, turn, snapshot),
    receipts,
    scratch: {
      plannedFor: scratch.plannedFor,
      hasHandedOver: view.renamedTo ? scratch.hasHandedOver : undefined,
      commit: snapshot?.commit ?? scratch.commit,
      merged,
      closed: scratch.closed?.filter((branch) => toClose(page).includes(branch)),
      unattendedUntil: read.failure ? scratch.unattendedUntil : undefined,
    },
    step,
    hasMessages: keysAt(turn.evidence.ledger, slug).some(
      (key) => !view.renamedTo && messagesOwed(turn.evidence, key).length > 0,
    ),
    alarm:
      isWaiting && !failure
        ? { in: evidence.isSuperseded ? 0 : A_MOMENT, why: 'Read the page again' }
        : alarm && { in: alarm.at - evidence.now, why: `The ${alarm.for}` },
    isOpen:
      Boolean(evidence.isSuperseded) ||
      (!view.renamedTo && (isOpen(view.state) || Boolean(page.proposal) || toClose(page).length > 0)),
    failure,
    poll: services.config.clock.poll,
  };
}

interface PageRead {
  evidence: Evidence & Subject;
  snapshot?: Snapshot;
  review?: PullRequest;
  /** Those that can be judged now. */
  commands: Vetted[];
  strays: string[];
  failure?: StepFailure;
}

async function readPage(services: DecideServices, input: DecideInput): Promise<PageRead> {
  const { page: slug, scratch } = input;
  const { proposals, config } = services;
  const stops = input.commands.some(({ type }) => type === 'claim' || type === 'cancel');
  const [held, vetted] = await Promise.all([services.ledger.held(), vetClaims(services.directories, input.commands)]);
  try {
    let world = await readWorld(services, input.now);
    const { proposal } = situationOf(held, subjectOf(world, slug).key, world.now);
    const review = proposal && (await proposals.find(proposal.branch, proposal.opened?.number));
    // The base branch is read after a proposal that has ended, so that a merge is never seen without its result.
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
      review,
      commands,
      strays,
    };
  } catch (error) {
    // A failed read is never an answer. Reminders still go out, and a clock can still be stopped.
    const world = worldOf(services, held, undefined, input.now);
    const evidence = { ...world, ...subjectOf(world, slug), unattendedUntil: scratch.unattendedUntil };
    return { evidence, commands: vetted, strays: [], failure: stepFailureOf(error) };
  }
}

/** A renamed page's clock was not lost if the workflow of its old name has been running it. */
async function wasAttended({ lapses }: DecideServices, { ledger }: World, { key, slug }: Subject): Promise<boolean> {
  const earlier = newest(ledger.ofPage(key), 'seen')?.slug ?? slug;
  const run = earlier === slug ? undefined : await lapses.describe(earlier);
  return Boolean(run && !run.stopped && (run.isRunning || run.view.renamedTo));
}

function obstacleTo(
  { config }: DecideServices,
  { evidence, answers }: Turn,
  view: LapseView,
  { commands }: DecideInput,
): StepFailure | undefined {
  const { obstacle, reading } = evidence;
  if (!isActive(view.state) && answers.length === commands.length) return undefined;
  // The clock runs without the roster, but the squad should mend it before the deadline.
  const reason = obstacle ? describeObstacle(obstacle, config.register.directory) : reading?.rosterTrouble;
  return reason ? { reason, needsPerson: true } : undefined;
}

function nextStep(
  services: DecideServices,
  { page, evidence }: Turn,
  { snapshot, review }: PageRead,
  { commands, scratch }: DecideInput,
): Step | undefined {
  const { key, renamedTo, reading } = evidence;
  if (renamedTo) {
    const owesHandover = !scratch.hasHandedOver && page.seen?.slug === evidence.slug;
    return owesHandover || commands.length > 0
      ? { do: 'forward', summary: "Hand over to the page's new name", to: renamedTo, commands }
      : undefined;
  }
  const branches = toClose(page).filter((branch) => !scratch.closed?.includes(branch));
  if (branches.length > 0) return { do: 'withdraw', summary: 'Close the proposal', branches, why: whyWithdrawn(page) };
  if (!page.proposal || !isWanted(page) || !snapshot || !reading) return undefined;
  const shown = review?.branch === page.proposal.branch ? review : undefined;
  if (shown && shown.status !== 'open') return undefined;
  if (page.proposal.kind === 'freeze' && reading.rosterTrouble) return undefined;
  const plannedFor = `${page.proposal.branch} ${planDigest(services, snapshot, reading)}${shown?.conflicts ? ' conflicts' : ''}`;
  return plannedFor === scratch.plannedFor
    ? undefined
    : { do: 'propose', summary: `Propose the ${page.proposal.kind}`, key, commit: snapshot.commit, plannedFor };
}

function receiptFor(answer: Answer, { evidence, page }: Turn, view: LapseView): Receipt {
  const { ledger } = evidence;
  const events =
    answer.facts.length > 0 ? eventsOf(ledger, page.facts).filter(({ fact }) => answer.facts.includes(fact)) : [];
  const otherPages = only(answer.facts, 'cancel').flatMap((cancel) => clocksThatGoOn(evidence, cancel));
  const message = replyTo(
    answer,
    events.map((event) => describeEvent(event, ledger).text),
    view,
    otherPages,
  );
  return {
    id: answer.command.id,
    result: answer.result,
    message: message.slice(0, 1500),
    ...(otherPages.length > 0 && { otherPages: otherPages.slice(0, 50) }),
  };
}
