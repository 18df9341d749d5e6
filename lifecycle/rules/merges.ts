/** Freezes, restores and claims. Only the base branch says that one has happened, or has been reverted. */

import { byPrincipal, without } from '../../register/collections.js';
import { pendingFreezes } from '../../register/plans/drift.js';
import { leastDeadline } from '../clock.js';
import { after, type Draft, type Fact, newest, only } from '../facts.js';
import { keyOf } from '../identity.js';
import { isAmong } from '../people.js';
import { canPlanFreeze, entryId, openEntry, type Reading } from '../reading.js';
import { type Situation, situationOf } from '../situation.js';
import { hasLostOwner, isCancelled, stateOf } from '../state.js';
import { isActive } from '../states.js';
import { type Evidence, withReading } from './rule.js';

export const mergeWasReverted = withReading(({ standing }, { page }) => {
  const merge = newest(standing, 'frozen', 'lifted', 'owned');
  if (!merge?.entry || page.log.some((entry) => entryId(entry) === merge.entry)) return undefined;
  if (merge.type !== 'owned') return { type: 'reverted', undoes: merge.id };
  // The entry is gone from the log. If the page still has its new owners, somebody only tidied the log. Record that, so
  // that a later change of owner is not taken for a revert either.
  if (only(after(standing, merge), 'answered').some(({ entry }) => entry === merge.entry)) return undefined;
  const keepsOwners = merge.people.every((person) => isAmong(person, page.owner.people));
  return keepsOwners ? { type: 'answered', entry: merge.entry } : { type: 'reverted', undoes: merge.id };
});

const namesSomebody = ({ owners }: Situation) => owners.some(({ isUnsure }) => !isUnsure);

/** The freeze or restore that the page's log ends on, if the ledger has not recorded it yet. */
export function unrecordedEntry({ standing }: Situation, { page }: Reading) {
  const entry = openEntry(page);
  const id = entry && entryId(entry);
  const isRecorded = only(standing, 'frozen', 'lifted', 'answered', 'owned').some(
    (fact) => (fact.type === 'owned' ? fact.answers : fact.entry) === id,
  );
  return isRecorded ? undefined : entry;
}

export const entryHasLanded = withReading((page, reading, evidence) => {
  const entry = unrecordedEntry(page, reading);
  if (!entry) return undefined;
  const id = entryId(entry);
  const isNews = entry.type === 'freeze' && newest(page.facts, 'begun');
  if (namesSomebody(page) && !isNews) return { type: 'answered', entry: id };
  if (entry.type === 'freeze') return frozen(page, reading, evidence, entry.scopes, id);
  // If the ledger has no freeze for this restore, the entry may be old or copied from another page. Nobody has then
  // been warned, so give the least notice.
  const least = newest(page.facts, 'frozen', 'proposal') ? 0 : leastDeadline(page.now, evidence.settings.clock);
  const { scopes, until = 0, reason, by } = entry;
  return { type: 'lifted', entry: id, scopes, until: Math.max(until, least), reason, by };
});

function frozen(
  { proposal }: Situation,
  { effect }: Reading,
  { changes, review }: Evidence,
  logged: Fact<'frozen'>['scopes'],
  entry?: string,
): Draft {
  const planned = logged.length > 0 || proposal?.kind !== 'freeze' ? logged : (proposal.opened?.scopes ?? []);
  const scopes = without(planned, [...(effect?.removed ?? []), ...(effect?.kept ?? [])]);
  const surviving = [...(effect?.removed ?? []), ...(effect?.surviving ?? [])];
  return { type: 'frozen', entry, scopes, missed: without(planned, scopes), surviving, changes, by: review?.settledBy };
}

/** A reviewer may reword the entry so that it is not recognised. The owner field then shows the merge. */
export const rewordedFreezeHasLanded = withReading((page, reading, evidence) => {
  const { proposal, owners, facts } = page;
  const isMerged = proposal?.kind === 'freeze' && evidence.review?.status === 'merged' && evidence.review.isConfirmed;
  const isRecorded = newest(after(facts, proposal), 'frozen', 'lifted', 'owned');
  const namedSomebody = only(facts, 'seen').findLast(({ n }) => proposal && n < proposal.n)?.people.length;
  const tookScopes = without(proposal?.opened?.scopes ?? [], [
    ...(reading.effect?.removed ?? []),
    ...(reading.effect?.kept ?? []),
  ]).length;
  return (
    Boolean(isMerged && !isRecorded && owners.length === 0 && (namedSomebody || tookScopes)) &&
    frozen(page, reading, evidence, [])
  );
});

export const claimHasLanded = withReading((page, reading, evidence) => {
  const { claim, proposal } = page;
  const { owner, lastClaim } = reading.page;
  const first = only(page.facts, 'proposal').find(({ serves }) => serves === claim?.id);
  const hasEntry = first && lastClaim && entryId(lastClaim) !== first.lastClaim;
  const isMerged = proposal?.kind === 'claim' && evidence.review?.status === 'merged' && evidence.review.isConfirmed;
  if (!claim || !(hasEntry || isMerged) || !owner.people.some((person) => isAmong(person, claim.people)))
    return undefined;
  const planned = (proposal?.kind === 'claim' && proposal.opened?.scopes) || [];
  const held = [...(reading.effect?.removed ?? []), ...(reading.effect?.kept ?? [])];
  const missed = reading.page.eligible ? without(planned, held) : [];
  const { changes, review } = evidence;
  return {
    ...owned(page, reading),
    byClaim: true,
    scopes: without(planned, missed),
    missed,
    changes,
    by: review?.settledBy,
  };
});

/** The lapse ends when an edit puts somebody who is clearly a person, and still here, in the leaver's place. */
export const pageIsOwned = withReading((page, reading) => {
  const { owners, claim, freeze, facts, recent } = page;
  const isOwned =
    owners.some(({ isStaying }) => isStaying) && owners.every(({ departure, isGone }) => !departure && !isGone);
  // An edit of the owner restores no scope, so it does not end an open claim that would. Nor does it end a claim where
  // nobody left.
  if (!isOwned || !reading.page.eligible || (claim && (reading.frozenScopes.length > 0 || !hasLostOwner(page))))
    return undefined;
  const stillNamed = [
    ...only(recent, 'left').map(({ person }) => person),
    ...only(recent, 'start').flatMap(({ people }) => people),
  ];
  const ends = hasLostOwner(page)
    ? newest(facts, 'cancel', 'seen', 'reverted')?.type !== 'cancel'
    : (freeze && newest(facts, 'begun')) ||
      (isCancelled(page) && !owners.some(({ person }) => isAmong(person, stillNamed)));
  return Boolean(ends) && owned(page, reading);
});

function owned({ freeze, secondFreeze }: Situation, { page, frozenScopes }: Reading): Draft<'owned'> {
  const last = page.log.at(-1);
  const answers = secondFreeze?.type === 'lifted' ? secondFreeze.entry : freeze?.entry;
  return {
    type: 'owned',
    people: page.owner.people,
    byClaim: false,
    scopes: [],
    missed: frozenScopes,
    entry: last && entryId(last),
    answers,
  };
}

export const freezeIsAnswered = withReading((page) => {
  const { freeze, secondFreeze } = page;
  const entry = secondFreeze?.type === 'lifted' ? secondFreeze.entry : freeze?.entry;
  return Boolean((freeze ?? secondFreeze) && namesSomebody(page)) && { type: 'answered', entry };
});

/**
 * A client that was spared because another page lists it is frozen once all those pages have lapsed. See "Shared
 * clients are spared" in docs/rules.md.
 */
export const sharedClientIsUnowned = withReading((page, reading, evidence) => {
  if (!canPlanFreeze(reading)) return undefined;
  const { freeze, secondFreeze, recent, claim, now } = page;
  const { register, ledger, slug } = evidence;
  if (secondFreeze?.type === 'refreeze' && reading.effect?.removed.length === 0) {
    return { type: 'cancel', by: 'lapse', reason: '', takesBack: [secondFreeze.id], follows: secondFreeze.id };
  }
  const pending =
    freeze && register && !claim && !hasLostOwner(page) && pendingFreezes(register).find((it) => it.page === slug);
  if (!pending || pending.sharers.some((other) => isActive(stateOf(situationOf(ledger, keyOf(evidence, other), now)))))
    return undefined;
  const refused = only(recent, 'cancel').flatMap(({ takesBack, follows }) => (follows ? [] : takesBack));
  const asked = only(recent, 'refreeze').flatMap(({ id, scopes }) => (refused.includes(id) ? scopes : []));
  return without(pending.scopes, asked).length > 0 && { type: 'refreeze', scopes: byPrincipal(pending.scopes) };
});
