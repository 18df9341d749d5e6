import { html } from 'hono/html';
import { isoDay } from '../../config/dates.js';
import type { Html } from './layout.js';
import type { Standing } from './standing.js';

/** A clock from its start to its deadline, with a mark for each reminder that is sent or to come. */
export function clockBar({ open, view, turn }: Standing, now: number): Html {
  if (open !== 'counting' || !view?.clock || !turn) return undefined;
  const { startedAt, deadline, reminders } = view.clock;
  const along = (at: number) =>
    `${(Math.min(Math.max((at - startedAt) / (deadline - startedAt), 0), 1) * 100).toFixed(1)}%`;
  const mark = (kind: string, at: number) => html`<circle class="${kind}" cx="${along(at)}" cy="9" r="5"/>`;
  const sent = turn.ledger.sentFor(turn.page.key).filter(({ kind, at }) => kind === 'reminder' && at >= startedAt);
  return html`<svg class="bar" role="img" aria-label="${along(now)} of the time has run">
      <rect class="track" y="5" width="100%" height="8" rx="4"/>
      <rect class="run counting" y="5" width="${along(now)}" height="8" rx="4"/>
      ${sent.map(({ at }) => mark('sent', at))}${reminders.map((at) => mark('coming', at))}
    </svg>
    <p class="ends quiet"><span>Started ${isoDay(startedAt)}</span> <span>Deadline ${isoDay(deadline)}</span></p>`;
}
