/**
 * Where a page stands, for somebody who has never heard of this tool. Avoid its terms here, such as "lapse" and
 * "freeze".
 */

import { isoMinute, timeLeft } from '../config/dates.js';
import type { State } from '../lifecycle/states.js';
import type { LapseView, Leaver } from '../lifecycle/view.js';
import type { Person } from '../register/facts.js';
import { asRunningText } from '../register/page/running-text.js';
import type { Briefing } from './about.js';
import { firstFew, firstWords } from './brevity.js';
import { type Line, nameOf } from './prose.js';

export function namesOf(people: Person[]): string {
  const names = people.map((person) => firstWords(nameOf(person), 5));
  return names.length === 2 ? names.join(' and ') : firstFew(names, 2);
}

/** When the freeze will be proposed: at the deadline, or when a blackout that covers the deadline ends. */
export const lastMoment = ({ blackout, clock }: LapseView): number => blackout?.until ?? clock?.deadline ?? 0;

export const byWhen = (view: LapseView, now: number): string =>
  lastMoment(view) > now ? `by ${isoMinute(lastMoment(view))}` : 'now';

/** Also true while the roster cannot be read, since a needless warning is safer than a missing one. */
export const hasAccessAtStake = ({ atStake }: LapseView): boolean => atStake?.length !== 0;

export function headlineOf({ view, sender: { service }, owners }: Briefing): string {
  const { page, state, claim, blackout, surviving, rosterDiffers } = view;
  const needs = `${page} needs a new owner by ${isoMinute(lastMoment(view))}`;
  const keeps = rosterDiffers ? '' : ', and keeps its access';
  const overdue = `${page} still has no owner${hasAccessAtStake(view) ? ', and is about to lose write access' : ''}`;
  const headlines: Record<State, string> = {
    watching: `${page} has an owner for now${keeps}`,
    counting: needs,
    due: view.doubt ? `it is not clear who owns ${page}, so it may lose write access` : blackout ? needs : overdue,
    proposed: overdue,
    claiming: `${namesOf(claim?.people ?? [])} offered to take over ${page}`,
    claimed: owners.length > 0 ? `${page} is now owned by ${namesOf(owners)}` : `${page} has an owner again`,
    frozen: `${page} has no owner, and loses ${surviving.length > 0 ? 'some of ' : ''}its write access`,
    lapsed: `${page} is now recorded as having no owner${keeps}${keeps && surviving.length > 0 ? ' for now' : ''}`,
    declined: `${page} still needs an owner${rosterDiffers ? '' : ', but keeps its access for now'}`,
    cancelled: `please disregard our message about ${page}, which was a mistake`,
    retired: `we no longer need an owner for ${page}`,
  };
  return `${service}: ${state ? headlines[state] : `${page} stays as it was`}`;
}

export function reminderHeadline({ view, now, sender }: Briefing, isLast: boolean): string {
  const left = timeLeft(lastMoment(view) - now);
  return `${isLast ? 'Last reminder' : 'Reminder'} from ${sender.service}: ${view.page} has ${left} to find an owner`;
}

/** The leavers who have already gone. Others are left out, because their team may not have been told yet. */
export function thoseGone({ view, now }: Pick<Briefing, 'view' | 'now'>): Leaver[] {
  return view.leavers.filter(({ leftAt, isTakenBack }) => leftAt <= now && !isTakenBack);
}

export function whyNoOwner(briefing: Pick<Briefing, 'view' | 'now'>, words = 15): string {
  const { byHand, reprieve, refreeze } = briefing.view;
  const because = (reason?: string) => (reason ? ` (${firstWords(reason, words)})` : '');
  if (reprieve) return `Its write access was given back for a while${because(reprieve.reason)}.`;
  if (refreeze) return 'No system that has an owner needs its shared access any more.';
  const gone = thoseGone(briefing);
  const names = namesOf(gone.map(({ person }) => person));
  // "No longer looks after it" is true of both movers and leavers, so use it if there is any mover.
  const hasMover = gone.some(({ isMove }) => isMove);
  const [owner, went] =
    gone.length > 1
      ? ['owners', hasMover ? 'no longer look after it' : 'have left']
      : ['owner', hasMover ? 'no longer looks after it' : 'has left'];
  const isByHand = byHand && !byHand.atOnce;
  if (gone.length > 0)
    return `Its ${owner}, ${names}, ${went}.${isByHand ? ` We know of no other${because(byHand.reason)}.` : ''}`;
  return isByHand
    ? `We believe that nobody looks after it${because(byHand.reason)}.`
    : 'It is not clear that anybody looks after it.';
}

export function whatBreaks(markdown: string | undefined, words: number): Line {
  const text = asRunningText(markdown ?? '');
  return text ? [{ strong: 'What breaks:' }, ` ${firstWords(text, words)}`] : [];
}

/** A merge changes no access until it is deployed, so this says where it is live, or that it is still to come. */
export function whenItTakesEffect({ view: { deployed }, sender: { service } }: Briefing): string {
  return deployed.length > 0
    ? `That is in effect in ${firstFew(
        deployed.map(({ environment }) => environment),
        3,
      )}.`
    : `That takes effect when ${service} next deploys.`;
}
