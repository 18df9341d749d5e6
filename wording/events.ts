/**
 * The text for each thing that happens to a page. It is made from facts alone, so it reads the same at any later time.
 */

import { isoDay, isoMinute } from '../config/dates.js';
import { formatDuration } from '../config/duration.js';
import { shellWord } from '../config/shell.js';
import { isOwnClaim } from '../lifecycle/commands.js';
import { whatWasReverted } from '../lifecycle/drift.js';
import { addedToFreeze, type PageEvent, proposalOf, touchesOwnAccess } from '../lifecycle/events.js';
import { type Deployment, type Fact, only, type RosterChanges } from '../lifecycle/facts.js';
import type { Ledger } from '../lifecycle/ledger.js';
import { type Departure, departuresIn, leaversOf, type Situation, situationOf } from '../lifecycle/situation.js';
import { isInDoubt, stateOf } from '../lifecycle/state.js';
import { leaverOf } from '../lifecycle/view.js';
import { byPrincipal, describeScopes, unique, without } from '../register/collections.js';
import type { PrincipalScopes } from '../register/facts.js';
import { describePerson } from '../register/person.js';
import {
  describeBlackout,
  describeHandStart,
  describeLeaver,
  describePeople,
  describeRefreeze,
  describeReprieve,
  SPELL_IT_OUT,
  sentences,
  sourceOf,
  startAdvice,
  whyWatching,
} from './sentences.js';

export interface Said {
  text: string;
  by?: string;
  link?: Link;
}

export interface Link {
  branch?: string;
  url?: string;
}

export function describeEvent(event: PageEvent, ledger: Ledger): Said {
  const { fact, before } = event;
  const branch = 'branch' in fact ? fact.branch : undefined;
  const page = situationOf(ledger, fact.page, fact.at, before);
  const isMerge = fact.type === 'frozen' || (fact.type === 'owned' && fact.byClaim);
  const opened =
    fact.type === 'opened'
      ? fact
      : isMerge || fact.type === 'nudge'
        ? page.proposal?.opened
        : only(before, 'opened').findLast((it) => it.branch === branch);
  const link =
    fact.type === 'note' ? fact.url && { url: fact.url } : opened && { branch: opened.branch, url: opened.url };
  const by =
    fact.type === 'left' ? (fact.confirmedBy ?? ledger.notice(fact.notice)?.by) : 'by' in fact ? fact.by : undefined;
  return { text: textOf(event, page, ledger), by, link: link || undefined };
}

/** `page` is the situation just before the event. */
function textOf({ type, fact, before }: PageEvent, page: Situation, ledger: Ledger): string {
  const slug = page.seen?.slug ?? '';
  switch (fact.type) {
    case 'seen':
      if (type === 'renamed') return `The page ${slug} is now called ${fact.slug}. Its lapse goes on under that name.`;
      return sentences(
        fact.is === 'gone'
          ? 'The page is no longer in the register.'
          : 'Only Actuation and Projection pages lapse, and this is no longer one.',
        'The lapse has ended.',
        ...(fact.heirs ?? []).map(describeHeir),
        fact.heirs?.length === 0 &&
          'Its clock was for this page alone. If the system gets another page that nobody owns, run: lapse start NEW-NAME --reason "…"',
      );
    case 'left': {
      const [leaver] = departuresIn(ledger, [fact]).map((it) => leaverOf(it, fact.at));
      if (!leaver) return `${describePerson(fact.person)} has left.`;
      return type === 'repeat'
        ? `Heard again of ${describePerson(leaver.person)}, from ${sourceOf(leaver)}.`
        : describeLeaver(leaver, fact.at);
    }
    case 'start':
      return describeHandStart(fact);
    case 'refreeze':
      return describeRefreeze(fact.scopes);
    case 'lifted':
      return describeReprieve(fact);
    case 'watching':
      return whyWatching(fact);
    case 'clock':
      return `The clock is running. The page needs an owner by ${isoMinute(fact.deadline)}.`;
    case 'blackout':
      return describeBlackout(fact);
    case 'extended':
      return `${fact.by} extended the clock by ${formatDuration(fact.duration)} (${fact.reason}). The deadline is now ${isoMinute(fact.deadline)}.`;
    case 'resumed': {
      const why = {
        return: 'The page is back, and so is its lapse.',
        recovery: 'Temporal had lost this lapse. It goes on from the ledger.',
        'other-clients': 'The page now lists other clients, whose users have had no warning.',
      };
      return sentences(
        why[fact.after],
        fact.deadline !== undefined && `The deadline is now ${isoMinute(fact.deadline)}.`,
      );
    }
    case 'reverted':
      return `The ${whatWasReverted(ledger, fact)} was reverted: the base branch no longer holds it.`;
    case 'cancel':
      return describeCancel(fact, page, ledger);
    case 'claim':
      return describeClaim(fact, page);
    case 'dropped':
      return `The claim of ${describePeople(page.claim?.people ?? [])} is dropped${fact.why === 'claimant-left' ? ', because they have left or given up the page' : ''}.`;
    case 'opened': {
      if (type !== 'refreshed') return announcement(fact, page);
      const added = describeScopes(addedToFreeze(fact, before), 'from');
      return `The base branch changed, so the proposal has a fresh commit. ${added && `It now also removes ${added}. `}It needs reviewing again.`;
    }
    case 'nudge':
      return `The ${page.proposal?.kind} is still waiting for a person to merge or close it (opened ${isoDay(page.proposal?.firstOpened?.at ?? fact.at)}).`;
    case 'settled':
      return describeUnmerged(fact, page);
    case 'frozen':
      return sentences(
        fact.scopes.length > 0
          ? `The freeze is merged. It removed ${describeScopes(fact.scopes, 'from')}. That takes effect with the next deployment.`
          : `The lapse is recorded on the page.${touchesOwnAccess(fact) ? '' : ' No scope was removed.'}`,
        Boolean(fact.missed?.length) &&
          `The roster differs from the proposal: it still holds ${describeScopes(fact.missed ?? [])}.`,
        ...describeChanges(fact.changes, { lost: [...fact.scopes, ...(fact.missed ?? [])] }),
        fact.surviving.length > 0 && `It is partial. These may still write: ${describeScopes(fact.surviving)}.`,
        fact.scopes.length > 0 && (page.claim ? 'The open claim will restore it.' : 'A claim restores it at any time.'),
      );
    case 'owned': {
      const missed = fact.missed?.length ? describeScopes(fact.missed) : undefined;
      const owners = describePeople(fact.people);
      if (!fact.byClaim)
        return sentences(
          `The page now names ${owners}.`,
          page.clock && 'The clock has ended.',
          missed && `The roster still lacks ${missed}, which a claim restores.`,
        );
      return sentences(
        `The claim is merged. The page is owned by ${owners}.`,
        fact.scopes.length > 0 &&
          `It restored ${describeScopes(fact.scopes, 'to')}. That takes effect with the next deployment.`,
        missed && `The roster differs from the proposal: it still lacks ${missed}.`,
        ...describeChanges(fact.changes, { gained: fact.scopes }),
      );
    }
    case 'sharedFreeze':
      return fact.branch
        ? `It shares a client with another system, and now neither has an owner. A change that removes ${describeScopes(fact.scopes, 'from')} is open for review. That access stays if either gets an owner first.`
        : `Another page's freeze has removed ${describeScopes(fact.scopes, 'from')}, a client that they share.`;
    case 'deployed':
      return describeDeployment(
        fact,
        only(before, 'deployed').findLast(({ change }) => change === fact.change),
        ledger,
      );
    case 'note':
      return fact.text;
    default:
      return 'Reminder';
  }
}

function describeHeir({ slug, isPossibleMatch, isDamaged }: NonNullable<Fact<'seen'>['heirs']>[number]): string {
  if (isDamaged)
    return `${slug} may be the same page, but it is damaged, so the clock does not carry over. Mend it, and check that it has a clock: lapse status ${shellWord(slug)}`;
  const advice = isPossibleMatch
    ? `If it means the same owner, ${SPELL_IT_OUT}`
    : `If nobody owns it, run: lapse start ${shellWord(slug)} --reason "…"`;
  return `${slug} lists one of its clients, but counts as another page, so the clock does not carry over. ${advice}`;
}

function describeCancel({ by, reason, takesBack, follows }: Fact<'cancel'>, page: Situation, ledger: Ledger): string {
  if (follows && takesBack.includes(follows))
    return 'Another page needs the shared client again, so there is nothing more to freeze.';
  const leavers = leaversOf(ledger, page, { claimantsToo: true });
  const isMistaken = ({ notices }: Departure) => notices.some(({ id }) => takesBack.includes(id));
  const stands = ({ notices }: Departure) => notices.some(({ id }) => !takesBack.includes(id));
  const names = (departures: Departure[]) => describePeople(departures.flatMap(({ knownAs }) => knownAs.slice(0, 1)));
  const [mistaken, standing] = [names(leavers.filter(isMistaken)), names(leavers.filter(stands))];
  const what = [
    mistaken && `${leavers.some((it) => isMistaken(it) && stands(it)) ? 'a' : 'the'} notice of ${mistaken}`,
    page.handStart && takesBack.includes(page.handStart.id) && 'the clock that was started by hand',
    page.secondFreeze && takesBack.includes(page.secondFreeze.id) && 'the second freeze',
  ].filter(Boolean);
  const isOver = !standing && !(page.handStart && !takesBack.includes(page.handStart.id)) && what.length > 0;
  return sentences(
    `Correction: ${by} cancelled ${isOver ? 'this lapse' : takesBack.length > 0 ? 'a mistake' : 'the claim'} (${reason}).`,
    what.length > 0 && `That takes back ${what.join(' and ')}.`,
    standing && `The departure of ${standing} stands.`,
    page.freeze && !page.clock
      ? `The freeze is already merged, and a cancel restores nothing. To get the scopes back now: lapse restore ${shellWord(page.seen?.slug ?? '')} --reason "…". A claim restores them for good, and the earlier owner may make one.`
      : isOver && 'Disregard the reminders.',
  );
}

function describeClaim(claim: Fact<'claim'>, { clock, freeze }: Situation): string {
  const { by, reason, people, replaces } = claim;
  const who = describePeople(people);
  const instead = replaces.length > 0 ? ` in place of ${describePeople(replaces)}` : '';
  const effect = clock
    ? 'The clock is stopped while the change is reviewed.'
    : freeze
      ? 'The change restores what the freeze took, and names any scope that a person must put back instead.'
      : 'The page names them once the change is merged.';
  return `${isOwnClaim(claim) ? `${who} claimed the page` : `${by} claimed the page for ${who}`}${instead}${reason ? ` (${reason})` : ''}. ${effect}`;
}

function announcement({ scopes: rows, partial }: Fact<'opened'>, { proposal, claim }: Situation): string {
  const scopes = describeScopes(rows, proposal?.kind === 'claim' ? 'to' : 'from');
  if (proposal?.kind === 'claim') {
    const caveat = partial ? ' It cannot restore every scope, and names those that a person must put back.' : '';
    return `The change that records the new owner${claim ? `, ${describePeople(claim.people)},` : ''}${scopes && ` and restores ${scopes}`} is open for review.${caveat}`;
  }
  const effect = scopes ? `removes ${scopes}` : 'records the lapse, with no scope to remove';
  const caveat = partial ? ' It is partial: it names possible writes that stay.' : '';
  return `Nobody claimed the page in time. The freeze is open for review. It ${effect}.${caveat} A claim still stops it.`;
}

function describeUnmerged(fact: Fact<'settled'>, page: Situation): string {
  const kind = proposalOf(page.facts, fact.branch)?.kind;
  const changes = describeChanges(fact.changes);
  if (fact.outcome === 'withdrawn') {
    return touchesOwnAccess(fact)
      ? sentences(`The roster changed while the ${kind} was open.`, ...changes)
      : `Closed ${fact.branch}, because ${whyWithdrawn(page)}.`;
  }
  if (kind === 'freeze')
    return sentences(
      `The freeze was closed without merging${touchesOwnAccess(fact) ? '' : ', so access is unchanged'}.`,
      ...changes,
      startAdvice(page.seen?.slug ?? ''),
    );
  const next = page.clock ? 'The original deadline stands.' : 'The page stays as it was.';
  return sentences('The claim was closed without merging.', ...changes, next);
}

export function whyWithdrawn(page: Situation): string {
  const state = stateOf(page, page.freeze?.scopes);
  if (page.seen?.is === 'gone' || page.proposal?.slug !== page.seen?.slug)
    return page.proposal ? 'the page is gone or renamed' : 'no lapse follows it';
  if (isInDoubt(page) && !page.claim) return 'it is not clear who owns the page';
  return state ? `the lapse is now ${state}` : 'the claim was dropped';
}

function describeDeployment(fact: Fact<'deployed'>, last: Fact<'deployed'> | undefined, ledger: Ledger): string {
  const what = ledger.get(fact.change)?.type === 'frozen' ? 'freeze' : 'restore';
  const notIn =
    (list: Deployment[] = []) =>
    ({ environment }: Deployment) =>
      !list.some((it) => it.environment === environment);
  return sentences(
    ...fact.live
      .filter(notIn(last?.live))
      .map(
        ({ environment, commit, at }) =>
          `The ${what} is live in ${environment} since ${isoMinute(at)}, with commit ${commit.slice(0, 12)}.`,
      ),
    ...(last?.live ?? [])
      .filter(notIn(fact.live))
      .map(({ environment }) => `The ${what} is no longer live in ${environment}, which runs a commit without it.`),
    ...fact.late
      .filter((name) => !last?.late.includes(name))
      .map((name) => `The ${what} is merged, but no deployment to ${name} has reported it. Deploy the roster there.`),
  );
}

/** How the roster changed beyond what the merged entry accounts for. */
function describeChanges(
  changes: RosterChanges | undefined,
  recorded: { lost?: PrincipalScopes[]; gained?: PrincipalScopes[] } = {},
): string[] {
  const { lost = [], gained = [], incomplete = false } = changes ?? {};
  const unrecorded = without(lost, recorded.lost ?? []);
  const say = (rows: PrincipalScopes[], words: (scopes: string) => string) =>
    rows.length > 0 ? [words(describeScopes(byPrincipal(rows)))] : [];
  const shared = lost.filter(({ sharers }) => sharers.length > 0);
  const pages = unique(shared.flatMap(({ sharers }) => sharers)).join(', ');
  return [
    ...say(
      unrecorded.filter(({ isOwn }) => isOwn),
      (scopes) => `The roster lost ${scopes} with no change-log entry, so a claim will not restore that.`,
    ),
    ...say(
      unrecorded.filter(({ isOwn }) => !isOwn),
      (scopes) => `Also gone from the roster, though not proposed here: ${scopes}.`,
    ),
    ...say(without(gained, recorded.gained ?? []), (scopes) => `The roster gained ${scopes}, which no entry records.`),
    ...say(shared, (scopes) => `Other pages lost access too: ${pages}, through ${scopes}.`),
    ...(incomplete ? ['The roster could not be compared in full, so check its history.'] : []),
  ];
}
