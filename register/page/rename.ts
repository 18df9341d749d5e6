/** How a page is recognised under another name. Its slug is no evidence, and nor is wording that the template gave it. */
import { createHash } from 'node:crypto';
import { indexBy, memoize, unique } from '../collections.js';
import { wordsOf } from '../person.js';
import type { Register } from '../register.js';
import { decode } from './decode.js';
import type { Page } from './page.js';
import { clientsOf } from './principals.js';

const TITLE = /^(?:# |(?:sidebar_?)?title:)/i;
const HEADING_OR_FIELD = /^(?:#|[-*+] +\*\*)/;
const CHANGES_ROUTINELY = /^[-*+ ]*(?:version|last reviewed)\b/i;
const MOST_LINES = 200;

/** Enough of a page to know it again. Only a page that lists no principal needs its title and its lines, as hashes. */
export interface Mark {
  clients: string[];
  owner: string;
  /** If a team owns the page: the first word of its name, which a retyped field keeps. */
  team?: string;
  title?: string[];
  lines?: string[];
}

const hash = (text: string) => createHash('sha256').update(text).digest('base64url').slice(0, 6);

const linesOf = memoize(({ text }: Page) =>
  unique(
    decode(text)
      .text.split('\n')
      .flatMap((line) => line.trim() || []),
  ),
);

function bodyOf(page: Page): string[] {
  const isEntry = (line: string) => page.log.some(({ text }) => text && line.endsWith(text));
  return linesOf(page)
    .filter((line) => !TITLE.test(line) && !CHANGES_ROUTINELY.test(line) && !isEntry(line))
    .slice(0, MOST_LINES);
}

export const markOf = memoize((page: Page): Mark => {
  const { who, text } = page.owner;
  const team = who === 'team' && wordsOf(text).find((word) => !['the', 'team', 'squad'].includes(word));
  const mark = { clients: clientsOf(page), owner: hash(text), ...(team && { team }) };
  if (mark.clients.length > 0) return mark;
  const title = (linesOf(page).find((line) => TITLE.test(line)) ?? '').replace(TITLE, '').toLowerCase();
  return { ...mark, title: (title.match(/[\p{L}\d]+/gu) ?? []).slice(0, 20), lines: bodyOf(page).map(hash) };
});

/** Pages that may be the same have the same key. */
export function markKey({ clients, owner }: Mark): string {
  return clients.join(' ') || `/${owner}`;
}

const pagesByMark = memoize(({ pages }: Register) => indexBy(pages.values(), (page) => [markKey(markOf(page))]));
const pagesByLine = memoize(({ pages }: Register) => indexBy(pages.values(), linesOf));

/** The pages that list the same principals or, listing none, are all but unchanged. */
export function pagesLike(register: Register, mark: Mark): Page[] {
  const alike = pagesByMark(register).get(markKey(mark)) ?? [];
  return mark.clients.length > 0 ? alike : alike.filter((page) => isAllButUnchanged(register, mark, page));
}

function isAllButUnchanged(register: Register, { title = [], lines = [] }: Mark, page: Page): boolean {
  const now = markOf(page);
  const kept = lines.filter((line) => now.lines?.includes(line));
  const likeness = kept.length / Math.max(lines.length, now.lines?.length ?? 0, 1);
  // One title holds all the words of the other, as `Depot` and `Depot API` do.
  const keepsTitle =
    title.every((word) => now.title?.includes(word)) || now.title?.every((word) => title.includes(word));
  if (likeness === 1 && keepsTitle) return true;
  // With no other page to compare, any line may be the template's.
  const isOwnProse = (line: string) => !HEADING_OR_FIELD.test(line) && pagesByLine(register).get(line)?.length === 1;
  return (
    likeness >= 0.9 &&
    register.pages.size > 1 &&
    bodyOf(page).some((line) => kept.includes(hash(line)) && isOwnProse(line))
  );
}
