/** What a claim or a restore says to its reviewer, and the parts that every pull request is made of. */

import { isoMinute } from '../config/dates.js';
import type { LapseView } from '../lifecycle/view.js';
import { indexBy } from '../register/collections.js';
import type { Flag, PrincipalScopes } from '../register/facts.js';
import type { ClaimPlan } from '../register/plans/claim.js';
import { ROTATE_SECRETS } from './advice.js';
import { codes, type Line, toMarkdown } from './prose.js';
import { describePeople } from './sentences.js';

export interface Description {
  title: string;
  body: string;
}

/** This keeps a body under GitHub's 65,536 characters. */
const SECTION_LIMIT = 6000;

export const NOT_DEPLOYING = '**Merging is not deploying.** Access changes when this roster is next deployed.';

export function describeClaim(
  { page, restored, flags, notes }: ClaimPlan,
  { people, by, reason }: NonNullable<LapseView['claim']>,
  somebodyHasLeft: boolean,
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
      section('Restored, as the change log records them', scopeLines(restored, 'to')),
      checks({ flags, notes }),
      'Merge this if they are the right person. Closing it unmerged drops the claim, and any clock resumes with its original deadline.',
      somebodyHasLeft && ROTATE_SECRETS,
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
      section('Restored, as the change log records them', scopeLines(restored, 'to')),
      checks({ flags, notes }),
      `This names no owner. Unless somebody claims the page, the freeze is proposed again at ${isoMinute(until)}.`,
      NOT_DEPLOYING,
    ),
  };
}

/** Each scope once, with the clients that have it. */
export function byScope(rows: PrincipalScopes[]): { scope: string; principals: string[] }[] {
  return [...indexBy(rows, ({ scopes }) => scopes)].map(([scope, own]) => ({
    scope,
    principals: own.map(({ principal }) => principal),
  }));
}

export function scopeLines(rows: PrincipalScopes[], preposition: 'to' | 'for'): Line[] {
  return byScope(rows).map(({ scope, principals }) => [{ code: scope }, ` ${preposition} `, ...codes(principals)]);
}

export const flagLine = ({ reason, detail }: Flag): Line => [`${detail} (`, { code: reason }, ')'];

function checks({ flags, notes }: Pick<ClaimPlan, 'flags' | 'notes'>): string {
  return section('Check before merging', [...flags.map(flagLine), ...notes.map((note) => [note])]);
}

export function section(heading: string, lines: Line[]): string {
  return lines.length > 0 ? `### ${heading}\n\n${listOf(lines)}` : '';
}

export function listOf(lines: Line[]): string {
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

/** Replaces unusual characters, because a title has no way to escape them, and also becomes a commit's subject. */
export function titleName(slug: string): string {
  return slug.replace(/[^\p{L}\p{N}._ -]/gu, '-').slice(0, 100);
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
