/**
 * What can be asked of a lapse. Each command is a signal of the same name.
 *
 * Every workflow on a worker shares one copy of the modules, and the SDK freezes what shared modules export.
 * Zod writes to a schema as it parses, so the schemas stay private here, and none uses zod's own patterns.
 */
import { z } from 'zod';
import type { Lapse } from './lapse.js';

// Long text is cut, not refused: a claim must never be dropped for being wordy.
const words = z
  .string()
  .trim()
  .min(1)
  .transform((text) => text.slice(0, 1000));

const personSchema = z
  .object({
    name: words.optional(),
    email: words.optional(),
    aliases: z.array(words).optional(),
    github: words.optional(),
    hasNamesake: z.boolean().optional(),
  })
  .refine((person) => person.name ?? person.email ?? person.github, 'give an email, a GitHub login or a name');

const noticeSchema = z.object({
  person: personSchema,
  /** How the squad learned, as words that follow "from". */
  source: words,
  receivedAt: z.number(),
  learnedAt: z.number().optional(),
  lastDay: z
    .string()
    .regex(/^\d{4}-\d\d-\d\d$/)
    .refine((day) => Date.parse(day) > 0)
    .optional(),
  manager: words.optional(),
  pages: z.array(words).optional(),
});

const deploymentSchema = z.object({ environment: words, commit: words, at: z.number() });

/** A command with an `id` counts once however often it is sent, and its sender can look for the receipt. */
const signed = { id: words.optional(), by: words.default('someone with access to Temporal') };

/** `claim` and `cancel` are meant for the stock Temporal CLI too. */
const signals = {
  notice: noticeSchema.extend(signed),
  start: z.object({ ...signed, reason: words, now: z.boolean().optional() }),
  /** From the watcher: where the change that `stamp` names is live, and where it is late. */
  deployed: z.object({ ...signed, stamp: words, what: words, live: z.array(deploymentSchema), late: z.array(words) }),
  claim: z.object({
    ...signed,
    owner: words,
    /** Whether the claimant takes the place of all the page's owners, or else of which one. */
    replace: z.union([z.boolean(), personSchema]).optional(),
    reason: words.optional(),
    /** The Slack thread in which the claim was made, which expects the answer. */
    madeIn: z.object({ audience: words, channel: words, ts: words }).optional(),
  }),
  /** It takes back the departure of `person`, or all that were entered `since`, or else the newest. */
  cancel: z.object({ ...signed, reason: words, person: personSchema.optional(), since: z.number().optional() }),
  /** From the watcher: a page whose clock has already run out has more to freeze. */
  refreeze: z.object({ ...signed, reason: words }),
  extend: z.object({ ...signed, duration: z.number().positive(), reason: words }),
  /** Goes on with the lapse of a page that was renamed to this one, unless `after` gives another cause. */
  adopt: z.object({
    ...signed,
    from: words,
    after: z.enum(['return', 'recovery']).optional(),
    lapse: z.custom<Lapse>((lapse) => lapseOutline.safeParse(lapse).success),
  }),
};

const lapseOutline = z.object({
  id: z.string(),
  departures: z.array(noticeSchema.extend({ leftAt: z.number() })),
  waitingOn: z.array(personSchema),
  delivered: z.array(z.unknown()),
  threads: z.record(z.string(), z.unknown()),
});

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
}

const internalSignals = {
  deployment: deploymentSchema.omit({ at: true }),
  answer: z.object({
    page: words,
    person: personSchema,
    answer: z.enum(['mine', 'hand-over', 'not-mine']),
    nominee: personSchema.optional(),
  }),
  remember: z.object({
    notices: z.array(noticeSchema.extend({ keptFor: z.array(z.string()).optional() })),
    unconfirmed: z.object({ clocks: z.number(), eligible: z.number() }).optional(),
  }),
  forget: z.object({ people: z.array(personSchema).optional(), since: z.number().optional() }),
};

/** For the signals that only this program sends. */
export function isWellFormed(signal: keyof typeof internalSignals, payload: unknown): boolean {
  return internalSignals[signal].safeParse(payload).success;
}
