/** A freeze's pull request. What the reviewer decides on comes first, and the history and the how-tos are folded away. */

import { isoDay, isoMinute } from '../config/dates.js';
import { shellWord } from '../config/shell.js';
import { type Audience, isOnCounterpartsSide } from '../lifecycle/audience.js';
import type { Fact } from '../lifecycle/facts.js';
import { type LapseView, somebodyHasLeft } from '../lifecycle/view.js';
import { describeScopes, indexBy, unique, without } from '../register/collections.js';
import type { Page } from '../register/page/page.js';
import { operationName } from '../register/plans/api-impact.js';
import type { FreezePlan } from '../register/plans/freeze.js';
import type { Usage } from '../register/plans/usage.js';
import { READS_CAN_BREAK, ROTATE_SECRETS } from './advice.js';
import { codes, type Line, toMarkdown } from './prose.js';
import {
  byScope,
  type Description,
  flagLine,
  listOf,
  NOT_DEPLOYING,
  paragraphs,
  scopeLines,
  section,
  titleName,
} from './pull-request.js';
import { describeAudience, describeCauses } from './sentences.js';
import { whyNoOwner } from './standing.js';
import { describeUsage, usageHeadline } from './usage.js';

const QUOTE_LIMIT = 3000;

/** The lapse, and those of its opening messages and reminders that notified somebody. */
interface History {
  view: LapseView;
  now: number;
  delivered: Pick<Fact<'sent'>, 'at' | 'to' | 'printed'>[];
  /** Who should be warned today. A warning that went to a former channel, or was taken back, does not count. */
  outsiders: Audience[];
}

export function describeFreeze(plan: FreezePlan, page: Page, history: History, usage: Usage[] = []): Description {
  const removes = plan.removed.length > 0;
  const name = titleName(plan.page);
  const effect = removes ? "removes its clients' write scopes" : 'has no scope to remove';
  const breaks = [page.whatBreaks && quote(page.whatBreaks), listOf(lostOperations(plan))].filter(Boolean);
  return {
    title: `${removes ? `Freeze the write scopes of ${name}` : `Record that ${name} has no owner`}${plan.surviving.length > 0 ? ' (partial)' : ''}`,
    body: paragraphs(
      usage.length > 0 && toMarkdown(usageHeadline(usage)),
      toMarkdown([
        'Nobody claimed ',
        { code: plan.page },
        ` in time. ${whyNoOwner(history)} This ${effect}, and records that on its page. To decline, close it unmerged.`,
      ]),
      section('What goes', whatGoes(plan, usage)),
      removes && usage.length === 0 && toMarkdown(usageHeadline(usage)),
      breaks.length > 0 && paragraphs('### What breaks', ...breaks),
      section('Check before merging', toCheck(plan, history)),
      removes && NOT_DEPLOYING,
      folded('What stays', listOf(scopeLines(without(plan.kept, plan.surviving), 'for'))),
      folded(
        'Where the page still mentions a removed scope',
        listOf(plan.mentions.map(({ line, text }) => [`Line ${line}: `, { code: text.slice(0, 200) }])),
      ),
      folded('How it came to this', listOf(story(history))),
      folded(removes ? 'How to claim it, or restore it in an incident' : 'How to claim it', listOf(howTos(plan))),
    ),
  };
}

/** GitHub reads Markdown inside these tags only after a blank line. */
function folded(summary: string, markdown: string): string {
  return markdown && `<details>\n<summary>${summary}</summary>\n\n${markdown}\n\n</details>`;
}

/** Each scope once, those in use first. */
function whatGoes({ removed }: FreezePlan, usage: Usage[]): Line[] {
  const ofScope = indexBy(usage, ({ scope }) => [scope]);
  const isUsed = (scope: string) => Number(Boolean(ofScope.get(scope)?.some(({ verdict }) => verdict === 'used')));
  return byScope(removed)
    .sort((a, b) => isUsed(b.scope) - isUsed(a.scope))
    .map(({ scope, principals }) => [
      { code: scope },
      ...principals.flatMap((principal, index) => {
        const used = ofScope.get(scope)?.find((it) => it.principal === principal);
        return [index > 0 ? ', ' : ' from ', { code: principal }, used ? ` (${describeUsage(used)})` : ''];
      }),
    ]);
}

/** Each operation once. Lost reads come first, and stand out. */
function lostOperations({ impact, removed }: FreezePlan): Line[] {
  if (!impact || removed.length === 0) return [];
  if (impact.problem) return [[`The effect on the API is unknown. ${impact.problem}`]];
  if (impact.lost.length === 0) return [['No documented operation is lost.']];
  return [...indexBy(impact.lost, (lost) => [operationName(lost)])].map(([operation, lost]) => [
    ...(lost[0]?.reads ? [{ strong: 'A read is lost:' }, ' '] : []),
    { code: operation },
    ' stops working for ',
    ...codes(lost.map(({ principal }) => principal)),
  ]);
}

function toCheck({ removed, surviving, flags, notes, mentions, impact }: FreezePlan, history: History): Line[] {
  const { view, now } = history;
  // Each flag names its own scope, so the sentence that says "partial" lists only the scopes that have no flag.
  const flagged = flags.flatMap(({ principal = '', scope }) => (scope ? [{ principal, scopes: [scope] }] : []));
  const unflagged = [...without(surviving, flagged), ...surviving.filter(({ scopes }) => scopes.length === 0)];
  const usedBy = (scope?: string) => {
    const operations = impact?.unclassified.find((it) => it.scope === scope)?.operations.map(operationName);
    return operations ? [` It is used by ${operations.join(', ') || 'no documented operation'}.`] : [];
  };
  const lines: (Line | false)[] = [
    unwarned(history),
    view.leavers.some(({ isMatchedByName }) => isMatchedByName) && [
      'The leaver was matched by name alone. Make sure that this is not a namesake.',
    ],
    surviving.length > 0 && [
      { strong: 'This freeze is partial.' },
      unflagged.length > 0
        ? ` Possible writes remain: ${describeScopes(unflagged)}.`
        : ' The flags below name the possible writes that remain.',
    ],
    ...flags.map((flag) => [...flagLine(flag), ...usedBy(flag.scope)]),
    ...notes.map((note) => [note]),
    removed.length > 0 && [
      `${READS_CAN_BREAK} Each client must stop asking for what it loses before this is deployed.`,
    ],
    mentions.length > 0 && [
      `The page still mentions a removed scope, on line ${mentions
        .slice(0, 20)
        .map(({ line }) => line)
        .join(', ')}.`,
    ],
    somebodyHasLeft(view, now) && [ROTATE_SECRETS],
  ];
  return lines.filter((line) => line !== false);
}

function unwarned({ delivered, outsiders }: History): Line | false {
  const reached = delivered.filter(({ printed }) => !printed);
  if (reached.some(({ to }) => isOnCounterpartsSide(to) && outsiders.includes(to))) return false;
  const what =
    reached.length > 0
      ? "No reminder reached the counterpart's side, so they"
      : 'No reminder was delivered, so the counterpart';
  return [{ strong: `${what} may not know of this.` }];
}

function story({ view, now, delivered: sent }: History): Line[] {
  const { clock } = view;
  const delivered = sent.filter(({ printed }) => !printed);
  const daysOf = (audience: string) => delivered.filter(({ to }) => to === audience).map(({ at }) => isoDay(at));
  const extended = clock?.extendedBy ? ', extension included' : '';
  return [
    ...describeCauses({ ...view, leavers: view.leavers.filter(({ leftAt }) => leftAt <= now) }, now),
    clock && `The clock ran from ${isoMinute(clock.startedAt)} to ${isoMinute(clock.deadline)}${extended}.`,
    ...unique(delivered.map(({ to }) => to))
      .sort()
      .map((to) => `Reminders delivered to ${describeAudience(to)}: ${daysOf(to).join(', ')}.`),
    delivered.length < sent.length &&
      `Slack was not set up, so ${delivered.length > 0 ? 'some' : 'the'} reminders only went to the worker's output.`,
  ].flatMap((text) => (text ? [[text]] : []));
}

function howTos({ page, removed }: FreezePlan): Line[] {
  const claim = { code: `lapse claim ${shellWord(page)} --owner "Your Name (you@example.com)"` };
  const restore = { code: `lapse restore ${shellWord(page)} --reason "What broke"` };
  return [
    [
      'If it is yours, press Claim in the Slack thread, or run ',
      claim,
      '. Before the merge, that closes this. After it, that restores what was removed.',
    ],
    ...(removed.length > 0
      ? [
          [
            'In an incident, ',
            restore,
            ' proposes the scopes back for a while. It needs no new owner and no running worker.',
          ],
        ]
      : []),
  ];
}

/** The page's own markup would mention people and break its relative links here, so it is quoted as text. */
function quote(markdown: string): string {
  const text = markdown.length > QUOTE_LIMIT ? `${markdown.slice(0, QUOTE_LIMIT)}…` : markdown;
  const line = (words: string): Line =>
    words
      .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
      .split(/`([^`]+)`/)
      .map((part, index) => (index % 2 === 1 ? { code: part } : part));
  return text
    .split('\n')
    .map((words) => `> ${toMarkdown(line(words))}`.trimEnd())
    .join('\n');
}
