/** Which facts are worth a line on the timeline, and who hears of each. */

import { without } from '../register/collections.js';
import type { PrincipalScopes } from '../register/facts.js';
import { saysTheSame } from './departures.js';
import { after, type Fact, newest, only, type PageFact } from './facts.js';
import type { Ledger } from './ledger.js';
import { isAmong } from './people.js';
import { situationOf } from './situation.js';
import { stateOf } from './state.js';
import { isOpen } from './states.js';

/** Printed by `status` and `audit`. */
export type EventType =
  | 'departure'
  | 'repeat'
  | 'watching'
  | 'counting'
  | 'opening'
  | 'reminder'
  | 'extended'
  | 'claim'
  | 'refused'
  | 'abandoned'
  | 'proposed'
  | 'refreshed'
  | 'withdrawn'
  | 'nudge'
  | 'warning'
  | 'blocked'
  | 'unblocked'
  | 'undeliverable'
  | 'renamed'
  | 'restored'
  | 'blackout'
  | 'deployed'
  | 'resumed'
  | 'reverted'
  | 'declined'
  | 'cancelled'
  | 'frozen'
  | 'lapsed'
  | 'claimed'
  | 'retired';

export interface PageEvent {
  type: EventType;
  fact: PageFact;
  /** The page's facts before it. */
  before: PageFact[];
  /** `everyone` is the squad and whoever else has a thread. Without this, it is only on the timeline. */
  tell?: Fact<'note'>['tell'];
}

/** The events among a page's facts. Facts whose `n` is below `from` are skipped. */
export function eventsOf(ledger: Ledger, facts: PageFact[], from = 0): PageEvent[] {
  return facts.flatMap((fact, index) => {
    if (fact.n < from) return [];
    const before = facts.slice(0, index);
    const [type, tell] = (!fact.imported && classify(ledger, fact, before)) || [];
    return type ? [{ type, fact, before, tell }] : [];
  });
}

/** Whether the roster has changed for the page's own clients, or could not be compared. */
export function touchesOwnAccess({ changes }: Pick<Fact<'settled'>, 'changes'>): boolean {
  return Boolean(changes && (changes.incomplete || [...changes.lost, ...changes.gained].some(({ isOwn }) => isOwn)));
}

export function proposalOf(facts: PageFact[], branch: string): Fact<'proposal'> | undefined {
  return only(facts, 'proposal').findLast((it) => it.branch === branch);
}

/** The scopes that a freeze's fresh commit removes and its last one did not. Nobody has been warned of these yet. */
export function addedToFreeze({ branch, scopes }: Fact<'opened'>, before: PageFact[]): PrincipalScopes[] {
  const last = only(before, 'opened').findLast((it) => it.branch === branch);
  return last && proposalOf(before, branch)?.kind === 'freeze' ? without(scopes, last.scopes) : [];
}

function classify(ledger: Ledger, fact: PageFact, before: PageFact[]): [EventType, PageEvent['tell']?] | undefined {
  const wasOpen = () => isOpen(stateOf(situationOf(ledger, fact.page, fact.at, before)));
  switch (fact.type) {
    case 'seen': {
      const last = newest(before, 'seen');
      if (last && last.slug !== fact.slug) return ['renamed', wasOpen() ? 'everyone' : undefined];
      return last && last.is !== fact.is && fact.is !== 'eligible' && wasOpen() ? ['retired', 'everyone'] : undefined;
    }
    case 'left': {
      const isKnown = only(after(before, newest(before, 'begun')), 'left').some(
        ({ person, notice }) =>
          isAmong(person, [fact.person]) && notice !== fact.notice && isSameWord(ledger, notice, fact.notice),
      );
      return [fact.isRepeat || isKnown ? 'repeat' : 'departure'];
    }
    case 'start':
      return ['departure', fact.atOnce ? 'everyone' : undefined];
    case 'refreeze':
      return ['departure', 'squad'];
    case 'watching':
      return ['watching', 'everyone'];
    case 'clock':
      return fact.setBy ? undefined : ['counting', 'everyone'];
    case 'cancel': {
      const concernsLapse = before.some((it) => fact.takesBack.includes(it.type === 'left' ? it.notice : it.id));
      return ['cancelled', concernsLapse || fact.takesBack.length === 0 ? 'everyone' : undefined];
    }
    case 'dropped':
      return fact.why === 'claimant-left' || fact.why === 'cancelled' ? ['abandoned', 'everyone'] : undefined;
    case 'opened':
      if (!only(before, 'opened').some(({ branch }) => branch === fact.branch)) return ['proposed', 'everyone'];
      return ['refreshed', addedToFreeze(fact, before).length > 0 ? 'everyone' : 'squad'];
    case 'settled':
      if (fact.outcome === 'withdrawn') return touchesOwnAccess(fact) ? ['warning', 'everyone'] : ['withdrawn'];
      if (fact.outcome !== 'closed') return undefined;
      return [proposalOf(before, fact.branch)?.kind === 'claim' ? 'abandoned' : 'declined', 'everyone'];
    case 'frozen':
      return [fact.scopes.length > 0 ? 'frozen' : 'lapsed', 'everyone'];
    case 'deployed': {
      const last = only(before, 'deployed').findLast(({ change }) => change === fact.change);
      const where = (it?: Fact<'deployed'>) => `${it?.live.map(({ environment }) => environment).sort() ?? ''}`;
      if (where(last) !== where(fact)) return ['deployed', 'everyone'];
      return fact.late.some((name) => !last?.late.includes(name)) ? ['warning', 'squad'] : undefined;
    }
    case 'sharedFreeze':
      return [fact.branch ? 'warning' : 'frozen', 'everyone'];
    case 'owned':
      return ['claimed', 'everyone'];
    case 'lifted':
      return ['restored', 'everyone'];
    case 'claim':
    case 'extended':
    case 'resumed':
    case 'reverted':
    case 'blackout':
    case 'reminder':
      return [fact.type, 'everyone'];
    case 'nudge':
      return ['nudge', 'squad'];
    case 'note':
      return [fact.event as EventType, fact.tell];
    default:
      return undefined;
  }
}

function isSameWord(ledger: Ledger, ...ids: string[]): boolean {
  const [a, b] = ids.map((id) => ledger.notice(id));
  return Boolean(a && b && saysTheSame(a, b));
}
