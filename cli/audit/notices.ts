/** A row for every notice, on each page that it concerns. */

import type { WaitingNotice } from '../../client/lapses.js';
import { standingNotices } from '../../lifecycle/departures.js';
import { type Fact, newest } from '../../lifecycle/facts.js';
import { keyOf } from '../../lifecycle/identity.js';
import type { Ledger } from '../../lifecycle/ledger.js';
import { outcomesOf } from '../../lifecycle/notice-outcomes.js';
import { laterPossibleMatches } from '../../lifecycle/possible-matches.js';
import type { ReadWorld } from '../../lifecycle/world.js';
import { indexBy, unique } from '../../register/collections.js';
import { describePerson } from '../../register/person.js';
import { unreadablePages } from '../../register/register.js';
import { AUDIT, describeOutcome } from '../../wording/audit.js';
import type { Entry } from './row.js';

/** `lasting` is the copy of the ledger that the repository keeps, which survives the loss of Temporal. */
export function noticeRows(world: ReadWorld, lasting: Ledger, waiting: WaitingNotice[]): Entry[] {
  const { ledger, register } = world;
  const looselyNamed = indexBy(laterPossibleMatches(world), ({ person }) => [person]);
  // A page that is only a possible match has no facts to give its slug. So take the slug from its key, which is
  // `dispatch`, or `dispatch/2` if an earlier page had that name.
  const slugOf = (key = '') => newest(ledger.ofPage(key), 'seen')?.slug ?? key.replace(/\/\d+$/, '');
  const unreadable = unique([...unreadablePages(register), ...(register.files.strays ?? [])].map(({ path }) => path));

  function rowsOf(notice: Fact<'notice'>): Entry[] {
    const copy = lasting.notice(notice.id);
    const mayNameNow = looselyNamed.get(notice.person)?.map(({ page }) => keyOf(world, page));
    const keptFor = unreadable.length > 0 && standingNotices(world, notice.person).includes(notice) ? unreadable : [];
    return outcomesOf(ledger, notice, mayNameNow).map((outcome) => ({
      at: notice.at,
      page: slugOf(outcome.key),
      event: 'notice',
      by: (copy ?? notice).by,
      text: describeOutcome(copy ?? notice, outcome, keptFor),
      source: copy ? 'ledger' : 'temporal',
      // The repository keeps no name that the page does not show. If the notice has none left, use the page's.
      person: describePerson(Object.values(notice.person).some(Boolean) ? notice.person : (outcome.left?.person ?? {})),
      outcome: outcome.result,
    }));
  }

  const unrecorded = { page: '', event: 'notice', source: 'temporal' } as const;
  return [
    ...ledger.ofType('notice').flatMap(rowsOf),
    ...ledger.ofType('withheld').flatMap((fact) =>
      (fact.namedOn?.length ? fact.namedOn : ['']).map(
        (key): Entry => ({
          ...unrecorded,
          at: fact.at,
          page: slugOf(key),
          by: fact.by,
          text: AUDIT.withheld(fact),
          person: describePerson(fact.person),
          outcome: 'withheld',
        }),
      ),
    ),
    ...waiting
      .filter(({ runId }) => !ledger.get(`${runId}.0-0`))
      .flatMap(({ at, input }): Entry[] => {
        const row = { ...unrecorded, at, outcome: 'waiting' } as const;
        if (input === 'many') return [{ ...row, text: AUDIT.manyStored }];
        return input.notices.map(({ person }) => ({
          ...row,
          by: input.by,
          text: AUDIT.stored(person),
          person: describePerson(person),
        }));
      }),
  ];
}
