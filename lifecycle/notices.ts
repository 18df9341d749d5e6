/** Turns notices into facts, and works out what each page will make of them. */

import { DAY } from '../config/duration.js';
import { indexBy, memoize, unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { isMatchable, leaverKeys, matchOwner, ownerKeys } from '../register/page/owner-match.js';
import { isExempt, type Page } from '../register/page/page.js';
import { personKeys } from '../register/person.js';
import type { Register } from '../register/register.js';
import { findPage } from '../register/register.js';
import { decisive, isRepeat, leftAt, noticesOf, saysTheSame, standingNotices } from './departures.js';
import { type Fact, only } from './facts.js';
import { keyOf, slugToday } from './identity.js';
import { massLapse } from './mass-lapse.js';
import { namedAlike, withLinkedIdentifiers } from './people.js';
import { readingOf } from './reading.js';
import type { Notice } from './reports.js';
import { leaversOf } from './situation.js';
import { isActive, isResting } from './states.js';
import { subjectOf } from './subject.js';
import { isTakenBack } from './taken-back.js';
import { Turn } from './turn.js';
import { type LapseView, type Leaver, leaverOf, viewOf } from './view.js';
import type { World } from './world.js';

export interface Batch extends Pick<Fact<'notice'>, 'feed' | 'by' | 'at'> {
  /** The same on every attempt, so that each notice becomes one fact. */
  id: string;
  notices: Notice[];
  isConfirmed?: boolean;
}

export type Outcome =
  | {
      page: string;
      result: 'started' | 'watching' | 'unchanged' | 'resting';
      view: LapseView;
      leavers: Leaver[];
      isRepeat: boolean;
    }
  | { page: string; result: 'exempt' | 'possible-match' | 'not-named'; source?: Page; person: Person };

export interface Admission {
  /** The notices of people whom the register names, or has named. */
  known: Fact<'notice'>[];
  strangers: Fact<'notice'>[];
  outcomes: Outcome[];
  /** The pages that must take them in. */
  concerned: string[];
}

const keysOfLeaver = memoize(leaverKeys);
const pagesByOwnerKey = memoize(({ pages }: Register) => indexBy(pages.values(), ({ owner }) => ownerKeys(owner)));
const unreadablePages = memoize(({ pages }: Register) =>
  [...pages.values()].filter((page) => page.problems.length > 0 && !isExempt(page)),
);

/** The pages that name the person, or may. */
export function pagesThatMayName(register: Register, person: Person): Page[] {
  return unique(keysOfLeaver(person).flatMap((key) => pagesByOwnerKey(register).get(key) ?? []));
}

export function admit(given: World & { register: Register }, batch: Batch): Admission {
  const world = { ...given, ledger: given.ledger.with([]) };
  const { register, ledger } = world;
  const admission: Admission = { known: [], strangers: [], outcomes: [], concerned: [] };
  const heardOn = new Map<string, Fact<'notice'>[]>();
  const keys = (pages: Page[]) => pages.map(({ slug }) => keyOf(world, slug));

  for (const [index, { pages: moves, ...said }] of batch.notices.entries()) {
    const { person } = said;
    const { id, feed, by, at } = batch;
    const draft: Fact<'notice'> = { type: 'notice', id: `${id}-${index}`, at, feed, by, ...said, namedOn: [] };
    if (moves) draft.pages = keys(moves.flatMap((slug) => register.pages.get(slug) ?? []));
    const trial = { register, ledger: ledger.with([draft]) };
    const isNamed = (owner: Person) =>
      (isMatchable(owner) || moves) && noticesOf(trial, owner).some((it) => it.id === draft.id);
    const linked = withLinkedIdentifiers(world, person);
    const candidates = unique([...pagesThatMayName(register, person), ...pagesThatMayName(register, linked)]);
    const naming = candidates.filter(({ owner }) => owner.people.some(isNamed));
    draft.namedOn = keys(naming);
    if (unreadablePages(register).length > 0) draft.keptFor = keys(unreadablePages(register).slice(0, 50));
    if (isRepeat(world, draft)) draft.isRepeat = true;

    const isKnown = namedAlike(world, linked).some(isNamed);
    const notice =
      only([ledger.get(draft.id) ?? []].flat(), 'notice')[0] ?? alreadyHeld(world, draft, isKnown) ?? draft;
    ledger.add([notice]);
    (isKnown ? admission.known : admission.strangers).push(notice);

    // A page that has lost them already, or that they are claiming, need not name them.
    const earlier = unique(only(ledger.mentioning(linked), 'seen', 'claim').map(({ page }) => page))
      .flatMap((key) => only(ledger.ofPage(key), 'seen').slice(-1))
      .flatMap((seen) => slugToday(world, seen) ?? []);
    const readable = naming.filter(({ problems }) => problems.length === 0).map(({ slug }) => slug);
    admission.concerned.push(...naming.map(({ slug }) => slug));
    for (const slug of unique([...readable, ...earlier])) heardOn.set(slug, [...(heardOn.get(slug) ?? []), notice]);

    for (const source of candidates.filter(({ slug }) => moves?.includes(slug) ?? true)) {
      const isSure = naming.includes(source);
      const outcome = { page: source.slug, source, person };
      if (isExempt(source)) admission.outcomes.push(...(isSure ? [{ ...outcome, result: 'exempt' as const }] : []));
      else if (isSure ? source.problems.length > 0 : matchOwner(source.owner, person) !== 'no')
        admission.outcomes.push({ ...outcome, result: 'possible-match' });
    }
    const asked = admission.outcomes.filter(
      (it) => it.result === 'possible-match' && it.person === person && feed !== 'review',
    );
    if (asked.length > 0)
      draft.askedAbout = asked.flatMap((it) =>
        'source' in it && it.source?.problems.length === 0 ? keyOf(world, it.page) : [],
      );
    const isReported = (slug: string) =>
      readable.includes(slug) ||
      admission.outcomes.some((it) => it.page === slug && 'person' in it && it.person === person);
    for (const slug of moves?.filter((it) => !isReported(it)) ?? [])
      admission.outcomes.push({ page: slug, result: 'not-named', source: register.pages.get(slug), person });
  }

  for (const [slug, notices] of heardOn) {
    const outcome = outcomeOn(world, slug, notices, batch);
    if (!outcome) continue;
    admission.outcomes.push(outcome);
    admission.concerned.push(slug);
    const first = notices.find(({ id }) => !given.ledger.get(id));
    if (first && outcome.result === 'started' && !batch.isConfirmed)
      first.unconfirmed = [...(first.unconfirmed ?? []), keyOf(world, slug)];
  }
  return { ...admission, concerned: unique(admission.concerned) };
}

/** A daily file lists the same leavers each day. They are recorded again only now and then. */
function alreadyHeld(world: World, notice: Fact<'notice'>, isKnown: boolean): Fact<'notice'> | undefined {
  if (isKnown && notice.feed !== 'file' && notice.feed !== 'review') return undefined;
  const details = ({ person, manager, namedOn, keptFor, isRepeat }: Fact<'notice'>) =>
    JSON.stringify([personKeys(person), person.hasNamesake, manager, namedOn, keptFor, isRepeat]);
  const last = noticesOf(world, notice.person).findLast(({ pages }) => `${pages}` === `${notice.pages}`);
  const isSame =
    last && saysTheSame(last, notice) && details(last) === details(notice) && last.at + 90 * DAY > notice.at;
  return isSame && (last.isRepeat || !isTakenBack(world.ledger, last)) ? last : undefined;
}

/** Runs the page's own rules, so that a dry run says just what a real one will do. */
function outcomeOn(world: World, slug: string, notices: Fact<'notice'>[], { id, at }: Batch): Outcome | undefined {
  const subject = subjectOf(world, slug);
  const forNewPage = subject.isSuperseded &&
    world.register && {
      slug,
      key: keyOf(world, slug),
      reading: readingOf(world.register, findPage(world.register, slug)),
    };
  const { page, evidence } = new Turn({ ...world, ...(forNewPage || subject) });
  if (!evidence.reading?.page.eligible) return undefined;
  const view = viewOf(page, evidence);
  const heard = leaversOf(evidence.ledger, page, { claimantsToo: true }).filter((it) =>
    it.notices.some((notice) => notices.includes(notice)),
  );
  const repeats = notices.some(
    (it) => it.isRepeat && it.namedOn.includes(page.key) && (it.pages?.includes(page.key) ?? true),
  );
  if (heard.length === 0 && !repeats) return undefined;

  const news = heard.filter((departure) => {
    const before = decisive(departure.notices.filter((it) => !it.id.startsWith(`${id}-`)));
    return !before || leftAt(before) !== departure.leftAt;
  });
  const outcome = { page: slug, view, leavers: news.map(leaverOf), isRepeat: repeats && heard.length === 0 };
  if (isResting(view.state) || !isActive(view.state)) return { ...outcome, result: 'resting' };
  if (news.length === 0 || (page.clock && page.clock.at < at && !page.claim))
    return { ...outcome, result: 'unchanged' };
  return { ...outcome, result: page.claim || view.waitingFor.staying.length > 0 ? 'watching' : 'started' };
}

/** A page with a problem is left to `check`'s findings. */
export function eligiblePages(register: Register): Page[] {
  return [...register.pages.values()].filter(({ eligible, problems }) => eligible && problems.length === 0);
}

/** Separate notices that together would have been a mass lapse, within the last day. */
export function burstIn({
  ledger,
  register,
  now,
}: World & { register: Register }): { clocks: number; eligible: number; since: number } | undefined {
  const recent = ledger.unconfirmed().filter((notice) => notice.at > now - DAY && !isTakenBack(ledger, notice));
  const clocks = unique(recent.flatMap(({ unconfirmed = [] }) => unconfirmed)).length;
  const eligible = eligiblePages(register).length;
  return recent[0] && massLapse(clocks, eligible) && { clocks, eligible, since: recent[0].at };
}

/** The pages that have come to name a leaver loosely since the notice, or were mended to. */
export function laterPossibleMatches(world: World & { register: Register }): Outcome[] {
  const { ledger, register } = world;
  return ledger.ofType('notice').flatMap((notice) =>
    likelyPages(register)(notice).flatMap((source): Outcome[] => {
      const key = keyOf(world, source.slug);
      const standing = standingNotices(world, notice.person, key);
      const isSettled = standing.some(
        (it) => it.askedAbout?.includes(key) || ledger.binding(it.id).some(({ page }) => page === key),
      );
      const isNamed = source.owner.people.some(
        (owner) => isMatchable(owner) && noticesOf(world, owner).includes(notice),
      );
      return standing[0] === notice && !isSettled && !isNamed
        ? [{ page: source.slug, result: 'possible-match', source, person: notice.person }]
        : [];
    }),
  );
}

const likelyPages = memoize((register: Register) =>
  memoize(({ person }: Fact<'notice'>) =>
    pagesThatMayName(register, person).filter(
      ({ eligible, problems, owner }) => eligible && problems.length === 0 && matchOwner(owner, person) === 'perhaps',
    ),
  ),
);
