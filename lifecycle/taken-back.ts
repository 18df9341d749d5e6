import { type Fact, only } from './facts.js';
import type { Ledger } from './ledger.js';

/**
 * The undos and cancels that took back a notice or a hand start, oldest first. Cancelling a move takes it back on that
 * one page only.
 */
export function takenBackBy(ledger: Ledger, told: Fact<'notice' | 'start'>, key?: string): Fact<'cancel' | 'undo'>[] {
  const enteredAt = told.type === 'start' ? told.enteredAt : told.at;
  const isMove = told.type === 'notice' && told.pages;
  return [
    ...ledger.ofType('undo').filter(({ since, at }) => since <= enteredAt && enteredAt <= at),
    ...only(ledger.undoing(told.id), 'cancel').filter(({ page, follows }) => !follows && (!isMove || page === key)),
  ].sort((a, b) => a.at - b.at);
}

export function isTakenBack(ledger: Ledger, notice: Fact<'notice'>, key?: string): boolean {
  return takenBackBy(ledger, notice, key).length > 0;
}
