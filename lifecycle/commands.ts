/** A command is checked against the page's situation, and gives facts or a reason why not. */

import { MINUTE } from '../config/duration.js';
import { unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { isNearMiss } from '../register/near-miss.js';
import { hasIdentifier, parseOwner } from '../register/page/owner.js';
import { matchOwner, ownerWhoMayBe } from '../register/page/owner-match.js';
import { isFullName } from '../register/page/owner-words.js';
import { emailsIn, mergePeople } from '../register/person.js';
import type { Command } from './command-schema.js';
import { saysTheSame, standingNotices } from './departures.js';
import { type Draft, type Fact, only } from './facts.js';
import { isAmong } from './people.js';
import { leftBy } from './rules/owners.js';
import type { Evidence } from './rules/rule.js';
import { type Departure, leaversOf, type Situation, situationOf } from './situation.js';
import { isOwnerless, stateOf } from './state.js';
import { isFrozen, isOpen, isRunning } from './states.js';
import type { World } from './world.js';

export type Reason =
  | {
      why:
        | 'no-page'
        | 'another-page'
        | 'exempt'
        | 'already-running'
        | 'already-due'
        | 'never-ran-out'
        | 'no-person'
        | 'up-to-date';
    }
  | { why: 'nothing-to-cancel' | 'already-cancelled' | 'no-clock' | 'extensions-off' }
  | {
      why: 'already-claimed' | 'already-owner' | 'claimant-left' | 'no-notice' | 'not-mentioned' | 'other-owner';
      people: Person[];
    }
  | { why: 'directory-says-left'; people: Person[]; evidence: string }
  | { why: 'extension-too-long'; allowed: number; left: number }
  | { why: 'extension-too-short'; deadline: number };

export type Verdict = Draft[] | ({ result: 'refused' | 'unchanged' } & Reason);

/** A command, ready to be judged. For a claim, `departed` is set if a directory says that the claimant has left. */
export type Vetted = Command & { id: string; departed?: { people: Person[]; evidence: string } };

const refused = (reason: Reason): Verdict => ({ result: 'refused', ...reason });
const unchanged = (reason: Reason): Verdict => ({ result: 'unchanged', ...reason });

export function judge(command: Vetted, page: Situation, evidence: Evidence): Verdict {
  switch (command.type) {
    case 'claim':
      return claim(command, page, evidence);
    case 'cancel':
      return cancel(command, page, evidence);
    case 'start':
      return start(command, page);
    case 'extend':
      return extend(command, page, evidence);
    case 'match':
      return match(command, page, evidence);
    case 'deployed':
      return [{ type: 'deployed', change: command.change, live: command.live, late: command.late }];
    case 'wake':
      return unchanged({ why: 'up-to-date' });
  }
}

function claim(command: Vetted & Command<'claim'>, page: Situation, evidence: Evidence): Verdict {
  const { owner, by, reason, replace, madeIn, departed } = command;
  const { reading } = evidence;
  const { who, people } = parseOwner(owner);
  if (!page.seen || page.seen.is === 'gone') return refused({ why: 'no-page' });
  if (who !== 'people' || !people.every((person) => hasIdentifier(person) || isFullName(person.name)))
    return refused({ why: 'no-person' });
  if (departed) return refused({ why: 'directory-says-left', ...departed });
  const leavers = people.filter((person) => standingNotices(evidence, person, page.key).length > 0);
  if (leavers.length > 0) return refused({ why: 'claimant-left', people: leavers });
  if (page.claim) {
    const isSame = people.every((person) => isAmong(person, page.claim?.people ?? []));
    return (isSame ? unchanged : refused)({ why: 'already-claimed', people: page.claim.people });
  }

  const named = page.seen.people;
  const isClaimant = (person: Person) => hasIdentifier(person) && isAmong(person, people);
  const replaces = named.filter(
    (person) => (replace === true || (replace && isAmong(person, [replace]))) && !isClaimant(person),
  );
  const isIdle = !isOpen(stateOf(page)) && !page.freeze && !reading?.frozenScopes.length;
  if (isIdle && replaces.length === 0 && people.every((person) => isAmong(person, named.filter(hasIdentifier)))) {
    return unchanged({ why: 'already-owner', people: named });
  }
  return [{ type: 'claim', owner, people, replaces, by, reason, madeIn }];
}

/** Allows for a sender's clock that is behind Temporal's. */
const SKEW = 5 * MINUTE;

/** Takes back one thing: the departure of `person`, or else the newest departure or hand start. */
function cancel(
  { by, reason, person, sentAt = Infinity }: Command<'cancel'>,
  page: Situation,
  evidence: Evidence,
): Verdict {
  const { claim, handStart, secondFreeze, departures, key } = page;
  const state = stateOf(page);
  const known = isOpen(state) || isFrozen(state) ? leaversOf(evidence.ledger, page, { claimantsToo: true }) : [];
  const ofPerson = person ? standingNotices(evidence, person, key) : [];
  // While no worker runs, a cancel waits, and a newer notice may arrive before it is judged. The cancel must not take
  // that notice back. The sender's clock gets some slack only if there is nothing earlier that they could have meant.
  const hasEarlier =
    handStart ?? secondFreeze ?? [...ofPerson, ...known.flatMap((it) => it.notices)].some(({ at }) => at <= sentAt);
  const isEarlier = ({ at }: Fact<'notice'>) => at <= sentAt + (hasEarlier ? 0 : SKEW);
  const toldAt = ({ lefts, notices }: Departure) =>
    lefts.findLast(({ notice }) => notices.some((it) => it.id === notice && isEarlier(it)))?.n ?? 0;
  const isMeant = (it: Departure) =>
    !person || isAmong(person, it.knownAs) || it.notices.some((notice) => ofPerson.includes(notice));
  const [departure] = known.filter((it) => toldAt(it) > 0 && isMeant(it)).sort((a, b) => toldAt(b) - toldAt(a));
  const isHandStart =
    handStart &&
    (person ? !departure && isAmong(person, handStart.people) : handStart.n > (departure ? toldAt(departure) : 0));

  const mistaken = isHandStart ? undefined : departure;
  const fromEveryFeed = unique([
    ...ofPerson,
    ...(mistaken?.notices ?? []),
    ...(mistaken?.knownAs ?? []).flatMap((it) => standingNotices(evidence, it, key)),
  ]);
  const notices = fromEveryFeed.filter((notice) =>
    fromEveryFeed.some((it) => isEarlier(it) && saysTheSame(it, notice)),
  );
  const remains = departures.some((it) => it.notices.some((notice) => !notices.includes(notice))) || handStart;
  const endsSecondFreeze =
    secondFreeze &&
    !remains &&
    (!person || only(page.facts, 'left').some(({ notice }) => notices.some(({ id }) => id === notice)));
  const takesBack = [...notices, ...(isHandStart ? [handStart] : []), ...(endsSecondFreeze ? [secondFreeze] : [])].map(
    ({ id }) => id,
  );
  const isClaimants = mistaken?.lefts.every(({ asClaimant }) => asClaimant);
  const dropped: Draft[] = claim && !person && !isClaimants ? [{ type: 'dropped', why: 'cancelled' }] : [];

  if (takesBack.length + dropped.length > 0) return [{ type: 'cancel', by, reason, takesBack }, ...dropped];
  if (person) return unchanged({ why: 'no-notice', people: [person] });
  return state === 'cancelled' || isFrozen(state)
    ? unchanged({ why: 'already-cancelled' })
    : refused({ why: 'nothing-to-cancel' });
}

function start({ by, reason, now: atOnce, sentAt }: Command<'start'>, page: Situation): Verdict {
  const { seen, now, secondFreeze, claim } = page;
  const state = stateOf(page);
  if (seen?.is !== 'eligible') return refused({ why: seen?.is === 'exempt' ? 'exempt' : 'no-page' });
  if (atOnce && (state === 'due' || state === 'proposed')) return unchanged({ why: 'already-due' });
  const hasRunOut =
    state === 'declined' || (state === 'counting' && secondFreeze?.type === 'lifted' && isOwnerless(page));
  if (atOnce && !hasRunOut) return refused({ why: 'never-ran-out' });
  if (!atOnce && (claim || isRunning(state))) return unchanged({ why: 'already-running' });
  return [{ type: 'start', by, reason, people: seen.people, enteredAt: Math.min(sentAt ?? now, now), atOnce }];
}

function extend({ by, reason, duration }: Command<'extend'>, page: Situation, { settings }: Evidence): Verdict {
  const { clock, now, seen } = page;
  const allowed = settings.clock.maxExtension;
  if (!clock || seen?.is !== 'eligible') return refused({ why: 'no-clock' });
  if (allowed === 0) return refused({ why: 'extensions-off' });
  const left = Math.max(allowed - clock.extendedBy, 0);
  if (duration > left) return refused({ why: 'extension-too-long', allowed, left });
  if (clock.deadline + duration <= now) return refused({ why: 'extension-too-short', deadline: clock.deadline });
  return [{ type: 'extended', by, reason, duration, deadline: clock.deadline + duration }];
}

/**
 * The squad says that a possible match is the leaver. Their notice then counts for the page like any other, so the
 * clock still waits for their last day and for any co-owner.
 */
function match({ by, leaver }: Command<'match'>, page: Situation, evidence: Evidence): Verdict {
  const owner = evidence.reading?.page.owner;
  if (!owner || page.seen?.is !== 'eligible')
    return refused({ why: page.seen?.is === 'exempt' ? 'exempt' : 'no-page' });
  const [notice] = standingNotices(evidence, leaver, page.key);
  if (!notice) return refused({ why: 'no-notice', people: [leaver] });
  if (page.departures.some(({ notices }) => notices.includes(notice))) return unchanged({ why: 'already-running' });
  // The button carries only one name and one address. The page may use another, so try all that the notice gave too.
  const known = mergePeople(leaver, notice.person);
  const [near, another] = owner.people.filter((person) => isNearMiss(person, notice.person));
  const named = ownerWhoMayBe(owner, leaver) ?? (another ? undefined : near) ?? ownerWhoMayBe(owner, known);
  if (!named && matchOwner(owner, known) === 'no') return refused({ why: 'not-mentioned', people: [leaver] });
  if (!named && owner.people.length > 1) return refused({ why: 'other-owner', people: owner.people });
  const [sole] = owner.people;
  if (!named && sole?.email) return refused({ why: 'other-owner', people: [sole] });
  return [{ ...leftBy(page, evidence, notice, named ?? sole ?? {}), late: true, confirmedBy: by }];
}

/** Whether people claimed the page for themselves, and not for somebody else. */
export function isOwnClaim({ by, people }: Pick<Fact<'claim'>, 'by' | 'people'>): boolean {
  return isAmong({ name: by, email: emailsIn(by)[0] }, people);
}

/** The other pages whose clocks rest on a notice that this cancel took back, and go on. */
export function clocksThatGoOn({ ledger, now }: World, { takesBack, page }: Fact<'cancel'>): string[] {
  const keys = unique(takesBack.flatMap((id) => ledger.binding(id)).map((left) => left.page));
  return keys
    .filter((key) => key !== page)
    .map((key) => situationOf(ledger, key, now))
    .filter(
      ({ clock, seen, departures }) =>
        clock &&
        seen?.is === 'eligible' &&
        departures.some(({ notices }) => notices.some(({ id }) => takesBack.includes(id))),
    )
    .flatMap(({ seen }) => seen?.slug ?? [])
    .sort();
}
