/** The replies to commands and notices. Each is written from the outcome, so it never claims what did not happen. */

import { isoMinute } from '../config/dates.js';
import { formatDuration } from '../config/duration.js';
import { shellWord } from '../config/shell.js';
import type { Reason } from '../lifecycle/commands.js';
import type { Outcome } from '../lifecycle/notices.js';
import type { PageResult } from '../lifecycle/reports.js';
import { isActive, isFrozen } from '../lifecycle/states.js';
import type { Answer } from '../lifecycle/turn.js';
import type { LapseView } from '../lifecycle/view.js';
import { ownerWhoMayBe } from '../register/page/owner-match.js';
import { describePerson } from '../register/person.js';
import {
  describeLeaver,
  describePeople,
  describeRunningClock,
  describeStanding,
  SPELL_IT_OUT,
  sentences,
  startAdvice,
  whyExempt,
} from './sentences.js';

export function replyTo(answer: Answer, said: string[], view: LapseView, otherPages: string[]): string {
  const { command } = answer;
  if (answer.result !== 'accepted') {
    const saysWhereItStands = ['up-to-date', 'already-running', 'already-due'].includes(answer.why);
    // Whoever pressed a button in Slack may have no command line.
    const advice =
      answer.why === 'claimant-left' &&
      (command.type === 'claim' && command.madeIn ? TELL_THE_SQUAD : cancelAdvice(view.page));
    return sentences(explain(answer, view), advice, !saysWhereItStands && describeRunningClock(view));
  }
  if (command.type === 'start' || command.type === 'match') return [...said, describeStanding(view)].join(' ');
  if (command.type !== 'cancel') return said.join(' ');
  return sentences(
    ...said,
    command.person && `No departure of ${describePerson(command.person)} is remembered now, and they may claim.`,
    isActive(view.state) && describeStanding(view),
    otherPages.length > 0 &&
      `The same person's clocks go on for ${otherPages.join(', ')}: cancel each that should stop.`,
  );
}

export function explain(reason: Reason, view: Pick<LapseView, 'page'> & Partial<LapseView>): string {
  const { page } = view;
  const who = 'people' in reason ? describePeople(reason.people) : '';
  switch (reason.why) {
    case 'no-page':
      return `The base branch has no page ${page}.`;
    case 'another-page':
      return `${page} is now another system's page, so it is not clear which was meant. See lapse status, and send it again.`;
    case 'exempt':
      return 'Only Actuation and Projection pages lapse, and this is neither.';
    case 'up-to-date':
      return '';
    case 'already-running':
      return describeStanding(view as LapseView);
    case 'already-due':
      return 'The clock has run out, and the freeze is proposed already or about to be.';
    case 'never-ran-out':
      return '--now is only for a page whose clock has run out once: a declined freeze, or a reprieve. Without it, a whole clock starts.';
    case 'no-person':
      return NO_PERSON;
    case 'claimant-left':
      return `${who} has left, is leaving or has given up this page, and cannot claim.`;
    case 'directory-says-left':
      return `${who} has left, and cannot claim. ${reason.evidence}`;
    case 'already-claimed':
      return `${who} has already claimed this page.`;
    case 'already-owner':
      return `It is owned by ${who} already.`;
    case 'nothing-to-cancel':
      return 'This page has no open lapse to cancel.';
    case 'already-cancelled':
      return isFrozen(view.state)
        ? 'No departure is left to take back. The freeze is merged, and a cancel restores nothing.'
        : 'It is already cancelled.';
    case 'no-notice':
      return `No notice stands for ${who}, so nothing was changed.`;
    case 'not-mentioned':
      return `The page no longer mentions ${who}, so no clock was started.`;
    case 'other-owner':
      return `The page names ${who} as its owner, so no clock was started. If that is the leaver, ${SPELL_IT_OUT}`;
    case 'no-clock':
      return 'This page has no running clock to extend.';
    case 'extensions-off':
      return 'Extensions are off. A squad that wants them sets clock.maxExtension.';
    case 'extension-too-long':
      return `clock.maxExtension allows ${formatDuration(reason.allowed)} in all, of which ${formatDuration(reason.left)} is left.`;
    case 'extension-too-short':
      return `The deadline was ${isoMinute(reason.deadline)}, so that would leave it in the past.`;
  }
}

const TELL_THE_SQUAD = 'If that is wrong, tell the squad.';
const cancelAdvice = (page: string) =>
  `If that is wrong, the squad can run: lapse cancel ${shellWord(page)} --person EMAIL --reason "…"`;
const NO_PERSON =
  'A claim names a person, as in "Tomas Brandt (@tbrandt, tomas@example.com)". A first name, a team or "unassigned" is no claim.';

/** `isTrial` is for a notice that is not recorded: a dry run, or one that the guard against mass lapses may withhold. */
export function resultOf(outcome: Outcome, now: number, isTrial = false): PageResult {
  const { page } = outcome;
  if ('view' in outcome) {
    const { result, view, leavers, isRepeat } = outcome;
    const news =
      result === 'started' || result === 'watching'
        ? leavers.map((leaver) => describeLeaver(leaver, now))
        : ['Already known.'];
    const message = isRepeat
      ? `This repeats a notice that was cancelled, so it has no effect. ${isActive(view.state) ? describeStanding(view) : startAdvice(page)}`
      : [...news, describeStanding(view, isTrial && result === 'started')].join(' ');
    const deadline = view.clock && isActive(view.state) ? new Date(view.clock.deadline).toISOString() : undefined;
    return { page, result, state: view.state, deadline, message };
  }
  const { result, source, person } = outcome;
  const who = describePerson(person);
  if (!source || result === 'not-named') {
    const why = source ? `It does not name ${who} as its owner` : 'There is no such page, or it cannot be read';
    return { page, result: 'unchanged', message: `${why}, so the move starts nothing.`, needsLook: true };
  }
  if (result === 'exempt') {
    const change = outcome.isMove ? 'is giving it up' : outcome.isAhead ? 'is leaving' : 'has left';
    const message = `${whyExempt(source)} It names ${describePerson(ownerWhoMayBe(source.owner, person) ?? person)}, who ${change}. To find it another owner: lapse invite ${shellWord(page)}`;
    return { page, result, message, ...(outcome.isNews && { needsLook: true }) };
  }
  const [problem] = source.problems;
  const why = problem
    ? `the page cannot be read (${problem.file}:${problem.line}: ${problem.message}). No clock was started. Mend the page: the notice is kept for it.${outcome.isMove ? ' If you rename it too, send the notice again for its new name.' : ''}`
    : `its owner field reads "${source.owner.text.slice(0, 200)}". No clock was started. If that is the same person, ${SPELL_IT_OUT}`;
  const leaver = problem ? undefined : { name: person.name, email: person.email, github: person.github };
  return { page, result, leaver, message: `${who} is leaving or has left, and may be meant, but ${why}` };
}

export function describeQueued(blockedBy: string | undefined): string {
  return `It is stored. ${blockedBy ? `The page is blocked: ${blockedBy}` : "The page's workflow has not answered yet."}`;
}

export function describeUndone(correction: string, view: LapseView, dryRun: boolean): string {
  return dryRun ? `It would be ${view.state}. ${correction}` : `${correction} It is now ${view.state}.`;
}
