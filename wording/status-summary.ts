import { isoMinute, timeLeft } from '../config/dates.js';
import { shellWord } from '../config/shell.js';
import { describeScopes, except } from '../register/collections.js';
import type { LapseStatus } from './status-row.js';

/** What a person most needs to know of a lapse besides its state, as one line of plain text. */
export function summaryOf(status: LapseStatus, now: number): string {
  const { drift, stopped, blocked, partial, surviving, undelivered } = status;
  const first = drift && `DRIFT: ${drift.replace(/\.$/, '')}`;
  if (stopped) {
    const halt = `ITS WORKFLOW WAS ${stopped.toUpperCase()}, so nothing happens. \`lapse recover\` resumes it.`;
    return first ? `${first}; ${halt}` : halt;
  }
  const awaited = except(status.notLiveIn, status.lateIn);
  return [
    first,
    // With drift, a frozen page's scopes may be back, so do not say that they are out of the roster.
    !(drift && status.state === 'frozen') && nextStep(status, now),
    partial &&
      !drift &&
      status.state !== 'watching' &&
      status.state !== 'counting' &&
      `partial, leaving ${describeScopes(surviving)}`,
    undelivered > 0 && 'messages are not getting through',
    status.reprieve && 'its freeze is lifted for now',
    status.blackoutUntil && `a blackout holds the freeze until ${status.blackoutUntil.slice(0, 10)}`,
    status.deployed.length > 0 && `live in ${status.deployed.map(({ environment }) => environment).join(', ')}`,
    awaited.length > 0 && `not yet live in ${awaited.join(', ')}`,
    status.lateIn.length > 0 && `NOT DEPLOYED to ${status.lateIn.join(', ')}`,
    status.doubt,
    blocked && `BLOCKED: ${blocked.reason}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function nextStep(
  {
    page,
    state,
    doubt,
    blocked,
    blackoutUntil,
    rosterDiffers,
    deadline,
    proposal,
    claimant,
    renamedTo,
    frozenScopes,
  }: LapseStatus,
  now: number,
): string {
  const where = proposal?.url ?? proposal?.branch;
  const endsAt = Date.parse(deadline ?? '');
  switch (state) {
    case 'watching':
      return 'no clock runs until the last owner has gone';
    case 'counting':
      return `${endsAt > now ? `${timeLeft(endsAt - now)} left` : 'overdue'}, deadline ${isoMinute(endsAt)}`;
    case 'due':
      return doubt || blackoutUntil ? 'the deadline has passed' : 'the freeze is being proposed';
    case 'proposed':
      // A blocked lapse may have missed the merge, as when its page has been emptied since.
      return `the freeze ${blocked ? 'was proposed' : 'awaits review'} at ${where}`;
    case 'claiming':
      return `${claimant} has claimed it${where ? `, which awaits review at ${where}` : ''}`;
    case 'declined':
    case 'cancelled':
      return `resting until \`lapse start ${shellWord(page)}\``;
    case 'frozen':
      return 'its write scopes are out of the roster, and a claim or `lapse restore` gives them back';
    case 'lapsed':
      return rosterDiffers
        ? 'it has no owner, and the roster differs from the proposal'
        : 'it has no owner, and lost no scope';
    case 'claimed':
      return frozenScopes.length > 0
        ? `it has an owner again, and the roster still lacks ${describeScopes(frozenScopes)}`
        : 'it has an owner again';
    case 'retired':
      return renamedTo ? `the page is now called ${renamedTo}` : 'the page is gone or exempt';
  }
}
