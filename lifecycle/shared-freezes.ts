/**
 * A shared client is frozen by the last of its pages to lapse. The teams of the other pages lose access too, but do not
 * get that page's messages. So they are told in their own threads.
 */

import { without } from '../register/collections.js';
import type { PrincipalScopes } from '../register/facts.js';
import { type Draft, only } from './facts.js';
import { keyOf } from './identity.js';
import type { Evidence } from './rules/rule.js';
import { type Situation, situationOf } from './situation.js';
import { stateOf } from './state.js';
import { isFrozen } from './states.js';
import type { World } from './world.js';

export interface SharedFreeze {
  branch: string;
  scopes: PrincipalScopes[];
}

export function openSharedFreezes(world: World, { seen, now }: Situation): SharedFreeze[] | undefined {
  const open = (seen?.sharers ?? []).flatMap((slug) => {
    const other = situationOf(world.ledger, keyOf(world, slug), now);
    const opened = stateOf(other) === 'proposed' ? other.proposal?.opened : undefined;
    const scopes = opened?.scopes.filter(({ principal }) => seen?.mark?.clients.includes(principal)) ?? [];
    return opened && scopes.length > 0 ? [{ branch: opened.branch, scopes }] : [];
  });
  return open.length > 0 ? open : undefined;
}

/** The open freezes, and the losses, that this page's threads have not been told of. */
export function sharedFreezeNews(page: Situation, evidence: Evidence): Draft<'sharedFreeze'>[] {
  const { facts, recent } = page;
  const { reading } = evidence;
  if (!reading || !isFrozen(stateOf(page))) return [];
  const ownLosses = [...reading.page.log.filter(({ type }) => type === 'freeze'), ...only(facts, 'frozen')].flatMap(
    ({ scopes }) => scopes,
  );
  const lost = { branch: undefined, scopes: without(reading.frozenScopes, ownLosses) };
  return [...(openSharedFreezes(evidence, page) ?? []), lost].flatMap(({ branch, scopes }) => {
    const told = only(recent, 'sharedFreeze').flatMap((it) => (it.branch === branch ? it.scopes : []));
    return without(scopes, told).length > 0 ? [{ type: 'sharedFreeze' as const, branch, scopes }] : [];
  });
}
