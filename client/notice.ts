import { z } from 'zod';
import { DAY } from '../config/duration.js';
import { UsageError } from '../config/errors.js';
import type { Notice } from '../lifecycle/reports.js';
import type { Person } from '../register/facts.js';

/** Someone who has left, or will. Give at least one of `email`, `github` and `name`. */
export interface Leaver {
  email?: string;
  /** Their further addresses, such as a sign-in name or an old address. */
  aliases?: string[];
  /** Other names, or addresses that may be theirs. A page that gives one is a possible match. */
  mayAlsoBe?: string[];
  github?: string;
  name?: string;
  /** Somebody who is still here has the same name. A page that gives only that name is then a possible match. */
  hasNamesake?: boolean;
  /** When the squad learned, if that was before now: an ISO day or instant. */
  learned?: string;
  /** An ISO day. The clock waits until it is over. */
  lastDay?: string;
  /** Their manager's email, for reminders. */
  manager?: string;
  /** For a move: the person is still here, and gives up these pages only. */
  pages?: string[];
}

// Forms and HR systems send an empty or null field for one that they lack.
const optional = (schema: z.ZodType<string>) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? value.trim() || undefined : (value ?? undefined)),
    schema.optional(),
  );
const text = z.string().max(300);
const address = text.regex(/^[^\s@]+@[^\s@]+$/, 'expected an email address');
const A_DAY = 'expected a date such as 2026-11-25';
const day = optional(z.iso.date(A_DAY));

const leaverSchema = z
  .strictObject({
    email: optional(address),
    aliases: z.array(address).max(100).nullish(),
    mayAlsoBe: z.array(text).max(100).optional(),
    github: optional(text.regex(/^@?[\w-]+$/, 'expected a GitHub login').transform((login) => login.replace('@', ''))),
    name: optional(text),
    hasNamesake: z.boolean().optional(),
    learned: optional(z.union([z.iso.date(), z.iso.datetime({ offset: true })], A_DAY)),
    lastDay: day,
    'last-day': day,
    last_day: day,
    manager: optional(text),
    pages: z.array(text.min(1)).min(1, 'name a page, or leave it out').max(100).nullish(),
  })
  .refine(({ email, github, name }) => email ?? github ?? name, 'say who has left: give email, github or name');

/** Unknown fields are refused: a misspelt last day, ignored, would start a clock early. */
export function toNotice(leaver: unknown, source: string, receivedAt: number): Notice {
  const parsed = leaverSchema.safeParse(leaver);
  if (!parsed.success) {
    throw new UsageError(describeIssues(parsed.error));
  }
  const { email, aliases, mayAlsoBe, github, name, hasNamesake, learned, manager, pages, ...days } = parsed.data;
  const learnedAt = learned === undefined ? undefined : Date.parse(learned);
  // Allow a day: a sender east of Greenwich may give a date that has not yet begun in UTC.
  if (learnedAt && learnedAt > receivedAt + DAY) {
    throw new UsageError(
      `learned: ${learned} is in the future. For someone who has not left yet, give their last day.`,
    );
  }
  const lastDay = days.lastDay ?? days['last-day'] ?? days.last_day;
  if (isPlaceholderDay(lastDay, receivedAt)) {
    throw new UsageError(
      `lastDay: ${lastDay} is over two years ahead, so it is taken for a placeholder. Give the real one.`,
    );
  }
  return {
    person: { email, github, name, aliases: aliases ?? undefined, mayAlsoBe, hasNamesake },
    source,
    learnedAt,
    lastDay,
    manager,
    pages: pages ?? undefined,
  };
}

export function describeIssues({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => [...path, message].join(': ')).join('; ');
}

/** HR systems write a far-off date for "no end". */
function isPlaceholderDay(lastDay: string | undefined, now: number): boolean {
  return lastDay !== undefined && Date.parse(lastDay) > now + 2 * 366 * DAY;
}

/** An email, an @handle or a name. */
export function toPerson(text: string): Person {
  const who = text.trim();
  if (/^@[\w-]+$/.test(who)) return { github: who.slice(1) };
  if (/^[^\s@<>(),]+@[^\s@<>(),]+$/.test(who)) return { email: who };
  if (who && !who.includes('@')) return { name: who };
  throw new UsageError(`"${text}" is not one person. Give an email, an @handle or a full name.`);
}
