/** What versions 0.1 to 0.3 stored, as far as it is still needed. Whatever else they hold is passed over. */
import { z } from 'zod';

const text = z.string();
const person = z.object({
  name: text.optional(),
  email: text.optional(),
  github: text.optional(),
  aliases: z.array(text).optional(),
  mayAlsoBe: z.array(text).optional(),
  hasNamesake: z.boolean().optional(),
});
const scopes = z.array(z.object({ principal: text, scopes: z.array(text) }));
const owner = z.object({
  text,
  people: z.array(person),
  unsure: z.array(person).optional(),
  team: text.optional(),
  channel: text.optional(),
});
const deployment = z.object({ environment: text, commit: text, at: z.number() });

export const oldNotice = z.object({
  person,
  source: text,
  receivedAt: z.number(),
  learnedAt: z.number().optional(),
  lastDay: text.optional(),
  manager: text.optional(),
  pages: z.array(text).optional(),
  keptFor: z.array(text).optional(),
});

export const oldLapse = z.object({
  id: text,
  departures: z.array(
    oldNotice.extend({ leftAt: z.number(), presumed: z.boolean().optional(), dismissed: z.boolean().optional() }),
  ),
  byHand: z.object({ by: text, reason: text }).optional(),
  claimOnly: z.boolean().optional(),
  reprieve: text.optional(),
  clock: z
    .object({
      serial: z.number(),
      startedAt: z.number(),
      deadline: z.number(),
      extendedBy: z.number(),
      reminders: z.array(z.number()),
      lastCall: z.number().optional(),
    })
    .optional(),
  claim: z
    .object({
      serial: z.number(),
      claimant: owner,
      replaces: z.array(person).optional(),
      by: text,
      reason: text.optional(),
    })
    .optional(),
  outcome: z.enum(['declined', 'cancelled', 'frozen', 'lapsed', 'claimed', 'retired']).optional(),
  proposal: z
    .object({
      type: z.enum(['freeze', 'claim']),
      serves: z.number(),
      branch: text,
      opened: z
        .object({ number: z.number().optional(), plan: text.optional(), scopes, nudgedAt: z.number() })
        .optional(),
      withdrawing: z.boolean().optional(),
    })
    .optional(),
  link: z.object({ branch: text, url: text.optional() }).optional(),
  entries: z.object({ freeze: text.optional(), claim: text.optional() }),
  surviving: scopes.optional(),
  teams: z.array(text).optional(),
  renamedTo: text.optional(),
  deployment: z.object({ stamp: text, live: z.array(deployment), late: z.array(text) }).optional(),
  threads: z.record(text, z.object({ channel: text, ts: text }).nullable()).default({}),
  delivered: z
    .array(
      z.object({ at: z.number(), type: z.enum(['opening', 'reminder']), to: text, printed: z.boolean().optional() }),
    )
    .default([]),
});

/** A lapse's memo. Its workflow's input has the same fields, with `inbox` and `held` holding whole commands. */
export const oldStatus = z.object({
  page: text,
  lapse: oldLapse.optional(),
  facts: z
    .object({
      owner,
      exempt: text.optional(),
      freeze: z.object({ stamp: text, scopes }).optional(),
      reprieve: z.object({ stamp: text, until: z.number(), scopes }).optional(),
    })
    .optional(),
  read: z.object({ presentAt: text.optional() }).optional(),
  receipts: z.array(z.object({ id: text })).default([]),
  timeline: z
    .array(
      z.object({
        at: z.number(),
        type: text,
        text,
        by: text.optional(),
        link: z.object({ url: text.optional() }).optional(),
      }),
    )
    .default([]),
});

/** A line of `clocks.json`. */
export const oldRecord = oldLapse.extend({ page: text });
export const oldRetired = z.object({ record: oldRecord, retiredAt: z.number(), presentAt: text });

export const oldWatcher = z.object({
  departures: z.array(oldNotice),
  retired: z.array(oldRetired),
  told: z.array(text),
  deployments: z.array(deployment).default([]),
});

export const oldForget = z.object({
  people: z.array(person).default([]),
  since: z.number().default(Infinity),
  page: text.optional(),
});

export type OldNotice = z.output<typeof oldNotice>;
export type OldLapse = z.output<typeof oldLapse>;
export type OldStatus = z.output<typeof oldStatus>;
