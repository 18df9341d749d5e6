/** What a proposal says to its reviewer, who should be able to decide in a minute. */

import { isoDay, isoMinute } from '../config/dates.js';
import { shellWord } from '../config/shell.js';
import type { Fact } from '../lifecycle/facts.js';
import type { LapseView } from '../lifecycle/view.js';
import type { Flag, PrincipalScopes } from '../register/facts.js';
import type { Page } from '../register/page/page.js';
import { describeImpact } from '../register/plans/api-impact.js';
import type { ClaimPlan } from '../register/plans/claim.js';
import type { FreezePlan } from '../register/plans/freeze.js';
import type { Usage } from '../register/plans/usage.js';
import { READS_CAN_BREAK, ROTATE_SECRETS } from './advice.js';
import { codes, type Line, toMarkdown } from './prose.js';
import { describeAudience, describeCauses, describePeople } from './sentences.js';
import { usageHeadline, usageLines } from './usage.js';

export interface Description {
  title: string;
  body: string;
}

// Together these keep a body under GitHub's 65,536 characters.
const SECTION_LIMIT = 6000;
const QUOTE_LIMIT = 3000;

const NOT_DEPLOYING = '**Merging is not deploying.** Access changes when this roster is next deployed.';

export function describeFreeze(plan: FreezePlan, page: Page, history: History, usage: Usage[] = []): Description {
  const isPartial = plan.surviving.length > 0;
  const removes = plan.removed.length > 0;
  const name = titleName(plan.page);
  const claim = toMarkdown([{ code: `lapse claim ${shellWord(plan.page)} --owner "Your Name (you@example.com)"` }]);
  const restore = toMarkdown([{ code: `lapse restore ${shellWord(plan.page)} --reason "What broke"` }]);
  const effect = removes ? "removes its clients' write scopes" : 'has no scope to remove';
  return {
    title: `${removes ? `Freeze the write scopes of ${name}` : `Record that ${name} has no owner`}${isPartial ? ' (partial)' : ''}`,
    body: paragraphs(
      removes && toMarkdown(usageHeadline(usage)),
      toMarkdown([
        'Nobody claimed ',
        { code: plan.page },
        ` in time. This ${effect}, and records the lapse on its page.`,
      ]),
      section('Removed', scopeLines(plan.removed)),
      section('Usage, when this was written', usageLines(usage)),
      section('Kept', scopeLines(plan.kept)),
      section('This freeze is partial: possible writes remain', scopeLines(plan.surviving)),
      section('Check before merging', flagLines(plan)),
      removes && `### Before this is deployed\n\n${READS_CAN_BREAK}`,
      listOf(plan.removed.map(stopAsking)),
      section('Effect on the API', (plan.impact ? describeImpact(plan.impact) : []).map(stressLostRead)),
      page.whatBreaks && `### What breaks, as the page puts it\n\n${quote(page.whatBreaks)}`,
      section(
        'The page still mentions a removed scope',
        plan.mentions.map(({ line, text }) => [`Line ${line}: `, { code: text.slice(0, 200) }]),
      ),
      section('How it came to this', story(history)),
      `### Is it yours?\n\nPress Claim in the Slack thread, or run ${claim}. Before the merge, that closes this proposal. After it, that restores what was removed. To decline the freeze, close this unmerged.`,
      removes &&
        `### If it breaks something\n\nIn an incident, ${restore} proposes the scopes back for a while. It needs no new owner and no running worker.`,
      ROTATE_SECRETS,
      removes && NOT_DEPLOYING,
    ),
  };
}

export function describeClaim(
  { page, restored, flags, notes }: ClaimPlan,
  { people, by, reason }: NonNullable<LapseView['claim']>,
): Description {
  const restores = restored.length > 0;
  const who = describePeople(people);
  return {
    title: `Record the new owner of ${titleName(page)}${restores ? ' and restore its write scopes' : ''}`,
    body: paragraphs(
      toMarkdown([
        'The page ',
        { code: page },
        ` was claimed for ${who}, by ${by}.`,
        reason ? ` Reason: ${reason}` : '',
      ]),
      section('Restored, as the change log records them', scopeLines(restored)),
      section('Check before merging', flagLines({ flags, notes })),
      'Merge this if they are the right person. Closing it unmerged drops the claim, and any clock resumes with its original deadline.',
      ROTATE_SECRETS,
      restores && NOT_DEPLOYING,
    ),
  };
}

export function describeRestore(
  { page, restored, flags, notes }: ClaimPlan,
  { by, reason, until }: { by: string; reason: string; until: number },
): Description {
  return {
    title: `Restore the write scopes of ${titleName(page)} for a while`,
    body: paragraphs(
      toMarkdown([`${by} asks to lift the freeze of `, { code: page }, `. Reason: ${reason}`]),
      section('Restored, as the change log records them', scopeLines(restored)),
      section('Check before merging', flagLines({ flags, notes })),
      `This names no owner. Unless somebody claims the page, the freeze is proposed again at ${isoMinute(until)}.`,
      NOT_DEPLOYING,
    ),
  };
}

/** The lapse, and the opening messages and reminders that it has sent. */
interface History {
  view: LapseView;
  delivered: Pick<Fact<'sent'>, 'at' | 'to' | 'printed'>[];
}

function story({ view, delivered: sent }: History): Line[] {
  const { clock } = view;
  const delivered = sent.filter(({ printed }) => !printed);
  const audiences = [...new Set(delivered.map(({ to }) => to))];
  const daysOf = (audience: string) => delivered.filter(({ to }) => to === audience).map(({ at }) => isoDay(at));
  const extended = clock?.extendedBy ? ', extension included' : '';
  return [
    ...describeCauses(view, Infinity),
    clock && `The clock ran from ${isoMinute(clock.startedAt)} to ${isoMinute(clock.deadline)}${extended}.`,
    ...audiences.map((to) => `Reminders delivered to ${describeAudience(to)}: ${daysOf(to).join(', ')}.`),
    delivered.length < sent.length &&
      `Slack was not set up, so ${delivered.length > 0 ? 'some' : 'the'} reminders only went to the worker's output.`,
    audiences.length === 0 && 'No reminder was delivered, so the counterpart may not know of this.',
    audiences.length > 0 && !audiences.some((to) => to.includes(':')) && "None reached the counterpart's side.",
  ].flatMap((text) => (text ? [[text]] : []));
}

function scopeLines(rows: PrincipalScopes[]): Line[] {
  return rows.map(({ principal, scopes }) => [
    { code: principal },
    ': ',
    ...(scopes.length > 0 ? codes(scopes) : ['scopes unknown']),
  ]);
}

function stopAsking({ principal, scopes }: PrincipalScopes): Line {
  return [{ code: principal }, ' must stop asking for ', ...codes(scopes), '.'];
}

function flagLines({ flags, notes }: { flags: Flag[]; notes: string[] }): Line[] {
  return [
    ...flags.map(({ reason, detail }): Line => [{ code: reason }, `: ${detail}`]),
    ...notes.map((note) => [note]),
  ];
}

function stressLostRead(sentence: string): Line {
  return [sentence.endsWith('a READ.') ? { strong: sentence } : sentence];
}

function section(heading: string, lines: Line[]): string {
  return lines.length > 0 ? `### ${heading}\n\n${listOf(lines)}` : '';
}

function listOf(lines: Line[]): string {
  let size = 0;
  const shown = lines
    .map((line) => `- ${toMarkdown(line)}`)
    .filter((item) => {
      size += item.length + 1;
      return size <= SECTION_LIMIT;
    });
  const more = shown.length < lines.length ? [`- … and ${lines.length - shown.length} more: see \`lapse plan\`.`] : [];
  return [...shown, ...more].join('\n');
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

/** A title cannot be escaped, and becomes a commit's subject. */
function titleName(slug: string): string {
  return slug.replace(/[^\p{L}\p{N}._ -]/gu, '-').slice(0, 100);
}

function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
