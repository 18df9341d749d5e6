/** The messages that are still to be sent: those that the facts call for, less those that the facts record as sent. */
import { DAY } from '../config/duration.js';
import { unique } from '../register/collections.js';
import { emailsIn } from '../register/person.js';
import { type Audience, isOnePerson, readerOf, SQUAD, WORK_REQUESTS } from './audience.js';
import { type EventType, eventsOf, type PageEvent } from './events.js';
import { type Fact, only, type PageFact, type Thread } from './facts.js';
import { isReviewThread } from './reviews.js';
import { type Departure, isOnlyMove, leaversOf, type Situation, situationOf } from './situation.js';
import { stateOf } from './state.js';
import { isOpen, isRunning } from './states.js';
import { type Volume, volumeFor } from './volume.js';
import type { World } from './world.js';

/** How long an ended lapse goes on trying to send its last messages. */
const PATIENCE = 3 * DAY;

export interface OwedMessage {
  to: Audience;
  /** The id of the fact that began the lapse. Empty for a page that has had none. */
  lapse: string;
  /** The page as that lapse left it, or as it stands. */
  page: Situation;
  /** Missing for the message that opens the thread. */
  event?: PageEvent;
  volume: Volume;
  thread?: Thread;
}

/** In the order in which each audience should hear them. */
export function messagesOwed(world: World, key: string): OwedMessage[] {
  const { ledger, now } = world;
  const facts = ledger.ofPage(key);
  const starts = [{ id: '', n: 0 }, ...only(facts, 'begun')];
  return starts.flatMap(({ id, n }, index) => {
    const next = starts[index + 1];
    const upToNext = facts.filter((fact) => !next || fact.n < next.n);
    if (next && (upToNext.at(-1)?.at ?? 0) + PATIENCE < now) return [];
    const page = situationOf(ledger, key, now, upToNext);
    const isCurrent = !next && isOpen(stateOf(page));
    const events = eventsOf(ledger, upToNext).filter(
      ({ fact }) => fact.n > n && (id || fact.type === 'note') && (isCurrent || fact.at + PATIENCE > now),
    );
    return owedInLapse(world, page, id, events, isCurrent && isRunning(stateOf(page)));
  });
}

function owedInLapse(
  world: World,
  page: Situation,
  lapse: string,
  events: PageEvent[],
  clockRuns: boolean,
): OwedMessage[] {
  const { ledger } = world;
  const sent = ledger.sentFor(page.key).filter((it) => it.lapse === lapse);
  const claimedIn = only(page.facts, 'claim').flatMap(({ madeIn, n }) => {
    const isOfLapse = madeIn && n > ((ledger.get(lapse) as Fact<'begun'> | undefined)?.n ?? 0);
    const hasThread = sent.some((it) => it.thread?.channel === madeIn?.channel && it.n < n);
    // A claim that was made in a Slack thread is answered there, and that thread's first message is then kept up to
    // date. Never use a review's thread, since that would overwrite its report.
    return isOfLapse && !hasThread && !isReviewThread(ledger, madeIn)
      ? [{ to: madeIn.audience, n: n - 1, thread: { channel: madeIn.channel, ts: madeIn.ts } }]
      : [];
  });
  const openings = [...claimedIn, ...sent.filter(({ kind }) => kind === 'opening')];
  const outsiders = outsidersOf(world, page);
  // A channel that the page no longer names gets no more messages. A person who was told, or a thread in which somebody
  // claimed, still hears how the lapse ends.
  const stayOn = openings.filter((it) => it.thread && (isOnePerson(it.to) || claimedIn.includes(it as never)));
  const isLosingAccess = events.some(
    ({ type, fact }) => page.freeze && (fact.type === 'sharedFreeze' || (type === 'frozen' && fact === page.freeze)),
  );

  return unique([SQUAD, WORK_REQUESTS, ...outsiders, ...stayOn.map(({ to }) => to)]).flatMap((to): OwedMessage[] => {
    const own = openings.filter((it) => it.to === to);
    const isNews = ({ type, fact }: PageEvent) => {
      if (to === WORK_REQUESTS) return true;
      if (!own[0]) return to === SQUAD;
      // An opening message never mentions another page's open freeze, so that is news however early it came.
      if (fact.n > own[0].n || (fact.type === 'sharedFreeze' && type === 'warning')) return true;
      if (to === SQUAD) return !isSaidByOpening(type, fact, own[0].n, page);
      // If the opening message was delayed, a reminder that fell due in the meantime is still sent.
      return type === 'reminder' && outsidersAt(world, page, fact.n).includes(to);
    };
    const heard = {
      ledger,
      page,
      events,
      sent: sent.filter((it) => it.to === to),
      isConcerned: outsiders.includes(to),
    };
    const news = events.flatMap((event) => {
      const isOwed = isNews(event) && !heard.sent.some(({ about }) => about === event.fact.id);
      const volume = isOwed && volumeFor(to, event, heard);
      return volume ? [{ to, lapse, page, event, volume, thread: own.at(-1)?.thread }] : [];
    });
    const hasReasonToOpen =
      to === SQUAD ? news.some(({ volume }) => volume !== 'edit') : readerOf(to) === 'channel' && isLosingAccess;
    if (lapse !== '' && own.length === 0 && to !== WORK_REQUESTS && (clockRuns || hasReasonToOpen))
      return [{ to, lapse, page, volume: 'loud' }];
    return news.filter(({ volume, thread }) => thread || volume !== 'edit');
  });
}

/**
 * Whether the squad's opening message has covered this event already. It says why the page has a clock, and describes
 * any claim that was open when it was written.
 */
function isSaidByOpening(type: EventType, fact: PageFact, openedAt: number, page: Situation): boolean {
  if (type === 'watching' || type === 'counting' || (type === 'departure' && fact.type === 'left')) return true;
  const last = page.facts.findLast((it) => it.n <= openedAt && ['claim', 'dropped', 'owned'].includes(it.type));
  return last?.type === 'claim' && (fact === last || (type === 'proposed' && fact.n > last.n));
}

function outsidersAt(world: World, { key, facts }: Situation, n: number): Audience[] {
  const then = facts.filter((fact) => fact.n <= n);
  return outsidersOf(world, situationOf(world.ledger, key, world.now, then));
}

/** Who can be reached beyond the squad. A person is found by email, never guessed from a name. */
export function outsidersOf({ settings, ledger }: World, page: Situation): Audience[] {
  const { seen, handStart, owners, now } = page;
  const channel = settings.pages[seen?.slug ?? '']?.channel ?? seen?.channel;
  // A hand start treats the named owners as gone, though no notice says so. Tell them, so that they can object.
  const overruled = owners.flatMap(
    ({ person, departure, isGone }) =>
      (handStart && isGone && (!departure || departure.leftAt > now) && person.email) || [],
  );
  return unique([
    ...(channel ? [`channel:${channel}`] : []),
    ...leaversOf(ledger, page).flatMap((departure) => peopleToAsk(departure, now)),
    ...overruled.map((email) => `colleague:${email}`),
  ]);
}

/**
 * Whom to ask for a successor: the leaver's manager and, after a move, the mover. Nobody is asked while the last day is
 * still ahead.
 */
export function peopleToAsk(departure: Departure, now: number): Audience[] {
  const { notices, knownAs, leftAt } = departure;
  if (leftAt > now) return [];
  const [manager] = emailsIn(notices.find(({ manager }) => manager)?.manager ?? '');
  const mover = isOnlyMove(departure, now) && knownAs.find(({ email }) => email)?.email;
  return [...(manager ? [`person:${manager}`] : []), ...(mover ? [`mover:${mover}`] : [])];
}
