/** A page's turn: read, apply the rules, record the facts, and say what the workflow should do next. */

import { SECOND } from '../config/duration.js';
import type { Command, Receipt } from '../lifecycle/command-schema.js';
import { clocksThatGoOn } from '../lifecycle/commands.js';
import { noticesOf } from '../lifecycle/departures.js';
import { eventsOf } from '../lifecycle/events.js';
import { newest, only } from '../lifecycle/facts.js';
import type { StepFailure } from '../lifecycle/failure.js';
import { keysAt } from '../lifecycle/identity.js';
import { messagesOwed } from '../lifecycle/messages.js';
import { canPlanFreeze } from '../lifecycle/reading.js';
import { isWanted, toClose } from '../lifecycle/rules/proposals.js';
import { situationOf } from '../lifecycle/situation.js';
import { isActive, isOpen } from '../lifecycle/states.js';
import type { Status } from '../lifecycle/status.js';
import { type Answer, Turn } from '../lifecycle/turn.js';
import type { LapseView } from '../lifecycle/view.js';
import { nextAlarm } from '../lifecycle/wake.js';
import { stopIfSuperseded } from '../services/attempt.js';
import type { Snapshot } from '../services/snapshots.js';
import { describeEvent, whyWithdrawn } from '../wording/events.js';
import { replyTo } from '../wording/replies.js';
import { describeObstacle, NOTES } from '../wording/sentences.js';
import type { Scratch } from '../workflows/messages.js';
import { takeNotes } from './notes.js';
import { type DecideInput, type PageRead, readPage } from './read-page.js';
import { rosterChanges } from './roster-changes.js';
import type { ReadServices } from './services.js';
import { planDigest, shownView, statusOf } from './status.js';

/** `summary` is for Temporal's UI. The workflow reads nothing else, so a new kind of step needs no patch. */
export type Step = {
  summary: string;
  /** The number of the page's last fact when this was decided. */
  decidedAt?: number;
} & (
  | { do: 'propose'; key: string; commit: string; plannedFor: string }
  | { do: 'withdraw'; branches: string[]; why: string }
  | { do: 'forward'; to: string; sighting?: string; commands: (Command & { id: string })[] }
);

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

/** Time for the base branch to show a merge, or for a file of notices to be recorded. */
const A_MOMENT = 3 * SECOND;

export async function decide(services: ReadServices, input: DecideInput): Promise<Decision> {
  const read = await readPage(services, input);
  const turn = await takeTurn(services, read, input.scratch);
  const view = shownView(turn);
  const receipts = turn.answers.map((answer) => receiptFor(answer, turn, view));
  const failure = read.failure ?? obstacleTo(services, turn, view, input) ?? input.stepFailure;
  const step = nextStep(services, turn, read.snapshot, input);
  takeNotes(turn, view, { ...input, receipts, failure, isWorking: !failure && !step });
  await record(services, turn);

  const { page, evidence, ledger } = turn;
  const { review, renamedTo, isSuperseded = false, slug, now } = evidence;
  const closing = toClose(page);
  const merged = review?.status === 'merged' && review.branch === page.proposal?.branch ? review.branch : undefined;
  const looksAgain = !failure && (isSuperseded || merged || read.commands.length < input.commands.length);
  const alarm = !renamedTo && nextAlarm(page, evidence);
  const { closed, commit, unattendedUntil } = input.scratch;
  return {
    status: statusOf(services, turn, read.snapshot),
    receipts,
    step: step && { ...step, decidedAt: page.facts.at(-1)?.n },
    failure,
    scratch: {
      ...input.scratch,
      merged,
      commit: read.snapshot?.commit ?? commit,
      closed: closed?.filter((branch) => closing.includes(branch)),
      unattendedUntil: read.failure && unattendedUntil,
    },
    hasMessages: !renamedTo && keysAt(ledger, slug).some((key) => messagesOwed(evidence, key).length > 0),
    alarm: looksAgain
      ? { in: A_MOMENT, why: 'Read the page again' }
      : alarm
        ? { in: alarm.at - now, why: `The ${alarm.for}` }
        : undefined,
    isOpen: isSuperseded || (!renamedTo && (isOpen(view.state) || Boolean(page.proposal) || closing.length > 0)),
    poll: services.config.clock.poll,
  };
}

/** The rosters are compared only for a turn that ends a proposal, since that reads older commits. */
async function takeTurn(
  { snapshots }: ReadServices,
  { evidence, snapshot, commands, strays }: PageRead,
  { commit }: Scratch,
): Promise<Turn> {
  const turn = new Turn(evidence, commands, strays);
  const opened = situationOf(evidence.ledger, evidence.key, evidence.now).proposal?.firstOpened?.commit;
  if (!snapshot || !opened || !newest(turn.facts, 'frozen', 'owned', 'settled')) return turn;
  const changes = await rosterChanges(snapshots, { opened, last: commit }, snapshot, evidence.slug);
  return new Turn({ ...evidence, changes }, commands, strays);
}

async function record({ ledger, watcher }: ReadServices, { facts, page, evidence }: Turn): Promise<void> {
  if (facts.length === 0) return;
  // A notice of someone whom no page named was kept in Temporal alone. Now that a page names them, record it properly.
  const named = (page.seen?.people ?? []).flatMap((person) => noticesOf(evidence, person));
  const bound = only(facts, 'left').flatMap(({ notice }) => evidence.ledger.get(notice) ?? []);
  stopIfSuperseded();
  await ledger.record([...named, ...bound, ...facts]);
  // Other pages may be watching the same person, or sharing a client with this one.
  const concernsOthers = newest(facts, 'cancel', 'frozen', 'dropped', 'reverted', 'withdrawing');
  const endsInvitation =
    newest(facts, 'claim') && evidence.ledger.ofType('invited').some(({ slug }) => slug === evidence.slug);
  if (concernsOthers || endsInvitation) await watcher.look().catch(() => {});
}

function obstacleTo(
  { config }: ReadServices,
  { evidence, answers }: Turn,
  view: LapseView,
  { commands }: DecideInput,
): StepFailure | undefined {
  const { obstacle, reading } = evidence;
  if (!isActive(view.state) && answers.length === commands.length) return undefined;
  const sharers = reading?.damagedSharers ?? [];
  // The clock runs without the roster, but the squad should mend it before the deadline.
  const reason = obstacle
    ? describeObstacle(obstacle, config.register.directory)
    : (reading?.rosterTrouble ?? (sharers.length > 0 && view.clock && !view.claim && NOTES.damagedSharers(sharers)));
  return reason ? { reason, needsPerson: true } : undefined;
}

function nextStep(
  services: ReadServices,
  { page, evidence }: Turn,
  snapshot: Snapshot | undefined,
  { commands, scratch }: DecideInput,
): Step | undefined {
  const { key, renamedTo, reading, review } = evidence;
  if (renamedTo) {
    const owesHandover = scratch.handedOver !== page.seen?.id && page.seen?.slug === evidence.slug;
    return owesHandover || commands.length > 0
      ? { do: 'forward', summary: "Hand over to the page's new name", to: renamedTo, commands, sighting: page.seen?.id }
      : undefined;
  }
  const branches = toClose(page).filter((branch) => !scratch.closed?.includes(branch));
  if (branches.length > 0) return { do: 'withdraw', summary: 'Close the proposal', branches, why: whyWithdrawn(page) };
  if (!page.proposal || !isWanted(page) || !snapshot || !reading) return undefined;
  const shown = review?.branch === page.proposal.branch ? review : undefined;
  if (shown && shown.status !== 'open') return undefined;
  if (page.proposal.kind === 'freeze' && !canPlanFreeze(reading)) return undefined;
  const { branch, kind } = page.proposal;
  const plannedFor = `${branch} ${planDigest(services, snapshot, reading, page)}${shown?.conflicts ? ' conflicts' : ''}`;
  return plannedFor === scratch.plannedFor
    ? undefined
    : { do: 'propose', summary: `Propose the ${kind}`, key, commit: snapshot.commit, plannedFor };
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
