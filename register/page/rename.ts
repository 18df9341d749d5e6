import { memoize, unique } from '../collections.js';
import { decode } from './decode.js';
import type { Page } from './page.js';

const TITLE = /^(?:# |(?:sidebar_?)?title:)/i;
const HEADING_OR_FIELD = /^(?:#|[-*+] +\*\*)/;
const VERSION = /^[-*+ ]*version\b/i;

/**
 * The new page that is `gone` under another name: it lists the same principals or, listing none, is all but unchanged.
 * `others` show which wording comes from the template.
 */
export function findRename(gone: Page, newPages: Page[], others: Page[] = []): Page | undefined {
  const principals = principalsKey(gone);
  const score = (page: Page) => likeness(gone, page) + Number(page.owner.text === gone.owner.text);
  return newPages
    .filter((page) => principalsKey(page) === principals && (principals || isAllButUnchanged(gone, page, others)))
    .sort((a, b) => score(b) - score(a))[0];
}

/** The field may also mention scopes and files. */
function principalsKey({ listed }: Page): string {
  const names = listed.map(({ name }) => name).filter((name) => !/[:/\s]|\.(?:ya?ml|json|mdx?)$/i.test(name));
  return unique(names).sort().join(' ');
}

const textOf = memoize(({ text }: Page) => decode(text).text);
const linesOf = (page: Page) =>
  unique(
    textOf(page)
      .split('\n')
      .flatMap((line) => line.trim() || []),
  );
const bodyOf = (page: Page) => linesOf(page).filter((line) => !TITLE.test(line) && !VERSION.test(line));

/** The share of lines in common, leaving out the title, the version and entries added to the change log. */
function likeness(gone: Page, page: Page): number {
  const before = new Set(bodyOf(gone));
  const isEntry = (line: string) => page.log.some(({ text }) => text && line.endsWith(text));
  const after = bodyOf(page).filter((line) => before.has(line) || !isEntry(line));
  return after.filter((line) => before.has(line)).length / Math.max(before.size, after.length, 1);
}

function isAllButUnchanged(gone: Page, page: Page, others: Page[]): boolean {
  const namesOn = ({ listed }: Page) => listed.map(({ name }) => name).join(' ');
  if (page.owner.text !== gone.owner.text || namesOn(page) !== namesOn(gone)) return false;
  const alike = likeness(gone, page);
  return (alike === 1 && isTitleKept(gone, page)) || (alike >= 0.9 && keepsOwnWords(gone, page, others));
}

/** One title holds all the words of the other, as `Depot` and `Depot API` do. */
function isTitleKept(gone: Page, page: Page): boolean {
  const wordsOf = (it: Page): string[] =>
    (linesOf(it).find((line) => TITLE.test(line)) ?? '')
      .replace(TITLE, '')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [];
  const [before, after] = [wordsOf(gone), wordsOf(page)];
  return before.every((word) => after.includes(word)) || after.every((word) => before.includes(word));
}

/** Both hold a line of prose that no other page does. With no other page, any line may be the template's. */
function keepsOwnWords(gone: Page, page: Page, others: Page[]): boolean {
  const isOwn = (line: string) => !HEADING_OR_FIELD.test(line) && !others.some((it) => textOf(it).includes(line));
  return others.length > 0 && bodyOf(gone).some((line) => textOf(page).includes(line) && isOwn(line));
}
