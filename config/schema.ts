import { z } from 'zod';
import { checkRulesSchema } from './check-rules.js';
import { DAY, DURATION, parseDuration } from './duration.js';
import { repositoryPath, text, texts } from './fields.js';
import { rostersSchema } from './roster-schema.js';

const duration = z
  .string('expected a duration with a unit, such as 30d (units: ms, s, m, h, d)')
  .regex(DURATION, 'expected a duration with a unit, such as 30d (units: ms, s, m, h, d)')
  .transform((value) => parseDuration(value) ?? 0)
  .refine((ms) => ms <= 3650 * DAY, 'must be at most 3650d');
const positiveDuration = duration.refine((ms) => ms > 0, 'must be longer than zero');

const day = z.iso.date('expected a day such as 2026-12-19');

// YAML reads an unquoted `false` or `0` as a boolean or a number, so turn those back into text.
const statusWords = z.array(z.union([text, z.boolean(), z.number()]).transform(String));

const channelId = text.regex(/^[CG][A-Z0-9]+$/, "expected a channel's id, such as C0123456789, not its name");

/**
 * Error messages quote these URLs, so they must hold no password. Any `@` is refused, because a URL parser misses a
 * password that contains a `/`, as in `https://me:a/b@host`.
 */
function urlWithoutPassword(variables: string) {
  const refusal = `must not hold a user name or password. Credentials belong in ${variables}`;
  return z
    .url({
      protocol: /^https?$/,
      abort: true,
      error: ({ input }) => (String(input).includes('@') ? refusal : undefined),
    })
    .refine((url) => !url.includes('@'), refusal);
}

const apiUrl = urlWithoutPassword('the environment');
const usageUrl = urlWithoutPassword('LAPSE_USAGE_USER and LAPSE_USAGE_TOKEN');

const labelName = text.regex(/^[a-zA-Z_]\w*$/, "expected a label's name, such as client_id");

const timezone = text.refine((timeZone) => {
  if (timeZone === 'UTC') return true;
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}, 'expected a time zone such as Europe/London');

export const configSchema = z.strictObject({
  name: text
    .regex(/^[\w.-]{1,60}$/, 'expected up to 60 letters, digits, dots or dashes')
    .optional()
    .describe(
      "Keeps this register's clocks apart from others in one Temporal namespace. Derived from the repository if unset.",
    ),
  repository: z
    .strictObject({
      path: text.optional().describe('A local git checkout, relative to this file.'),
      github: text
        .regex(/^[\w.-]+\/[\w.-]+$/, 'expected OWNER/NAME')
        .optional()
        .describe('A GitHub repository, as OWNER/NAME.'),
      apiUrl: apiUrl.optional().describe('For GitHub Enterprise Server: https://HOST/api/v3.'),
      branch: text
        .regex(/^[^-\s]\S*$/, 'expected a branch name')
        .default('main')
        .describe('The base branch.'),
    })
    .refine((it) => (it.path === undefined) !== (it.github === undefined), 'set exactly one of path and github'),
  register: z.strictObject({
    directory: repositoryPath.describe('The folder that holds the pages.'),
    service: text
      .max(60)
      .optional()
      .describe('What messages call your service. By default, what the pages do: Depot, for a "Depot owner" field.'),
  }),
  roster: rostersSchema,
  scopes: z
    .strictObject({
      read: texts.default([]).describe('Patterns of scopes that always stay. * matches anything.'),
      write: texts.default([]).describe('Patterns of scopes that a freeze removes, unless a read pattern matches.'),
      openapi: repositoryPath.optional().describe('An OpenAPI document, to show which operations a freeze takes away.'),
    })
    .prefault({}),
  check: z
    .strictObject({
      rules: checkRulesSchema.default({}).describe("The severity of each of `lapse check`'s findings, by its code."),
    })
    .prefault({}),
  clock: z
    .strictObject({
      grace: positiveDuration.prefault('30d').describe('How long a page may stay unclaimed.'),
      reminders: z
        .array(positiveDuration)
        .prefault(['7d', '14d', '21d', '27d', '29d'])
        .describe("When to remind, from the clock's start."),
      poll: positiveDuration.prefault('1h').describe('How often the base branch and the proposals are looked at.'),
      nudge: positiveDuration.prefault('7d').describe('How often reviewers are reminded of an open proposal.'),
      minNotice: duration.prefault('7d').describe('The least time that a backdated clock leaves.'),
      maxExtension: duration.prefault('0d').describe('How much `lapse extend` may add to one clock in all.'),
      blackouts: z
        .array(
          z
            .strictObject({ from: day, to: day, reason: text.max(200).optional() })
            .refine(({ from, to }) => from <= to, 'must not end before it begins'),
        )
        .default([])
        .describe('Whole UTC days, both ends included, on which no freeze is opened or nudged.'),
    })
    .prefault({}),
  proposals: z
    .strictObject({
      titlePrefix: z
        .string()
        .regex(/^.{0,60}$/, 'expected one line of up to 60 characters')
        .default('')
        .describe('Begins each title and commit message, such as "chore(access): ".'),
      branchPrefix: text
        .max(60)
        .regex(
          /^(?!refs\/|.*\.\.|.*\.lock\/)(?:\w[\w.-]*\/)*(?:\w[\w.-]*)?$/,
          'expected the start of a branch name, such as chore/lapse/',
        )
        .default('lapse/')
        .describe("Begins each new proposal's branch."),
      labels: z.array(text.max(50)).default([]).describe('Put on each new pull request.'),
    })
    .prefault({}),
  slack: z
    .strictObject({
      channel: channelId.describe("The squad's channel."),
      workRequests: channelId.optional().describe('Where pull requests are raised for review.'),
      command: text
        .regex(/^\/[a-z\d_-]{1,31}$/, 'expected a slash command in lower case, such as /lapse-payments')
        .default('/lapse')
        .describe("The slash command in the app's manifest. Each register in a workspace needs its own."),
      apiUrl: apiUrl.optional(),
    })
    .optional()
    .describe("Needs SLACK_BOT_TOKEN. Without this section, messages go to the worker's output."),
  pages: z
    .record(
      z.string(),
      z.strictObject({
        channel: text.optional().describe("The counterpart's channel, by id or #name."),
        mention: text
          .regex(/^S[A-Z0-9]+$/, "expected a user group's id, such as S0123456789, not its handle")
          .optional()
          .describe("A Slack user group, which the last reminder in the counterpart's channel mentions."),
        reviewers: texts.optional().describe('GitHub logins, and teams as ORG/TEAM.'),
      }),
    )
    .default({}),
  review: z
    .strictObject({
      cron: text.default('0 9 1 1,4,7,10 *').describe('When the register review runs.'),
      ask: positiveDuration
        .optional()
        .describe('How long owners have to say whether their pages are still theirs. Unset, they are not asked.'),
      timezone: timezone.default('UTC'),
      people: text.optional().describe('An HR export, relative to this file.'),
      slack: z.boolean().default(true).describe('Ask Slack about each owner, if Slack is set up.'),
      githubOrg: text.optional().describe('Ask this GitHub organisation about each owner who has a handle.'),
    })
    .prefault({}),
  usage: z
    .strictObject({
      url: usageUrl.describe(
        'A Prometheus API, without /api/v1. Its bearer token is LAPSE_USAGE_TOKEN, or with LAPSE_USAGE_USER its password.',
      ),
      tenant: text.optional().describe('Sent as X-Scope-OrgID, for Mimir.'),
      metric: text
        .regex(/^[a-zA-Z_:][\w:]*\s*(?:\{.*\})?$/, 'expected a counter, such as api_requests_total{env="prod"}')
        .describe('A counter of requests, with matchers if need be.'),
      labels: z
        .strictObject({
          principal: labelName,
          scope: labelName.optional(),
          method: labelName.optional(),
          route: labelName.optional(),
        })
        .refine(
          ({ scope, method, route }) => (scope ? !method && !route : method && route),
          'set either scope, or both method and route',
        )
        .describe("The counter's labels. Method and route are matched through scopes.openapi."),
      window: positiveDuration.prefault('30d').describe('How far back to look.'),
    })
    .optional()
    .describe('Shows whether the scopes at stake are in use. It never decides.'),
  deployment: z
    .strictObject({
      environments: z
        .array(text.max(100))
        .min(1)
        .max(20)
        .describe('The names that your pipeline gives to `lapse deployed`.'),
      within: positiveDuration
        .prefault('3d')
        .describe('How soon after its merge a freeze or a restore should be live.'),
    })
    .optional(),
  peopleFiles: z
    .strictObject({
      dateOrder: z.enum(['day-first', 'month-first']).optional().describe('Settles dates such as 03/04/2026.'),
      columns: z
        .strictObject({
          email: text,
          github: text,
          name: text,
          status: text,
          lastDay: text,
          learned: text,
          manager: text,
        })
        .partial()
        .default({})
        .describe('Headings, where the usual spellings do not find them.'),
      statuses: z
        .strictObject({ departed: statusWords, present: statusWords })
        .partial()
        .refine(
          ({ departed, present }) => !departed?.some((a) => present?.some((b) => a.toLowerCase() === b.toLowerCase())),
          'must not have one word as both departed and present',
        )
        .optional()
        .describe('What the status column says. Each list replaces the usual words.'),
    })
    .prefault({})
    .describe('How to read the HR export and the files given to `lapse offboard --file`.'),
  http: z
    .strictObject({
      port: z
        .int()
        .min(0)
        .max(65535)
        .optional()
        .describe("The worker's port. By default 8722, or a free one if that is taken."),
      host: text.optional().describe('By default loopback, or every interface once LAPSE_STATUS_TOKEN is set.'),
      sdkMetricsPort: z
        .int()
        .min(1)
        .max(65535)
        .optional()
        .describe("A port for the Temporal SDK's own Prometheus metrics."),
    })
    .prefault({}),
});

export type Settings = z.output<typeof configSchema>;

export type UsageSettings = NonNullable<Settings['usage']>;

/** Loaded settings. `repository.path` and `review.people` are absolute. */
export interface Config extends Settings {
  /** The absolute path of the settings file. */
  file: string;
}

/** The settings that decide how files are read and edited. */
export type Rules = Pick<Settings, 'register' | 'roster' | 'scopes'>;
