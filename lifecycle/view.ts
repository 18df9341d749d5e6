/**
 * What people are shown of a page. Every command, message, reply and screen is written from this, so they all agree.
 */

import { byPrincipal, without } from '../register/collections.js';
import type { Person, PrincipalScopes } from '../register/facts.js';
import { hasIdentifier } from '../register/page/owner.js';
import { matchPerson } from '../register/person.js';
import { isOnCounterpartsSide } from './audience.js';
import { blackoutAt, remindersOwed } from './clock.js';
import { rolloutOf } from './deployments.js';
import { type Drift, driftOf } from './drift.js';
import { proposalOf, touchesOwnAccess } from './events.js';
import { after, type Deployment, type Fact, newest, only } from './facts.js';
import { outsidersOf } from './messages.js';
import { isWanted } from './rules/proposals.js';
import type { Evidence } from './rules/rule.js';
import { waitingFor } from './rules/timing.js';
import { openSharedFreezes, type SharedFreeze } from './shared-freezes.js';
import { type Departure, isOnlyMove, lastClock, leaversOf, type Situation } from './situation.js';
import { isInDoubt, stateOf } from './state.js';
import { isActive, isFrozen, type State } from './states.js';
import { isTakenBack } from './taken-back.js';

export interface Leaver extends Pick<Fact<'notice'>, 'person' | 'feed' | 'source' | 'lastDay'> {
  leftAt: number;
  /** They are still here, and have given up this page. */
  isMove: boolean;
  isMatchedByName: boolean;
  /** The notice was cancelled on another page, and this page's clock goes on. */
  isTakenBack?: boolean;
}

export interface LapseView {
  page: string;
  /** Missing for a page that has never lapsed or been claimed. */
  state?: State;
  renamedTo?: string;
  team?: string;
  url?: string;
  leavers: Leaver[];
  byHand?: Pick<Fact<'start'>, 'by' | 'reason' | 'people' | 'atOnce'>;
  reprieve?: Pick<Fact<'lifted'>, 'until' | 'scopes' | 'reason' | 'by'>;
  /** A shared client's writes, which no owned page needs any more. */
  refreeze?: PrincipalScopes[];
  waitingFor: { staying: Person[]; until?: number };
  clock?: { startedAt: number; deadline: number; extendedBy: number; reminders: number[] };
  blackout?: { until: number; reason?: string };
  /** The owner field that holds the freeze back. */
  doubt?: { text: string; path: string };
  claim?: Pick<Fact<'claim'>, 'people' | 'by' | 'reason'>;
  /** The proposal that is open, or else the one that ended the lapse. */
  proposal?: Pick<Fact<'opened'>, 'branch' | 'url' | 'plan' | 'scopes'> & { kind: 'freeze' | 'claim' };
  /** What a freeze would remove. Missing while that cannot be read. */
  atStake?: PrincipalScopes[];
  /** Possible writes that outlive the freeze. */
  surviving: PrincipalScopes[];
  /** What a freeze took, and the roster still lacks. */
  frozenScopes: PrincipalScopes[];
  /** For a page that has lapsed: the other pages' open freezes that take from a client that they share. */
  sharedFreezes?: SharedFreeze[];
  /** The roster changed in a way that was not proposed, so no message may say that access is unchanged. */
  rosterDiffers: boolean;
  reachesCounterpart: boolean;
  /**
   * The newest merge that took or restored scopes. The next three fields say where it is live, where it is not, and
   * where it is overdue.
   */
  lastChange?: 'freeze' | 'restore';
  deployed: Deployment[];
  notLiveIn?: string[];
  lateIn: string[];
  drift: Drift[];
}

export function viewOf(page: Situation, evidence: Evidence): LapseView {
  const { ledger, reading, settings, slug } = evidence;
  const { facts, freeze, claim, handStart, secondFreeze, now } = page;
  const effect = freeze || isActive(stateOf(page)) ? reading?.effect : undefined;
  const inRoster = effect ? [...effect.removed, ...effect.kept] : [];
  // If the roster cannot be read, or the freeze's entry was reworded, take the frozen scopes from the ledger.
  const frozenScopes = byPrincipal([
    ...(reading?.frozenScopes ?? []),
    ...(freeze && !(effect && freeze.entry) ? without(freeze.scopes, inRoster) : []),
  ]);
  const state = stateOf(page, frozenScopes);
  const lapse = after(facts, newest(facts, 'begun'));
  // A lapse that rests or has ended still shows the clock that it had.
  const clock =
    page.clock ??
    (state === 'watching' || newest(lapse, 'clock', 'watching')?.type !== 'clock' ? undefined : lastClock(lapse));
  const last = rolloutOf(page);
  // If all of a freeze's scopes are back in the roster, there is no deployment to report or to wait for.
  const rollout = last?.change.type === 'frozen' && frozenScopes.length === 0 ? undefined : last;
  const isLive = (name: string) => rollout?.live.some(({ environment }) => environment === name);
  const afterFreeze = effect ? [...effect.removed, ...effect.surviving] : freeze?.surviving;
  return {
    page: slug,
    state,
    team: page.seen?.team,
    leavers: leaversOf(ledger, page).map((it) => ({
      ...leaverOf(it, now),
      isTakenBack: it.notices.every((notice) => isTakenBack(ledger, notice, page.key)) || undefined,
    })),
    byHand: handStart && {
      by: handStart.by,
      reason: handStart.reason,
      people: handStart.people,
      atOnce: handStart.atOnce,
    },
    reprieve:
      secondFreeze?.type === 'lifted'
        ? { until: secondFreeze.until, scopes: secondFreeze.scopes, reason: secondFreeze.reason, by: secondFreeze.by }
        : undefined,
    refreeze: secondFreeze?.type === 'refreeze' ? secondFreeze.scopes : undefined,
    waitingFor: waitingFor(page),
    clock: clock && {
      startedAt: clock.startedAt,
      deadline: clock.deadline,
      extendedBy: clock.extendedBy,
      reminders: state === 'counting' ? remindersOwed(page) : [],
    },
    blackout:
      clock && (state === 'counting' || state === 'due')
        ? blackoutAt(Math.max(clock.deadline, now), settings.clock)
        : undefined,
    doubt:
      reading && !claim && isActive(state) && isInDoubt(page)
        ? { text: reading.page.owner.text.slice(0, 200), path: reading.page.path }
        : undefined,
    claim: claim && { people: claim.people, by: claim.by, reason: claim.reason },
    proposal: shownProposal(page, state),
    atStake: isActive(state) ? effect?.removed : [],
    surviving: (isFrozen(state) ? afterFreeze : isActive(state) && effect?.surviving) || [],
    frozenScopes,
    sharedFreezes: isFrozen(state) ? openSharedFreezes(evidence, page) : undefined,
    // If a freeze took scopes and the page is not frozen, somebody has put them back.
    rosterDiffers:
      state !== 'frozen' &&
      (Boolean(freeze?.scopes.length) || only(lapse, 'frozen', 'settled').slice(-2).some(touchesOwnAccess)),
    reachesCounterpart: outsidersOf(evidence, page).some(isOnCounterpartsSide),
    lastChange: rollout && (rollout.change.type === 'frozen' ? 'freeze' : 'restore'),
    deployed: rollout?.live ?? [],
    notLiveIn: rollout?.isFollowed ? settings.deployment?.environments.filter((name) => !isLive(name)) : undefined,
    lateIn: rollout?.late ?? [],
    drift: driftOf(page, evidence),
  };
}

export function leaverOf(departure: Departure, now: number): Leaver {
  const {
    knownAs: [person = {}],
    lefts,
    notices,
    notice,
    leftAt,
  } = departure;
  const isByName = (it: Fact<'notice'>) =>
    !lefts.some(
      (left) =>
        left.confirmedBy ||
        (matchPerson(left.person, it.person) ?? (hasIdentifier(left.person) ? 'link' : 'name')) !== 'name',
    );
  const { feed, source, lastDay } = notice;
  return {
    person,
    feed,
    source,
    lastDay,
    leftAt,
    isMove: isOnlyMove(departure, now),
    isMatchedByName: notices.every((it) => !it.pages && isByName(it)),
  };
}

/** Whether somebody has left the company, and so may have taken a secret with them. A mover has not. */
export function somebodyHasLeft({ leavers }: LapseView, now: number): boolean {
  return leavers.some(({ isMove, isTakenBack, leftAt }) => !isMove && !isTakenBack && leftAt <= now);
}

/** Those whose last day is still ahead, and who could name a successor. */
export function stillToLeave({ leavers, state }: LapseView, now: number): Leaver[] {
  return state === 'watching' ? leavers.filter(({ leftAt, isTakenBack }) => leftAt > now && !isTakenBack) : [];
}

function shownProposal(page: Situation, state: State | undefined): LapseView['proposal'] {
  const lapse = after(page.facts, newest(page.facts, 'begun'));
  const ended = only(lapse, 'settled').findLast(
    ({ outcome }) => outcome === 'landed' || (outcome === 'closed' && state === 'declined'),
  );
  const branch = isActive(state) ? isWanted(page) && page.proposal?.branch : ended?.branch;
  const opened = only(lapse, 'opened').findLast((it) => it.branch === branch);
  const kind = opened && proposalOf(lapse, opened.branch)?.kind;
  return opened && kind && { kind, branch: opened.branch, url: opened.url, plan: opened.plan, scopes: opened.scopes };
}
