/**
 * Every rule that has changed since the first release, by its patch id. A history recorded before a change must still
 * replay, so the code asks `isInForce` and keeps the earlier rule for when the answer is no. Ids are stored: never
 * rename one.
 */
export type Patch =
  /** The watcher wakes a lapse, which no longer polls. It hears of notices, cancels and changed clocks. */
  | 'watcher'
  /** A cancel takes back one departure, and not all. */
  | 'cancel-one-departure'
  /** A page can be claimed when it has no clock and no freeze. */
  | 'claim-any-page'
  /** A claimant's last day does not stop the clock of a page that names nobody. */
  | 'keep-unassigned-clock'
  /** A notice is never dated ahead of Temporal's clock, and a placeholder for a last day is refused. */
  | 'distrust-notice-dates'
  /** A departure keeps the notice's address as well as the page's. */
  | 'keep-every-address';
