/** What a page shows in its workflow's memo. */

import { createHash } from 'node:crypto';
import { cutToFit } from '../config/size.js';
import { keysAt } from '../lifecycle/identity.js';
import { outsidersOf } from '../lifecycle/messages.js';
import type { Reading } from '../lifecycle/reading.js';
import { makingWay, type Situation, situationOf } from '../lifecycle/situation.js';
import { stateOf } from '../lifecycle/state.js';
import { isActive } from '../lifecycle/states.js';
import type { Status } from '../lifecycle/status.js';
import type { Turn } from '../lifecycle/turn.js';
import { type LapseView, viewOf } from '../lifecycle/view.js';
import type { Snapshot } from '../services/snapshots.js';
import { timelineOf } from '../wording/timeline.js';
import type { ReadServices } from './services.js';

/** Temporal Cloud terminates a workflow whose memo passes 40 kB. The timeline and the receipts come on top of this. */
export const VIEW_BYTES = 10_000;

const hash = (data: unknown) => createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 16);

export function shownView({ page, evidence }: Turn): LapseView {
  const view = viewOf(page, evidence);
  const { renamedTo, ledger, slug, now } = evidence;
  // Suppose another system now has this page's name, and no lapse of its own. Show that the earlier page's lapse has
  // ended.
  const hadLapse = (key: string) => key !== page.key && stateOf(situationOf(ledger, key, now));
  if (!view.state && !renamedTo && keysAt(ledger, slug).some(hadLapse)) return { ...view, state: 'retired' };
  return renamedTo
    ? { ...view, state: view.state && 'retired', renamedTo, proposal: undefined, atStake: [], drift: [] }
    : view;
}

export function statusOf(
  services: Pick<ReadServices, 'config' | 'files'>,
  turn: Turn,
  snapshot: Snapshot | undefined,
): Status {
  const { page, evidence } = turn;
  return {
    view: cutToFit(
      { ...shownView(turn), url: evidence.reading && services.files.urlOf(evidence.reading.page.path) },
      VIEW_BYTES,
    ),
    timeline: timelineOf(evidence.ledger, evidence),
    fingerprint: fingerprintOf(services, turn, snapshot),
    asOf: page.facts.at(-1)?.at ?? 0,
  };
}

/** Changes whenever the page would show or do something else. */
export function fingerprintOf(
  services: Pick<ReadServices, 'config'>,
  turn: Turn,
  snapshot: Snapshot | undefined,
): string {
  const { page, evidence } = turn;
  const view = shownView(turn);
  if (view.renamedTo || !view.state) return hash(view.renamedTo ?? '');
  const plan = page.proposal && snapshot && evidence.reading && planDigest(services, snapshot, evidence.reading, page);
  return hash([
    view,
    isActive(view.state) && [
      plan,
      evidence.obstacle?.is,
      evidence.reading?.damagedSharers,
      outsidersOf(evidence, page),
      services.config.clock,
    ],
  ]);
}

/** Changes whenever a proposal for this page might. */
export function planDigest(
  { config }: Pick<ReadServices, 'config'>,
  { entries, register }: Snapshot,
  { page, effect, frozenScopes }: Reading,
  situation: Situation,
): string {
  const files = [page, ...register.files.rosters].map(({ path }) => entries.get(path)?.sha);
  return hash([files, effect, frozenScopes, situation.claim && makingWay(situation), config.roster, config.scopes]);
}
