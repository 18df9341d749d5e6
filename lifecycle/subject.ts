/** Which page a slug's workflow answers for, and whether that can be read. */

import { isFileOf, type Page } from '../register/page/page.js';
import { clientsOf, saysItsClients } from '../register/page/principals.js';
import { after, newest, only } from './facts.js';
import { keyOf, recordedAt, slugToday, wasReplaced } from './identity.js';
import { readingOf } from './reading.js';
import { toClose } from './rules/proposals.js';
import type { Evidence } from './rules/rule.js';
import { situationOf } from './situation.js';
import type { World } from './world.js';

/**
 * Why the page cannot be read. An obstacle ends no clock: only a page that is plainly deleted counts as gone. See "A
 * failed read decides nothing" in docs/rules.md.
 */
export type Obstacle =
  | { is: 'no-register' | 'no-pages' }
  | { is: 'roster'; reason: string }
  | { is: 'damaged' | 'cut-short' | 'in-subfolder'; path: string }
  | { is: 'problem'; page: Page };

/** The page that a slug's workflow answers for, as the base branch shows it. */
export interface Subject extends Pick<Evidence, 'slug' | 'reading' | 'isGone' | 'damaged'> {
  key: string;
  obstacle?: Obstacle;
  renamedTo?: string;
  /**
   * Another system's page now has this slug. The workflow first ends this page's lapse, and then turns to the new page.
   */
  isSuperseded?: boolean;
  /**
   * When this page took the slug over from another. A command that was sent before then may have meant either, and is
   * refused.
   */
  takenOverAt?: number;
}

export function subjectOf(world: World, slug: string): Subject {
  const { ledger, register, now } = world;
  const page = register?.pages.get(slug);
  const last = ledger.seenAt(slug).at(-1);
  const seen = last && newest(ledger.ofPage(last.page), 'seen');
  const key = page ? keyOf(world, slug) : (last?.page ?? slug);
  if (!register)
    return seen && seen.slug !== slug
      ? { slug, key, renamedTo: seen.slug }
      : { slug, key, obstacle: { is: 'no-register' } };

  const movedTo = seen && (slugToday(world, seen) ?? (seen.slug === slug ? undefined : seen.slug));
  if (page && seen && seen.page !== key && !movedTo) {
    const former = situationOf(ledger, seen.page, now);
    const isCopy = ledger.ofPage(key).some(({ type }) => type === 'seen') && seen.is !== 'gone' && !former.proposal;
    if (!isCopy && (seen.is !== 'gone' || former.proposal || toClose(former).length > 0))
      return { slug, key: seen.page, isGone: true, isSuperseded: true };
  }
  if (page?.problems.length) return { slug, key, damaged: page, obstacle: { is: 'problem', page } };
  if (page) {
    const { mark, sharers = [] } = newest(ledger.ofPage(key), 'seen') ?? {};
    if (mark?.clients.length && page.eligible && isCutShort(page))
      return { slug, key, obstacle: { is: 'cut-short', path: page.path } };
    const isDamaged = (other: string) => {
      const sharer = register.pages.get(other);
      return sharer ? isCutShort(sharer) : whyMissing(world, other)?.is === 'damaged';
    };
    const reading = Object.assign(readingOf(register, page), { damagedSharers: sharers.filter(isDamaged) });
    return { slug, key, reading, takenOverAt: takenOverAt(world, slug, key) };
  }
  if (movedTo) return { slug, key, renamedTo: movedTo };
  const obstacle = seen?.is === 'gone' ? undefined : whyMissing(world, slug);
  return obstacle ? { slug, key, obstacle } : { slug, key, isGone: true };
}

/** A page that used to list clients, and no longer says which are its own, is taken to be damaged. */
const isCutShort = (page: Page) => !saysItsClients(page);

function takenOverAt({ ledger, now }: World, slug: string, key: string): number | undefined {
  const last = ledger
    .seenAt(slug)
    .findLast(({ page, is }) => page !== key && is !== 'gone' && !wasReplaced(ledger, page));
  return last && (only(after(ledger.ofPage(last.page), last), 'seen')[0]?.at ?? now);
}

function whyMissing({ ledger, register, paths = [] }: World, slug: string): Obstacle | undefined {
  const isNamed = (path: string) => isFileOf(slug, path);
  const damaged = paths.find(isNamed);
  if (damaged) return { is: 'damaged', path: damaged };
  const clients = recordedAt(ledger, slug)?.mark?.clients.join(' ');
  const moved = register?.files.strays?.find(
    (stray) => isNamed(stray.path) || (clients && clientsOf(stray).join(' ') === clients),
  );
  if (moved) return { is: 'in-subfolder', path: moved.path };
  const { pages = [], strays = [] } = register?.files ?? {};
  const renamed = [...pages, ...strays].find(({ formerPaths }) => formerPaths?.some(isNamed));
  if (renamed) return { is: 'cut-short', path: renamed.path };
  return register?.pages.size === 0 ? { is: 'no-pages' } : undefined;
}
