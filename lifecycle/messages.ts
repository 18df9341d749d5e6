/** The messages that are owed: what the facts say should be told, less what they say was sent. */
import { DAY } from '../config/duration.js';
import { unique } from '../register/collections.js';
import { emailsIn } from '../register/person.js';
import { type Audience, SQUAD, WORK_REQUESTS } from './audience.js';
import { eventsOf, type PageEvent } from './events.js';
import { type Fact, only, type Thread } from './facts.js';
import { leaversOf, type Situation, situationOf } from './situation.js';
import { stateOf } from './state.js';
import { isOpen, isRunning } from './states.js';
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
      ({ fact, tell }) => tell && fact.n > n && (id || fact.type === 'note') && (isCurrent || fact.at + PATIENCE > now),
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
  const sent = world.ledger.sentFor(page.key).filter((it) => it.lapse === lapse);
  const claimedIn = only(page.facts, 'claim').flatMap(({ madeIn, n }) => {
    const isOfLapse = madeIn && n > ((world.ledger.get(lapse) as Fact<'begun'> | undefined)?.n ?? 0);
    const hasThread = sent.some((it) => it.thread?.channel === madeIn?.channel && it.n < n);
    return isOfLapse && !hasThread
      ? [{ to: madeIn.audience, n: n - 1, thread: { channel: madeIn.channel, ts: madeIn.ts } }]
      : [];
  });
  const openings = [...claimedIn, ...sent.filter(({ kind }) => kind === 'opening')];
  const outsiders = outsidersOf(world, page);
  // A channel that the page no longer names hears no more. A person hears how it ends.
  const stayOn = openings.filter(
    (it) => it.thread && (!it.to.startsWith('channel:') || claimedIn.includes(it as never)),
  );

  return unique([SQUAD, WORK_REQUESTS, ...outsiders, ...stayOn.map(({ to }) => to)]).flatMap((to): OwedMessage[] => {
    const own = openings.filter((it) => it.to === to);
    const openedAt = own[0]?.n ?? Infinity;
    const isFor = ({ type, tell, fact }: PageEvent) => {
      if (to === WORK_REQUESTS)
        return (type === 'proposed' && fact.type === 'opened' && fact.branch === page.proposal?.branch) || tell === to;
      if (to === SQUAD)
        return tell !== WORK_REQUESTS && !(own.length > 0 && isSaidByOpening(type) && fact.n <= openedAt);
      if (tell !== 'everyone' || own.length === 0) return false;
      // An opening message that was held up does not stand in for the reminder that fell due meanwhile.
      return fact.n > openedAt || (type === 'reminder' && outsidersAt(world, page, fact.n).includes(to));
    };
    const news = events.filter(
      (event) =>
        !isStale(event, events, page) && isFor(event) && !sent.some((it) => it.to === to && it.about === event.fact.id),
    );
    const needsOpening =
      lapse !== '' &&
      own.length === 0 &&
      (to === SQUAD ? news.length > 0 || clockRuns : clockRuns && to !== WORK_REQUESTS);
    return needsOpening
      ? [{ to, lapse, page }]
      : news.map((event) => ({ to, lapse, page, event, thread: own.at(-1)?.thread }));
  });
}

const isSaidByOpening = (type: PageEvent['type']) => type === 'watching' || type === 'counting';

/** After an outage only the newest reminder is sent, and none that later news has made untrue. */
function isStale({ type, fact }: PageEvent, events: PageEvent[], page: Situation): boolean {
  if (type !== 'reminder' && type !== 'nudge') return false;
  if (type === 'reminder' && stateOf(page) !== 'counting') return true;
  return events.some((later) => later.fact.n > fact.n && (later.tell === 'everyone' || later.type === type));
}

function outsidersAt(world: World, { key, facts }: Situation, n: number): Audience[] {
  const then = facts.filter((fact) => fact.n <= n);
  return outsidersOf(world, situationOf(world.ledger, key, world.now, then));
}

/** Who can be reached on the counterpart's side. A person is found by email, never guessed from a name. */
export function outsidersOf({ settings, ledger }: World, page: Situation): Audience[] {
  const { seen, handStart, owners } = page;
  const channel = settings.pages[seen?.slug ?? '']?.channel ?? seen?.channel;
  const managers = leaversOf(ledger, page).flatMap(({ notices }) =>
    emailsIn(notices.find(({ manager }) => manager)?.manager ?? '').slice(0, 1),
  );
  // Nobody has said that these owners left, so they are told of a clock that was started over their heads.
  const overruled = owners.flatMap(
    ({ person, departure, isGone }) => (handStart && isGone && !departure && person.email) || [],
  );
  return unique([
    ...(channel ? [`channel:${channel}`] : []),
    ...managers.map((email) => `person:${email}`),
    ...overruled.map((email) => `colleague:${email}`),
  ]);
}
