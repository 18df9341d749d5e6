/**
 * What can be asked of a lapse. Each command is a signal of the same name.
 *
 * Every workflow on a worker shares one copy of the modules, and the SDK freezes what shared modules export.
 * Zod writes to a schema as it parses, so the schemas stay private here, and none uses zod's own patterns.
 */
import { z } from 'zod';
import { ANSWER_KINDS } from './answer-kinds.js';

// Long text is cut, not refused: a claim must never be dropped for being wordy.
const words = z
  .string()
  .trim()
  .min(1)
  .transform((text) => text.slice(0, 1000));

const person = z
  .object({ name: words.optional(), email: words.optional(), github: words.optional() })
  .refine(({ name, email, github }) => name ?? email ?? github, 'give an email, a GitHub login or a name');

const deployment = z.object({ environment: words, commit: words, at: z.number() });

const signed = {
  /** Commands with the same id count as one. The sender also uses it to find the receipt. */
  id: words.optional(),
  by: words.default('someone with access to Temporal'),
  /**
   * When it was sent, by the sender's clock. It shows whether a notice, or a change of page, came before the command or
   * after it.
   */
  sentAt: z.number().optional(),
};

/** `claim` and `cancel` are meant for the stock Temporal CLI too. */
const signals = {
  claim: z.object({
    ...signed,
    owner: words,
    /** Whether the claimant takes the place of all the page's owners, or else of which one. */
    replace: z.union([z.boolean(), person]).optional(),
    reason: words.optional(),
    /** The Slack thread in which the claim was made, which expects the answer. */
    madeIn: z.object({ audience: words, channel: words, ts: words }).optional(),
  }),
  cancel: z.object({ ...signed, reason: words, person: person.optional() }),
  start: z.object({ ...signed, reason: words, now: z.boolean().optional() }),
  extend: z.object({ ...signed, duration: z.number().positive(), reason: words }),
  /** The squad says that a possible match is this leaver. */
  match: z.object({ ...signed, leaver: person }),
  /** From the watcher: where the page's newest change to the roster is live, and where it is late. */
  deployed: z.object({ ...signed, change: words, live: z.array(deployment), late: z.array(words) }),
  /** Asks only that the page be brought up to date. */
  wake: z.object(signed),
};

export type CommandType = keyof typeof signals;
export type Command<Type extends CommandType = CommandType> = {
  [Name in CommandType]: { type: Name } & z.output<(typeof signals)[Name]>;
}[Type];

export const COMMAND_TYPES = Object.keys(signals) as CommandType[];

/** The command that a signal carries, or else the fields that are wrong. Their values may be anything, and are left out. */
export function parseCommand(type: CommandType, payload: unknown): Command | { malformed: string[] } {
  const parsed = signals[type].safeParse(payload);
  return parsed.success
    ? ({ type, ...parsed.data } as Command)
    : { malformed: parsed.error.issues.map(({ path }) => path.join('.')) };
}

export interface Receipt {
  id: string;
  result: 'accepted' | 'unchanged' | 'refused';
  message: string;
  /** For a cancel: the same person's other pages, whose clocks go on. */
  otherPages?: string[];
}

const internalSignals = {
  deployment: deployment.omit({ at: true }),
  answer: z.object({
    page: words,
    person,
    answer: z.enum(ANSWER_KINDS),
    nominee: person.optional(),
  }),
};

/** For the signals that only this program sends. */
export function isWellFormed(signal: keyof typeof internalSignals, payload: unknown): boolean {
  return internalSignals[signal].safeParse(payload).success;
}
