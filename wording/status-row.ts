import type { EventType } from '../lifecycle/events.js';
import { isActive, isEnding, isResting, type State } from '../lifecycle/states.js';
import type { LapseRun, WatcherStatus } from '../lifecycle/status.js';
import type { PrincipalScopes } from '../register/facts.js';
import { describePerson } from '../register/person.js';
import { describeDoubt, describeDrift, describePeople } from './sentences.js';

/** A lapse as programs see it: a public format. Times are ISO 8601, and null until known. */
export interface LapseStatus {
  page: string;
  state: State;
  workflowId: string;
  learnedAt: string | null;
  deadline: string | null;
  proposal: { branch: string; url: string | null } | null;
  leavers: string[];
  claimant: string | null;
  /** Reminders that are still to be sent. */
  reminders: string[];
  /** What a freeze would remove now. */
  atStake: PrincipalScopes[];
  /** A possible write outlives the freeze, and `surviving` names it. */
  partial: boolean;
  surviving: PrincipalScopes[];
  /** What a freeze took, and the roster still lacks. */
  frozenScopes: PrincipalScopes[];
  blocked: { reason: string; since: string } | null;
  /** Why the owner field is in doubt, which holds the freeze back. */
  doubt: string | null;
  /** Set if the base branch no longer agrees with this lapse, as when a frozen scope is back in the roster. */
  drift: string | null;
  /** The lapse froze nothing, and yet the roster changed meanwhile. The timeline says how. */
  rosterDiffers: boolean;
  /** Set while a blackout holds the freeze back, or will: when it is proposed. */
  blackoutUntil: string | null;
  /** Whether the clock is the reprieve of a `lapse restore`. */
  reprieve: boolean;
  /** Where the page's newest freeze or restore is live. */
  deployed: { environment: string; commit: string; at: string }[];
  /** The environments where it is not live yet. `lateIn` holds those of them where `deployment.within` has passed. */
  notLiveIn: string[];
  lateIn: string[];
  /** Messages that have failed and are being retried. */
  undelivered: number;
  /** How the workflow was ended from outside, leaving this lapse unfinished. */
  stopped: string | null;
  renamedTo: string | null;
  timeline: { at: string; type: EventType; text: string; by: string | null; url: string | null }[];
}

const iso = (instant: number) => new Date(instant).toISOString();

export function toStatus({ page, state = 'watching', workflowId, view, blocked, ...run }: LapseRun): LapseStatus {
  const { clock, proposal, claim, surviving, doubt, blackout } = view;
  return {
    page,
    state,
    workflowId,
    learnedAt: clock ? iso(clock.startedAt) : null,
    deadline: clock ? iso(clock.deadline) : null,
    proposal: proposal ? { branch: proposal.branch, url: proposal.url ?? null } : null,
    leavers: view.leavers.map(({ person }) => describePerson(person)),
    claimant: claim ? describePeople(claim.people) : null,
    reminders: clock?.reminders.map(iso) ?? [],
    atStake: view.atStake ?? [],
    partial: surviving.length > 0,
    surviving,
    frozenScopes: view.frozenScopes,
    blocked: blocked ? { reason: blocked.reason, since: iso(blocked.since) } : null,
    doubt: doubt ? describeDoubt(doubt) : null,
    drift: view.drift.map(describeDrift).join(' ') || null,
    rosterDiffers: view.rosterDiffers,
    blackoutUntil: blackout ? iso(blackout.until) : null,
    reprieve: Boolean(view.reprieve) && isActive(state),
    deployed: view.deployed.map(({ at, ...where }) => ({ ...where, at: iso(at) })),
    notLiveIn: view.notLiveIn ?? [],
    lateIn: view.lateIn,
    undelivered: run.undelivered ?? 0,
    stopped: isEnding(state) ? null : (run.stopped ?? null),
    renamedTo: view.renamedTo ?? null,
    timeline: run.timeline.map(({ at, type, text, by, url }) => ({
      at: iso(at),
      type,
      text,
      by: by ?? null,
      url: url ?? null,
    })),
  };
}

/** Adds the drift that only the watcher knows of, such as an open proposal that no lapse follows. */
export function withDrift(row: LapseStatus, watched: WatcherStatus | undefined): LapseStatus {
  const texts = watched?.drift.filter(({ page, isOwn }) => page === row.page && !isOwn).map(({ text }) => text) ?? [];
  return { ...row, drift: [row.drift, ...texts].filter(Boolean).join(' ') || null };
}

/** Open lapses first, by deadline; then resting ones; then ended ones. */
export function byUrgency(a: LapseStatus, b: LapseStatus): number {
  const rank = ({ state }: LapseStatus) => (isEnding(state) ? 2 : isResting(state) ? 1 : 0);
  return (
    rank(a) - rank(b) ||
    Date.parse(a.deadline ?? '9999') - Date.parse(b.deadline ?? '9999') ||
    a.page.localeCompare(b.page)
  );
}
