/** One turn of a page: take in what has happened, judge the commands, and see what is to be done. */

import { judge, type Reason, type Verdict, type Vetted } from './commands.js';
import { noticesOf } from './departures.js';
import type { PageFact } from './facts.js';
import { Journal } from './journal.js';
import { openEntry } from './reading.js';
import { ACTIONS, OBSERVATIONS } from './rules/index.js';
import { unrecordedEntry } from './rules/merges.js';
import { clockCameBack } from './rules/page.js';
import { toClose } from './rules/proposals.js';
import type { Evidence, Rule } from './rules/rule.js';
import { stateOf } from './state.js';
import { isOpen } from './states.js';
import type { Obstacle, Subject } from './subject.js';

export type Answer = { command: Vetted; facts: PageFact[] } & (
  | { result: 'accepted' }
  | ({ result: 'refused' | 'unchanged' } & Reason)
);

export class Turn extends Journal {
  readonly answers: Answer[] = [];
  readonly evidence: Evidence & Subject;

  /**
   * `strays` are the branches of all the page's open proposals. A claim or a cancel also closes those that the ledger
   * does not know of.
   */
  constructor(given: Evidence & Subject, commands: Vetted[] = [], strays: string[] = []) {
    super(given, given.key);
    const { reading, renamedTo, slug } = given;
    // A merge is checked against the roster before it is recorded. So while the roster cannot be read, the page is
    // blocked.
    const waits = reading?.rosterTrouble && this.page.seen && unrecordedEntry(this.page, reading);
    const obstacle: Obstacle | undefined = waits
      ? { is: 'roster', reason: reading.rosterTrouble ?? '' }
      : given.obstacle;
    this.evidence = { ...given, ledger: this.ledger, reading: waits ? undefined : reading, obstacle };
    // The page has been renamed. Only note a lost clock here: the workflow of the new slug records everything else.
    if (renamedTo) {
      if (this.page.seen?.slug === slug) this.#conclude([clockCameBack]);
      return;
    }

    const isTracked = this.#isOfInterest(commands);
    if (isTracked) this.#conclude(OBSERVATIONS);
    let isHolding = false;
    for (const command of commands) {
      // Commands keep their order, so one that must wait holds back those behind it.
      const mustWait: boolean = isHolding || !this.#canJudge(command);
      isHolding = mustWait && command.type !== 'wake' && command.type !== 'deployed';
      if (mustWait) continue;
      const answer = this.#answer(command, strays);
      this.answers.push(answer);
      if (answer.result === 'accepted') this.#conclude(OBSERVATIONS);
    }
    if (isTracked && !isHolding) this.#conclude([...OBSERVATIONS, ...ACTIONS]);
  }

  #conclude(rules: Rule[]): void {
    for (const rule of rules) {
      const drafts = rule(this.page, this.evidence);
      if (!drafts) continue;
      for (const draft of [drafts].flat()) this.record(draft);
      this.#conclude(rules);
      return;
    }
  }

  /**
   * Whether to record facts for this page at all. Most pages need none. One does if it has facts already, is frozen or
   * restored, gets any command but `extend`, or names somebody who has a notice.
   */
  #isOfInterest(commands: Vetted[]): boolean {
    const source = this.evidence.reading?.page ?? this.evidence.damaged;
    return (
      Boolean(this.page.seen ?? (source && openEntry(source))) ||
      commands.some(({ type }) => type !== 'extend') ||
      Boolean(source?.owner.people.some((person) => noticesOf(this.evidence, person).length > 0))
    );
  }

  /**
   * Whether the command can be judged now. While the page cannot be read, only a claim, a cancel or an extension of an
   * open lapse can, since those take no access. See "A failed read decides nothing" in docs/rules.md.
   */
  #canJudge({ type }: Vetted): boolean {
    const { reading, isGone, isSuperseded } = this.evidence;
    if (isSuperseded) return false;
    return Boolean(reading ?? isGone) || (isOpen(stateOf(this.page)) && ['claim', 'cancel', 'extend'].includes(type));
  }

  #answer(command: Vetted, strays: string[]): Answer {
    const earlier = this.page.facts.filter((fact) => fact.command === command.id && fact.type !== 'note');
    if (earlier.length > 0) return { command, result: 'accepted', facts: earlier };
    const isAmbiguous =
      command.type !== 'wake' && (command.sentAt ?? this.page.now) <= (this.evidence.takenOverAt ?? -1);
    const verdict: Verdict = isAmbiguous
      ? { result: 'refused', why: 'another-page' }
      : judge(command, this.page, this.evidence);
    const facts = Array.isArray(verdict) ? verdict.map((draft) => this.record({ ...draft, command: command.id })) : [];
    const stops =
      (command.type === 'claim' || command.type === 'cancel') &&
      (Array.isArray(verdict) || verdict.result !== 'refused');
    for (const branch of stops ? strays : []) {
      if (branch !== this.page.proposal?.branch && !toClose(this.page).includes(branch))
        this.record({ type: 'withdrawing', branch });
    }
    return Array.isArray(verdict) ? { command, result: 'accepted', facts } : { command, facts, ...verdict };
  }
}
