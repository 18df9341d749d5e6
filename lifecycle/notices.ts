/** Turns notices into facts, and works out what each page will make of them. */

import { createHash } from 'node:crypto';
import { isoDay } from '../config/dates.js';
import { DAY } from '../config/duration.js';
import { indexBy, unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { isMatchable } from '../register/page/owner-match.js';
import type { Page } from '../register/page/page.js';
import { personKeys } from '../register/person.js';
import { findPage } from '../register/register.js';
import { decisive, isRepeat, isRepeatOn, leftAt, noticesOf, saysTheSame, standingNotices } from './departures.js';
import { type Fact, newest } from './facts.js';
import { keyOf, slugToday } from './identity.js';
import { namedAlike, withLinkedIdentifiers } from './people.js';
import { type Aside, asidesFor, formerPagesOf, pagesThatMayName, pagesToKeepFor } from './possible-matches.js';
import { readingOf } from './reading.js';
import type { Notice } from './reports.js';
import { leaversOf } from './situation.js';
import { isActive } from './states.js';
import { subjectOf } from './subject.js';
import { isTakenBack } from './taken-back.js';
import { Turn } from './turn.js';
import { type LapseView, type Leaver, leaverOf, viewOf } from './view.js';
import type { ReadWorld, World } from './world.js';

export interface Batch extends Pick<Fact<'notice'>, 'feed' | 'by' | 'at'> {
  /** The same on every attempt, so that each notice becomes one fact. */
  id: string;
  notices: Notice[];
  isConfirmed?: boolean;
}

export type Outcome =
  | Aside
  | {
      page: string;
      result: 'started' | 'watching' | 'unchanged' | 'resting';
      view: LapseView;
      leavers: Leaver[];
      isRepeat: boolean;
    };

export interface Admission {
  /** The notices of people whom the register names, or has named. */
  known: Fact<'notice'>[];
  strangers: Fact<'notice'>[];
  outcomes: Outcome[];
  /**
   * The pages to wake. A notice that the ledger held already wakes none, so that a nightly file never resumes a lost
   * clock unasked.
   */
  concerned: string[];
}

export function admit(given: ReadWorld, batch: Batch): Admission {
  const world = { ...given, ledger: given.ledger.with([]) };
  const admitted = batch.notices.map((notice, index) => admitOne(world, batch, notice, index));
  const heardOn = indexBy(admitted, ({ reaches }) => reaches);
  const outcomes = [...heardOn].flatMap(([slug, heard]) => {
    const facts = heard.map(({ fact }) => fact);
    const outcome = outcomeOn(world, slug, facts, batch);
    const first = facts.find(({ id }) => !given.ledger.get(id));
    if (first && outcome?.result === 'started' && !batch.isConfirmed)
      first.unconfirmed = [...(first.unconfirmed ?? []), keyOf(world, slug)];
    return outcome ?? [];
  });
  const heard = new Set(outcomes.map(({ page }) => page));
  return {
    known: admitted.flatMap(({ fact, isKnown }) => (isKnown ? fact : [])),
    strangers: admitted.flatMap(({ fact, isKnown }) => (isKnown ? [] : fact)),
    outcomes: [...outcomes, ...admitted.flatMap(({ asides }) => asides)],
    concerned: unique(
      admitted.flatMap(({ fact, naming, reaches }) =>
        fact.id.startsWith(`${batch.id}-`) ? [...naming, ...reaches.filter((slug) => heard.has(slug))] : [],
      ),
    ),
  };
}

/**
 * The facts that record withheld notices for the audit. A row gets the same id all month, so a file that is withheld
 * every night is recorded once a month.
 */
export function withheldFacts({ ledger }: World, { at }: Batch, { known, strangers }: Admission): Fact<'withheld'>[] {
  return [...known, ...strangers]
    .filter(({ id }) => !ledger.get(id))
    .map(({ person, feed, by, lastDay, namedOn }) => {
      const said = JSON.stringify([personKeys(person), lastDay, feed, isoDay(at).slice(0, 7)]);
      const id = `withheld-${createHash('sha256').update(said).digest('hex').slice(0, 16)}`;
      return { type: 'withheld', id, at, person, feed, by, lastDay, namedOn };
    });
}

/** Adds one notice to the world's ledger. `reaches` are the pages on which it may count. */
function admitOne(world: ReadWorld, { id, feed, by, at }: Batch, notice: Notice, index: number) {
  const { register, ledger } = world;
  const { pages: moves, ...said } = notice;
  const keys = (pages: Page[]) => pages.map(({ slug }) => keyOf(world, slug));
  const draft: Fact<'notice'> = { type: 'notice', id: `${id}-${index}`, at, feed, by, ...said, namedOn: [] };
  if (moves) draft.pages = moves.map((slug) => keyOf(world, slug));

  const trial = { register, ledger: ledger.with([draft]) };
  const isMeant = (owner: Person) =>
    (isMatchable(owner) || moves) && noticesOf(trial, owner).some((it) => it.id === draft.id);
  const linked = withLinkedIdentifiers(world, said.person);
  const naming = unique([said.person, linked].flatMap((it) => pagesThatMayName(register, it))).filter(({ owner }) =>
    owner.people.some(isMeant),
  );
  const isNewsOn = (key: string) =>
    !isRepeat(world, draft, moves && key) &&
    !standingNotices(world, linked, key).some((it) => it.id !== draft.id && it.namedOn.includes(key));
  const asides = [...asidesFor(register, notice, naming), ...formerPagesOf(world, draft, linked)].map((aside) =>
    aside.result === 'exempt'
      ? { ...aside, isAhead: leftAt(draft) > world.now, isNews: isNewsOn(keyOf(world, aside.page)) }
      : aside,
  );
  const asked = asides.flatMap(({ result, source }) =>
    result === 'possible-match' && source?.problems.length === 0 ? source : [],
  );
  draft.namedOn = keys(naming);
  const unreadable = pagesToKeepFor(register, [said.person, linked]);
  if (unreadable.length > 0) draft.keptFor = keys(unreadable.slice(0, 50));
  if (asked.length > 0 && feed !== 'review') draft.askedAbout = keys(asked);
  if (moves) draft.repeatsOn = draft.pages?.filter((key) => isRepeat(world, draft, key));
  else if (isRepeat(world, draft)) draft.isRepeat = true;

  const isKnown = namedAlike(world, linked).some(isMeant);
  const fact = ledger.notice(draft.id) ?? alreadyHeld(world, draft, isKnown) ?? draft;
  ledger.add([fact]);
  // The notice may also matter to a page that does not name them today: one that did, or one that they are claiming.
  const earlier = unique(ledger.mentioning(linked).map(({ page }) => page))
    .flatMap((key) => newest(ledger.ofPage(key), 'seen') ?? [])
    .flatMap((seen) => slugToday(world, seen) ?? []);
  const slugs = [...naming.map(({ slug }) => slug), ...(moves?.filter((slug) => register.pages.has(slug)) ?? [])];
  return { fact, isKnown, asides, naming: slugs, reaches: unique([...slugs, ...earlier]) };
}

/**
 * The stored notice that this one only repeats, if any. A daily file lists the same leavers each day, and each is
 * recorded again only every 90 days.
 */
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
  const repeats = notices.some((it) => isRepeatOn(it, page.key) && it.namedOn.includes(page.key));
  if (heard.length === 0 && !repeats) return undefined;

  const news = heard.filter((departure) => {
    const before = decisive(departure.notices.filter((it) => !it.id.startsWith(`${id}-`)));
    return !before || leftAt(before) !== departure.leftAt;
  });
  const outcome = {
    page: slug,
    view,
    leavers: news.map((it) => leaverOf(it, world.now)),
    isRepeat: repeats && heard.length === 0,
  };
  if (!isActive(view.state)) return { ...outcome, result: 'resting' };
  if (news.length === 0 || (page.clock && page.clock.at < at && !page.claim))
    return { ...outcome, result: 'unchanged' };
  return { ...outcome, result: page.claim || view.waitingFor.staying.length > 0 ? 'watching' : 'started' };
}
