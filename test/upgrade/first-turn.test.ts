/** The rules' first turn on an upgraded lapse must find nothing to change. The lapses are as version 0.3 left them. */
import { expect, test } from 'vitest';
import { DAY } from '../../config/duration.js';
import { subjectOf } from '../../lifecycle/subject.js';
import { Turn } from '../../lifecycle/turn.js';
import { viewOf } from '../../lifecycle/view.js';
import { oldStatus } from '../../upgrade/old-formats.js';
import { ledgerOf } from '../../upgrade/workflows.js';
import { registerOf } from '../register/in-memory.js';
import { MARA, page, pathOf, TOMAS } from '../support/sample.js';

const day = (days: number) => Date.parse('2027-03-01T12:00:00Z') + days * DAY;
const mara = { name: 'Mara Lindqvist', email: 'mara@example.com' };
const tomas = { name: 'Tomas Brandt', email: 'tomas@example.com' };
const BOTH = `${MARA} and ${TOMAS}`;

const heard = (person: object, on: number, more = {}) => ({
  person,
  source: 'a notice',
  receivedAt: day(on),
  leftAt: day(on),
  ...more,
});
const clock = (from: number, to = from + 30) => ({
  serial: 1,
  startedAt: day(from),
  deadline: day(to),
  extendedBy: 0,
  reminders: [],
});
const event = (type: string, on: number, text = '') => ({ type, at: day(on), text });
const billingCounts = { departures: [heard(mara, 0)], clock: clock(0) };
const cancelledOnDay1 = [event('departure', 0, 'Mara Lindqvist (mara@example.com) has left.'), event('cancelled', 1)];

/** Upgrades `dispatch`, and `billing` if it has a lapse. Returns what the rules then make of `dispatch`. */
async function firstTurn({ owner = MARA, today, lapse, timeline, billing, remembered = [] }) {
  const { register, config: settings } = registerOf({
    [pathOf('dispatch')]: page({ owner }),
    [pathOf('billing')]: page({ owner: MARA, principals: '`billing`' }),
  });
  const old = (slug: string, fields: object, timeline = []) => ({
    ...oldStatus.parse({ page: slug, lapse: { id: slug, entries: {}, ...fields }, timeline }),
    notices: [],
  });
  const { ledger, strangers } = await ledgerOf(
    { snapshots: { latest: async () => ({ register }) } } as never,
    [old('dispatch', lapse, timeline), ...(billing ? [old('billing', billing)] : [])] as never,
    { departures: remembered, retired: [] } as never,
  );
  ledger.add(strangers);
  const world = { ledger, register, settings, now: day(today) };
  const turn = new Turn({ ...world, ...subjectOf(world, 'dispatch') });
  const view = viewOf(turn.page, turn.evidence);
  return { state: view.state, deadline: turn.page.clock?.deadline };
}

test.for([
  {
    name: 'a backdated clock keeps its deadline',
    today: 1,
    lapse: { departures: [heard(mara, 0, { learnedAt: day(-20), leftAt: day(-20) })], clock: clock(-20) },
    stays: { state: 'counting', deadline: day(10) },
  },
  {
    name: 'a clock keeps its deadline after an earlier leaver was put on the page',
    owner: BOTH,
    today: 6,
    lapse: { departures: [heard(mara, 0), heard(tomas, 5)], clock: clock(0) },
    remembered: [heard(tomas, -10), heard(mara, 0)],
    stays: { state: 'counting', deadline: day(30) },
  },
  {
    name: 'a clock goes on though it rests on the hand start of the lapse before',
    owner: BOTH,
    today: 41,
    lapse: { departures: [heard(tomas, 0, { presumed: true }), heard(mara, 40)], clock: clock(40) },
    stays: { state: 'counting', deadline: day(70) },
  },
  {
    name: "another page's copy of a notice does not wake a declined freeze",
    today: 40,
    lapse: { departures: [heard(mara, -5, { lastDay: '2027-02-28' })], clock: clock(0), outcome: 'declined' },
    billing: billingCounts,
    stays: { state: 'declined' },
  },
  {
    name: "the watcher's notice does not wake a freeze that was declined after a move",
    today: 40,
    lapse: { departures: [heard(mara, 1, { pages: ['dispatch'] })], clock: clock(1), outcome: 'declined' },
    remembered: [heard(mara, 0)],
    stays: { state: 'declined' },
  },
  {
    name: "a cancel in an earlier lapse holds against another page's copy",
    owner: BOTH,
    today: 3,
    lapse: { departures: [heard(tomas, 2)] },
    timeline: cancelledOnDay1,
    billing: billingCounts,
    stays: { state: 'watching' },
  },
  {
    name: 'a cancelled hand start does not bring back the notice that was cancelled before it',
    today: 4,
    lapse: {
      departures: [heard(mara, 2, { presumed: true, dismissed: true })],
      byHand: { by: 'a test', reason: 'disbanded' },
      clock: clock(2),
      outcome: 'cancelled',
    },
    timeline: [...cancelledOnDay1, event('cancelled', 3)],
    billing: billingCounts,
    stays: { state: 'cancelled' },
  },
  {
    name: "a claimant who left starts no clock before the owner's last day",
    owner: 'unassigned, Routing',
    today: 3,
    lapse: { departures: [heard(mara, 0, { lastDay: '2027-03-20', leftAt: day(19.5) }), heard(tomas, 2)] },
    timeline: [event('abandoned', 2, 'The claim is dropped: Tomas Brandt (tomas@example.com) has left.')],
    stays: { state: 'watching' },
  },
])('$name', async ({ stays, ...before }) => {
  expect(await firstTurn(before)).toEqual(stays);
});

test("a cancel of one owner's notice does not take back the other's", async () => {
  const timeline = [event('departure', 0, 'Tomas Brandt (tomas@example.com) has left.'), event('cancelled', 1)];
  const lapse = { departures: [heard(mara, 2)], clock: clock(2) };
  const { ledger } = await ledgerOf(
    { snapshots: { latest: async () => undefined } } as never,
    [
      { page: 'dispatch', facts: { owner: { people: [mara] } }, lapse, timeline },
      { page: 'billing', lapse: billingCounts },
    ].map((old) => ({
      ...old,
      notices: [],
      lapse: { id: old.page, entries: {}, threads: {}, delivered: [], ...old.lapse },
    })) as never,
    undefined,
  );
  expect(ledger.ofType('cancel')).toEqual([]);
});
