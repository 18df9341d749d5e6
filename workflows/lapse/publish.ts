import { setCurrentDetails, upsertMemo, upsertSearchAttributes } from '@temporalio/workflow';
import { DEADLINE, PAGE, STATE } from '../../temporal-config/search-attributes.js';
import type { Docket } from './docket.js';
import { STATUS_MEMO, statusOf } from './status.js';
import { isoMinute } from './timetable.js';

/** Shows the docket in the memo and in Temporal's UI. A poll that changes nothing writes nothing. */
export function publisher(docket: Docket): () => void {
  let shownStatus: string | undefined;
  let shownHeadline: string | undefined;
  return () => {
    const status = statusOf(docket, Date.now());
    const text = JSON.stringify(status);
    if (text !== shownStatus) upsertMemo({ [STATUS_MEMO]: JSON.parse(text) });
    shownStatus = text;

    const deadline = docket.lapse?.clock?.deadline;
    const headline = `${status.state} ${deadline}`;
    if (!status.state || headline === shownHeadline) return;
    shownHeadline = headline;
    upsertSearchAttributes([
      { key: PAGE, value: docket.page },
      { key: STATE, value: status.state },
      { key: DEADLINE, value: deadline === undefined ? null : new Date(deadline) },
    ]);
    const until = deadline === undefined ? '' : `, deadline ${isoMinute(deadline)}`;
    setCurrentDetails(`\`${docket.page.replaceAll('`', "'")}\` is **${status.state}**${until}`);
  };
}
