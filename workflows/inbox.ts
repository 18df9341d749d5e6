import type { Command, Receipt } from '../lifecycle/command-schema.js';
import type { Failing, StepFailure } from '../lifecycle/failure.js';
import type { LapseInput } from './messages.js';
import type { Activities } from './proxies.js';

const COMMANDS_IN_A_TURN = 50;

type Decision = Awaited<ReturnType<Activities['decide']>>;

interface Runner {
  activity(summary: string, isUrgent: boolean): Pick<Activities, 'decide' | 'act'>;
  failureOf(error: unknown): StepFailure;
  onAnswered(receipts: Receipt[]): void;
  now(): number;
  /** The history is long, and the next run should take over. */
  isFull(): boolean;
}

/** A page's commands, and the loop that gets them answered. It calls nothing of Temporal's, so tests run it on any clock. */
export class Inbox {
  /** Something has happened since the last decision began. */
  hasNews = false;

  constructor(
    private readonly page: string,
    /** All that the next run needs. */
    readonly held: LapseInput,
    private readonly runner: Runner,
  ) {}

  add(command: Command, newId: () => string): void {
    if (command.id || command.type !== 'wake') this.held.inbox.push({ ...command, id: command.id ?? newId() });
    this.hasNews = true;
  }

  /** Decides and acts until nothing is left to do now. */
  async catchUp(failures: number, failing: Failing[]): Promise<Decision> {
    const { page, held, runner } = this;
    const isUrgent = () => held.inbox.some(({ type }) => type === 'claim' || type === 'cancel');
    let stepFailure: StepFailure | undefined;
    const nextInput = () => {
      this.hasNews = false;
      const commands = held.inbox.slice(0, COMMANDS_IN_A_TURN);
      return { page, now: runner.now(), commands, scratch: held.scratch, failures, stepFailure, failing };
    };
    const decide = async () => {
      const input = nextInput();
      return { input, decision: await runner.activity('Read the page and decide', isUrgent()).decide(input) };
    };
    const actAndDecide = async (step: NonNullable<Decision['step']>) => {
      const input = nextInput();
      try {
        const done = await runner.activity(step.summary, isUrgent()).act({ page, now: input.now, step, next: input });
        this.#take({ ...done, scratch: { ...held.scratch, ...done.scratch } });
        if (done.decision) return { input, decision: done.decision };
      } catch (error) {
        stepFailure = runner.failureOf(error);
      }
      return decide();
    };

    for (let turn = decide(); ; ) {
      const { input, decision } = await turn;
      this.#take(decision);
      // No step is taken while a command is unheard, so a claim that arrives together with the deadline wins.
      const hasUnheard = held.inbox.some((command) => !input.commands.includes(command));
      if (hasUnheard && (this.hasNews || decision.receipts.length > 0)) {
        if (runner.isFull()) return decision;
        turn = decide();
      } else if (decision.step && !stepFailure) turn = actAndDecide(decision.step);
      else return decision;
    }
  }

  #take({ scratch, receipts }: Pick<Decision, 'scratch' | 'receipts'>): void {
    this.held.scratch = scratch;
    this.held.inbox = this.held.inbox.filter(({ id }) => !receipts.some((receipt) => receipt.id === id));
    this.runner.onAnswered(receipts);
  }
}
