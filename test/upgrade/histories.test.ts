/** The histories that earlier versions recorded, cut off after each memo, as an upgrade could find them. */
import { defaultFailureConverter, defaultPayloadConverter } from '@temporalio/common';
import { historyFromJSON } from '@temporalio/common/lib/proto-utils.js';
import { expect, test } from 'vitest';
import { standingNotices } from '../../lifecycle/departures.js';
import { factSchema } from '../../lifecycle/facts.js';
import { Ledger } from '../../lifecycle/ledger.js';
import { messagesOwed } from '../../lifecycle/messages.js';
import { clockStops } from '../../lifecycle/rules/timing.js';
import { situationOf } from '../../lifecycle/situation.js';
import { viewOf } from '../../lifecycle/view.js';
import { eventsIn, oldRunOf, oldWatcherOf } from '../../upgrade/old-history.js';
import { factsOf } from '../../upgrade/to-facts.js';
import { ledgerOf } from '../../upgrade/workflows.js';
import { registerOf } from '../register/in-memory.js';
import { LEAVER } from '../support/sample.js';
import { recordedHistories } from '../workflows/histories.js';

const converter = {
  payloadConverter: defaultPayloadConverter,
  failureConverter: defaultFailureConverter,
  payloadCodecs: [],
};
const old = (type: string) => recordedHistories().filter((it) => it.type === type && /^0\.[12]\./.test(it.name));
const eventsOf = (history: object) => eventsIn(historyFromJSON(history), converter);
const { config: settings } = registerOf();

test.for(old('lapse'))('every moment of $name keeps its state, deadline, proposal and threads', async ({ history }) => {
  const events = await eventsOf(history);
  const moments = events.flatMap(({ kind }, index) => (kind === 'memo' ? [events.slice(0, index + 1)] : []));
  expect(moments.length).toBeGreaterThan(0);
  for (const moment of moments) {
    const { at: now, data: memo } = moment[moment.length - 1];
    const run = oldRunOf(moment, 'run');
    if (!run?.lapse || run.lapse.renamedTo) continue;
    const facts = factsOf({ ...run, lapse: run.lapse });
    expect(facts.map((fact) => factSchema.parse(fact))).toEqual(facts);

    const world = { ledger: new Ledger(facts), settings, now, slug: run.page };
    const page = situationOf(world.ledger, run.page, now);
    const view = viewOf(page, world);
    if (memo.state === 'counting') expect(clockStops(page, world)).toBe(false);
    // A memo that a new run begins with may be older than the run.
    const state = memo.state === 'counting' && memo.lapse.clock.deadline <= now ? 'due' : memo.state;
    expect([view.state, view.clock?.deadline]).toEqual([state, memo.lapse.clock?.deadline]);
    if (['proposed', 'frozen', 'lapsed', 'declined'].includes(state) && memo.lapse.link)
      expect(view.proposal).toMatchObject(memo.lapse.link);
    const reopened = messagesOwed(world, run.page).filter(({ to, event }) => !event && memo.lapse.threads[to]);
    expect(reopened).toEqual([]);
  }
});

test('a signal is waiting until its run has answered it, and never after', async () => {
  let signals = 0;
  for (const { history } of old('lapse')) {
    const events = await eventsOf(history);
    for (const [index, { kind, name, data }] of events.entries()) {
      if (
        kind !== 'signal' ||
        typeof data !== 'object' ||
        !['claim', 'cancel', 'start', 'extend', 'notice'].includes(name ?? '')
      )
        continue;
      const run = oldRunOf(events.slice(0, index + 1), 'run');
      expect(name === 'notice' ? run?.notices.length && 'notice' : run?.commands.at(-1)?.type).toBe(name);
      signals += 1;
    }
    // A run that continued as new has handed its waiting commands on.
    if (!history.events.at(-1).workflowExecutionContinuedAsNewEventAttributes)
      expect(oldRunOf(events, 'run')).toMatchObject({ commands: [], notices: [] });
  }
  expect(signals).toBeGreaterThan(20);
});

test("the watcher's departures are read from its history, less those that were cancelled", async () => {
  const remembered = async (story: string) => {
    const [{ history }] = old('watcher').filter(({ name }) => name.includes(story));
    return oldWatcherOf(await eventsOf(history))?.departures.map(({ person }) => person.email);
  };
  expect(await remembered('freeze-and-restore')).toContain('mara@example.com');
  expect(await remembered('declined-restarted-cancelled')).toEqual([]);
});

test('a cancel takes back the copy of its notice that another lapse spelt differently', async () => {
  const lapse = (person: object, more: object) => ({
    id: 'one',
    entries: {},
    threads: {},
    delivered: [],
    ...more,
    departures: [{ person, source: 'a notice', receivedAt: 1, leftAt: 1, ...more }],
  });
  const pages = [
    {
      page: 'dispatch',
      notices: [],
      lapse: lapse({ ...LEAVER, github: 'mlindqvist' }, { outcome: 'cancelled', dismissed: true }),
    },
    { page: 'billing', notices: [], lapse: lapse(LEAVER, {}) },
  ];
  const { ledger } = await ledgerOf(
    { snapshots: { latest: async () => undefined } } as never,
    pages as never,
    undefined,
  );
  expect(standingNotices({ ledger, now: 2 }, LEAVER)).toEqual([]);
});

const [mara, tomas] = [{ email: 'mara@example.com' }, { email: 'tomas@example.com' }];
const departure = (person: object, more = {}) => ({ person, source: 'a notice', receivedAt: 1, leftAt: 1, ...more });
const oldPage = (page: string, lapse: object) => ({
  page,
  notices: [],
  facts: { owner: { people: [mara, tomas] } },
  lapse: { id: page, entries: {}, threads: {}, delivered: [], ...lapse },
});
const importing = (pages: object[], watcher?: object) =>
  ledgerOf({ snapshots: { latest: async () => undefined } } as never, pages as never, watcher as never);

test('a hand start does not come to cover a later co-owner whose last day is ahead', async () => {
  const departures = [
    departure(mara, { presumed: true }),
    departure(tomas, { lastDay: '2027-09-30', leftAt: Date.parse('2027-10-01') }),
  ];
  const { ledger } = await importing([
    oldPage('dispatch', { departures, byHand: { by: 'a test', reason: 'disbanded' } }),
  ]);
  expect(situationOf(ledger, 'dispatch', 2).owners.map(({ isGone }) => isGone)).toEqual([true, false]);
});

test('a leaver whom the watcher has forgotten is not taken for cancelled while an open lapse knows them', async () => {
  const pages = [
    oldPage('radar', { departures: [departure(mara)], outcome: 'claimed' }),
    oldPage('dispatch', { departures: [departure(mara)] }),
  ];
  expect(standingNotices({ ...(await importing(pages, { departures: [], retired: [] })), now: 2 }, mara)).toHaveLength(
    1,
  );
});
