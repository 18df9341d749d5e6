/** Each page as it was before a change, beside the same page after it. */
import { except, indexBy, unique } from '../collections.js';
import { oneLine } from '../markdown.js';
import type { LogEntry } from '../page/change-log.js';
import { layoutOf } from '../page/layout.js';
import type { Page } from '../page/page.js';
import { clientsOf } from '../page/principals.js';
import { markOf, pagesLike } from '../page/rename.js';
import type { Register } from '../register.js';

export interface PageChange {
  page: Page;
  /** Missing for a new page. */
  before?: Page;
  /** The freezes, claims and restores that its log has gained, and those that a revert has taken out of it. */
  added: LogEntry[];
  reverted: LogEntry[];
  /** Its version has gone up, or has gone back together with its log, as in a revert. */
  hasNewVersion: boolean;
}

/** Whole lines of sentences, and no field, heading or entry. */
const proseOf = ({ text }: Page) => unique(text.match(/^\p{L}[^\r\n]{40,}/gmu) ?? []);

/** The page above its log, less its own name and the fields that change by themselves. */
function namelessTextOf({ text, slug }: Page): string {
  const { logSection, text: decoded } = layoutOf(text);
  const body = decoded.slice(0, logSection?.start).toLowerCase().replaceAll(slug.toLowerCase(), '');
  return oneLine(body.replace(/^.{0,6}(?:kind|version|last reviewed)\b.*/gm, ''));
}

/**
 * Each renamed page as it was, by its new slug. It is known by a client that it keeps, by its whole text, or by
 * sentences that no other page has. Its version must carry on from the old one.
 */
function renamesIn(before: Register, after: Register): Map<string, Page> {
  const arrived = [...after.pages.values()].filter(({ slug }) => !before.pages.has(slug));
  const template = new TextDecoder().decode(before.files.template?.bytes);
  const arrivedByClient = indexBy(arrived, clientsOf);
  const arrivedByText = indexBy(arrived, (page) => [namelessTextOf(page)]);
  const arrivedByProse = indexBy(arrived, proseOf);
  const oldByProse = indexBy(arrived.length > 0 ? before.pages.values() : [], proseOf);
  const ownProseOf = (old: Page) =>
    proseOf(old).filter((line) => oldByProse.get(line)?.length === 1 && !template.includes(line));
  const renames = new Map<string, Page>();
  const gone = new Set([...before.pages.values()].filter(({ slug }) => !after.pages.has(slug)));
  const searches = [
    (old: Page) => pagesLike(after, markOf(old)).filter(({ slug }) => !before.pages.has(slug)),
    (old: Page) => clientsOf(old).flatMap((client) => arrivedByClient.get(client) ?? []),
    (old: Page) => arrivedByText.get(namelessTextOf(old)) ?? [],
    (old: Page) => ownProseOf(old).flatMap((line) => arrivedByProse.get(line) ?? []),
  ];
  for (const candidatesFor of searches) {
    for (const old of gone) {
      const page = candidatesFor(old).find(({ slug, version }) => !renames.has(slug) && version >= old.version);
      if (!page) continue;
      renames.set(page.slug, old);
      gone.delete(old);
    }
  }
  return renames;
}

function entriesOnlyIn(page: Page, other: Page): LogEntry[] {
  // Not by its text: wrapping an old claim anew makes no new claim.
  const keyOf = ({ type, version, date }: LogEntry) => `${type} ${version || date}`;
  const known = new Set(other.log.map(keyOf));
  return page.log.filter((entry) => entry.type !== 'other' && !known.has(keyOf(entry)));
}

function isTakenBack(before: Page, page: Page): boolean {
  const versionsOf = ({ log }: Page) => log.map(({ version }) => version);
  const isLogCutBack = page.log.length < before.log.length && except(versionsOf(page), versionsOf(before)).length === 0;
  return page.version > 0 && page.version < before.version && isLogCutBack;
}

/** By slug, for every page that there is after the change. */
export function comparePages(before: Register, after: Register): Map<string, PageChange> {
  const renames = renamesIn(before, after);
  const compare = (page: Page): PageChange => {
    const old = before.pages.get(page.slug) ?? renames.get(page.slug);
    if (!old) return { page, added: [], reverted: [], hasNewVersion: true };
    const isRevert = isTakenBack(old, page);
    const [added, reverted] = [entriesOnlyIn(page, old), isRevert ? entriesOnlyIn(old, page) : []];
    return { page, before: old, added, reverted, hasNewVersion: page.version > old.version || isRevert };
  };
  return new Map([...after.pages].map(([slug, page]) => [slug, compare(page)]));
}
