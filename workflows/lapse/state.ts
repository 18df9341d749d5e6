import type { Docket, Lapse, Outcome, PageFacts, State } from './docket.js';

const ENDINGS: readonly Outcome[] = ['frozen', 'lapsed', 'claimed', 'retired'];

export function isEnding(state: State | undefined): boolean {
  return ENDINGS.some((ending) => ending === state);
}

export function isResting(state: State | undefined): boolean {
  return state === 'declined' || state === 'cancelled';
}

export function isFrozen(state: State | undefined): boolean {
  return state === 'frozen' || state === 'lapsed';
}

/** The state is derived, so it cannot disagree with the clock, the claim or the proposal. */
export function stateOf(lapse: Lapse, now: number): State {
  if (lapse.claim) return 'claiming';
  if (lapse.outcome) return lapse.outcome;
  if (!lapse.clock) return 'watching';
  if (now < lapse.clock.deadline) return 'counting';
  return lapse.proposal?.opened && lapse.proposal.serves === lapse.clock.serial ? 'proposed' : 'due';
}

/** The docket's lapse, unless it has ended. */
export function openLapse({ lapse }: Docket): Lapse | undefined {
  return lapse && (lapse.claim || !isEnding(lapse.outcome)) ? lapse : undefined;
}

/** What should be open for review now: a claim outranks the deadline. */
export function wantedProposal(lapse: Lapse, now: number): { type: 'freeze' | 'claim'; serves: number } | undefined {
  if (lapse.claim) return { type: 'claim', serves: lapse.claim.serial };
  if (lapse.outcome || !lapse.clock || now < lapse.clock.deadline) return undefined;
  return { type: 'freeze', serves: lapse.clock.serial };
}

export function isOvertaken(lapse: Lapse, now: number): boolean {
  const { proposal } = lapse;
  return proposal !== undefined && (proposal.withdrawing || proposal.serves !== wantedProposal(lapse, now)?.serves);
}

/** Nothing is left to decide, though messages may still be on their way. */
export function isSettled(docket: Docket): boolean {
  const { lapse } = docket;
  const unfinished = openLapse(docket) ?? lapse?.proposal;
  return !unfinished && !docket.blocked && docket.held.length === 0;
}

export function pageFacts({ seen }: Docket): PageFacts | undefined {
  return seen?.page.eligible ? seen.page : undefined;
}

export function emptyDocket(page: string): Docket {
  return { page, inbox: [], held: [], outbox: [], receipts: [], timeline: [] };
}

/** Puts a new lapse on the docket. A proposal that the last one left open comes along, to be withdrawn. */
export function beginLapse(docket: Docket, facts: PageFacts, id: string): Lapse {
  const previous = docket.lapse;
  for (const delivery of docket.outbox) delivery.about ??= previous;
  docket.lapse = {
    id,
    departures: [],
    waitingOn: [],
    proposal: previous?.proposal && { ...previous.proposal, withdrawing: true },
    entries: { freeze: facts.freeze?.stamp, claim: facts.claimStamp },
    serial: 0,
    threads: {},
    delivered: [],
  };
  return docket.lapse;
}
