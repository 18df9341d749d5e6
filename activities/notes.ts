/** Troubles, and news from other pages, that go on a page's timeline and are told once. */

import { SECOND } from '../config/duration.js';
import { SQUAD, WORK_REQUESTS } from '../lifecycle/audience.js';
import type { Receipt } from '../lifecycle/command-schema.js';
import { type Draft, only } from '../lifecycle/facts.js';
import { type Failing, isWorthTelling, type StepFailure } from '../lifecycle/failure.js';
import { movesStillKept } from '../lifecycle/heirs.js';
import { sharedFreezeNews } from '../lifecycle/shared-freezes.js';
import { isRunning } from '../lifecycle/states.js';
import type { Turn } from '../lifecycle/turn.js';
import type { LapseView } from '../lifecycle/view.js';
import { describeDoubt, NOTES } from '../wording/sentences.js';

interface Troubles {
  failures: number;
  failing: Failing[];
  receipts: Receipt[];
  failure?: StepFailure;
  isWorking: boolean;
}

/**
 * A command's sender waits about this long for an answer. They would miss a later refusal, so the squad is told of it.
 */
const SENDERS_PATIENCE = 5 * SECOND;

export function takeNotes(
  turn: Turn,
  view: LapseView,
  { receipts, failure, failures, failing, isWorking }: Troubles,
): void {
  const { ledger, key, now, renamedTo, isGone } = turn.evidence;
  if (renamedTo) return;
  const notes = () => only(turn.page.facts, 'note');
  const note = (draft: Omit<Draft<'note'>, 'type'>) => {
    if (!draft.subject || !notes().some(({ subject }) => subject === draft.subject))
      turn.record({ type: 'note', ...draft });
  };

  for (const { command, result } of turn.answers) {
    const reply = receipts.find(({ id }) => id === command.id)?.message ?? '';
    const isLate = (command.sentAt ?? 0) + SENDERS_PATIENCE < now;
    if (result !== 'refused' || !(view.state || isLate)) continue;
    note({
      event: 'refused',
      text: NOTES.refused(command.type, reply),
      by: command.by,
      subject: command.id,
      tell: isLate ? 'squad' : undefined,
    });
  }

  // A cancel on another page took the notice back, and this clock goes on. Say so here, since this page's threads still
  // say that the person has left.
  for (const { person } of isRunning(view.state) ? view.leavers.filter(({ isTakenBack }) => isTakenBack) : []) {
    const text = NOTES.takenBackElsewhere(person);
    note({ event: 'cancelled', text, tell: 'everyone', subject: `${turn.page.clock?.id} ${text}` });
  }

  for (const draft of sharedFreezeNews(turn.page, turn.evidence)) turn.record(draft);

  if (view.doubt) {
    const text = describeDoubt(view.doubt);
    note({ event: 'warning', text, tell: 'squad', subject: `doubt ${turn.page.seen?.id}` });
  }

  const wasBlocked = notes().findLast(({ event }) => event === 'blocked' || event === 'unblocked')?.event === 'blocked';
  if (failure && !wasBlocked && isWorthTelling(failure, failures + 1))
    note({ event: 'blocked', text: NOTES.blocked(failure.reason), tell: 'squad' });
  // A move counts for one page only. If that goes before it could be read, nothing shows what it has become.
  for (const { id, person } of wasBlocked && isGone ? movesStillKept(turn.page, turn.evidence) : [])
    note({ event: 'warning', text: NOTES.keptMoveIsLost(person), tell: 'squad', subject: `lost ${id}` });
  if (isWorking && wasBlocked) note({ event: 'unblocked', text: NOTES.unblocked, tell: 'squad' });

  for (const { to, failure, failures } of failing) {
    if (!isWorthTelling(failure, failures)) continue;
    // If a person must mend it, say so in a channel that may still work. If Slack as a whole is down there is no such
    // channel, and only the status and the metrics show it.
    const tell = failure.needsPerson ? (to === SQUAD ? WORK_REQUESTS : SQUAD) : undefined;
    const delivered = ledger.sentFor(key).filter((it) => it.to === to).length;
    note({
      event: 'undeliverable',
      text: NOTES.undeliverable(to, failure.reason),
      tell,
      subject: `${to} after ${delivered}`,
    });
  }
}
