/** What a page's facts add up to. It is worked out afresh each time, and never stored. */
import { unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { ownerInLapse } from '../register/page/owner-match.js';
import { mergePeople } from '../register/person.js';
import { decisive, leftAt } from './departures.js';
import { after, type Fact, newest, only, type PageFact } from './facts.js';
import type { Ledger } from './ledger.js';
import { distinct, isAmong } from './people.js';

/** One person whom the page has lost, or will. */
export interface Departure {
  /** As the page has named them, and as the notices do. */
  knownAs: Person[];
  lefts: Fact<'left'>[];
  notices: Fact<'notice'>[];
  /** The notice that says when they go, and when that is. */
  notice: Fact<'notice'>;
  leftAt: number;
}

export interface NamedOwner {
  person: Person;
  departure?: Departure;
  /** They have left by now, or a clock was started by hand while the page named them. */
  isGone: boolean;
  /** They are a person beyond doubt, and nothing says that they are going. */
  isStaying: boolean;
  /** This may be no person, or a leaver who is written in another way. */
  isUnsure: boolean;
}

export type Clock = Fact<'clock'> & { extendedBy: number };
export type Proposal = Fact<'proposal'> & {
  opened?: Fact<'opened'>;
  firstOpened?: Fact<'opened'>;
  isWithdrawing: boolean;
};

export interface Situation {
  key: string;
  now: number;
  facts: PageFact[];
  /** `facts`, without the merges that were reverted. */
  standing: PageFact[];
  /** The standing facts since the page was last frozen or given an owner. Nothing earlier can start a clock. */
  recent: PageFact[];
  takenBack: Set<string>;
  seen?: Fact<'seen'>;
  owners: NamedOwner[];
  departures: Departure[];
  handStart?: Fact<'start'>;
  /**
   * Why a page that was frozen is due another freeze: a restore that will run out, or a shared client that can be
   * frozen now.
   */
  secondFreeze?: Fact<'lifted' | 'refreeze'>;
  /** The page's freeze, unless the page has had an owner or a restore since. */
  freeze?: Fact<'frozen'>;
  declined?: Fact<'settled'>;
  clock?: Clock;
  claim?: Fact<'claim'>;
  proposal?: Proposal;
}

export function situationOf(ledger: Ledger, key: string, now: number, facts = ledger.ofPage(key)): Situation {
  const reverted = new Set(only(facts, 'reverted').map(({ undoes }) => undoes));
  const takenBack = new Set(only(facts, 'cancel').flatMap(({ takesBack }) => takesBack));
  const replaced = new Set(only(facts, 'replaced').flatMap(({ lefts }) => lefts));
  const standing = facts.filter(({ id }) => !reverted.has(id));
  const recent = after(standing, newest(standing, 'owned', 'frozen'));
  const live = recent.filter(
    (fact) => !takenBack.has(fact.type === 'left' ? fact.notice : fact.id) && !replaced.has(fact.id),
  );

  const refusal = lastDecline(live);
  const departures = departuresIn(
    ledger,
    only(live, 'left').filter(({ asClaimant }) => !asClaimant),
    refusal,
  );
  const handStart = newest(live, 'start');
  const seen = newest(facts, 'seen');
  const lastEnding = newest(standing, 'frozen', 'owned', 'lifted', 'answered');
  const lastClaim = newest(facts, 'claim', 'dropped', 'owned');
  // A declined freeze rests until something new comes: a start, a restore, a notice that is no repeat, or an owner.
  const isAwake = after(live, refusal).some((fact) => {
    if (fact.type === 'left') return !fact.isRepeat && !fact.asClaimant;
    return fact.type === 'watching' ? fact.staying.length > 0 : fact.type === 'start' || fact.type === 'lifted';
  });
  return {
    key,
    now,
    facts,
    standing,
    recent,
    takenBack,
    seen,
    owners: ownersOf(facts, departures, handStart, now),
    departures,
    handStart,
    secondFreeze: newest(after(live, newest(live, 'answered')), 'lifted', 'refreeze'),
    freeze: lastEnding?.type === 'frozen' ? lastEnding : undefined,
    declined: isAwake ? undefined : refusal,
    clock: newest(recent, 'clock', 'stopped', 'reverted')?.type === 'clock' ? lastClock(recent) : undefined,
    claim: lastClaim?.type === 'claim' ? lastClaim : undefined,
    proposal: openProposal(facts),
  };
}

export function lastDecline(facts: PageFact[]): Fact<'settled'> | undefined {
  // Skip the freezes that lapse closed itself. A second Temporal server may have recorded that as a person's no.
  const withdrawn = only(facts, 'withdrawing').map(({ branch }) => branch);
  const freezes = only(facts, 'proposal').filter(
    ({ kind, branch }) => kind === 'freeze' && !withdrawn.includes(branch),
  );
  return only(facts, 'settled').findLast(
    ({ branch, outcome }) => outcome === 'closed' && freezes.some((it) => it.branch === branch),
  );
}

/** Gathers the notices by person. After a declined freeze, only a person's newer notices say when they go. */
export function departuresIn(ledger: Ledger, lefts: Fact<'left'>[], declined?: PageFact): Departure[] {
  const groups: Fact<'left'>[][] = [];
  for (const left of lefts) {
    const same = groups.find((group) =>
      group.some(({ notice, person }) => notice === left.notice || isAmong(person, [left.person])),
    );
    if (same) same.push(left);
    else groups.push([left]);
  }
  const noticesIn = (group: Fact<'left'>[]) => unique(group.flatMap(({ notice }) => ledger.notice(notice) ?? []));
  return groups.flatMap((group) => {
    const notices = noticesIn(group);
    const newer = group.filter(({ n, isRepeat }) => declined && n > declined.n && !isRepeat);
    const notice = decisive(newer.length > 0 ? noticesIn(newer) : notices);
    const inNotices = distinct(notices.map(({ person }) => person));
    const knownAs = distinct(group.map(({ person }) => person)).map((named) => inNotices.reduce(mergePeople, named));
    return notice ? [{ knownAs, lefts: group, notices, notice, leftAt: leftAt(notice) }] : [];
  });
}

/** Whether they have only given up the page, and are still with the company. They may have a last day ahead. */
export function isOnlyMove({ notice, notices }: Departure, now: number): boolean {
  const fromCompany = decisive(notices.filter(({ pages }) => !pages));
  return Boolean(notice.pages) && (!fromCompany || leftAt(fromCompany) > now);
}

function ownersOf(
  facts: PageFact[],
  departures: Departure[],
  handStart: Fact<'start'> | undefined,
  now: number,
): NamedOwner[] {
  const sightings = only(facts, 'seen');
  const { people = [], unsure = [], team } = sightings.at(-1) ?? {};
  const presumed = handStart?.people ?? [];
  const read = ownerInLapse(
    { text: '', who: 'people', people, unsure: people.filter((person) => isAmong(person, unsure)), team },
    {
      leavers: [...departures.flatMap(({ knownAs }) => knownAs), ...presumed],
      teams: sightings.flatMap((it) => it.team ?? []),
    },
  );
  return read.people.map((person) => {
    const departure = departures.find(({ knownAs }) => knownAs.includes(person) || isAmong(person, knownAs));
    const isGone = isAmong(person, presumed) || (departure !== undefined && departure.leftAt <= now);
    const isUnsure = !departure && !isGone && Boolean(read.unsure?.includes(person));
    return { person, departure, isGone, isUnsure, isStaying: !departure && !isGone && !isUnsure };
  });
}

/** The newest clock, with its deadline as it was last moved. A moved deadline gets the last reminder again. */
export function lastClock(facts: PageFact[]): Clock | undefined {
  const clock = newest(facts, 'clock');
  if (!clock) return undefined;
  const moves = only(after(facts, clock), 'extended', 'resumed');
  const lastCalls = moves.flatMap(({ deadline, at }) =>
    deadline && clock.lastCall && deadline - clock.lastCall > at ? deadline - clock.lastCall : [],
  );
  return {
    ...clock,
    deadline: moves.findLast(({ deadline }) => deadline)?.deadline ?? clock.deadline,
    reminders: [...clock.reminders, ...lastCalls].sort((a, b) => a - b),
    extendedBy: only(moves, 'extended').reduce((sum, { duration }) => sum + duration, 0),
  };
}

function openProposal(facts: PageFact[]): Proposal | undefined {
  const proposal = newest(facts, 'proposal');
  const news = only(after(facts, proposal), 'opened', 'withdrawing', 'settled').filter(
    ({ branch }) => branch === proposal?.branch,
  );
  if (!proposal || newest(news, 'settled')) return undefined;
  const opened = only(news, 'opened');
  return {
    ...proposal,
    opened: opened.at(-1),
    firstOpened: opened[0],
    isWithdrawing: Boolean(newest(news, 'withdrawing')),
  };
}

/**
 * The leavers to show to people. Unlike `departures`, this still has them after a freeze or a claim has ended the
 * lapse.
 */
export function leaversOf(ledger: Ledger, page: Situation, { claimantsToo = false } = {}): Departure[] {
  const { standing, takenBack, departures } = page;
  const replaced = only(standing, 'replaced').flatMap(({ lefts }) => lefts);
  const lefts = [...departures.flatMap((it) => it.lefts), ...only(after(standing, newest(standing, 'begun')), 'left')];
  const shown = unique(lefts).filter(
    ({ id, notice, asClaimant }) => !takenBack.has(notice) && !replaced.includes(id) && (claimantsToo || !asClaimant),
  );
  return departuresIn(ledger, shown, lastDecline(standing));
}

/** The owners whom the open claim takes off the page. */
export function makingWay({ owners, claim }: Situation): Person[] {
  const leavers = owners.flatMap(({ person, departure, isGone }) => departure?.knownAs ?? (isGone ? [person] : []));
  return [...leavers.filter((person) => !isAmong(person, claim?.people ?? [])), ...(claim?.replaces ?? [])];
}
