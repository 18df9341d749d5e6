/** The pages on which a notice starts no clock, but which the squad should hear about. */

import { indexBy, memoize, unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { isMatchable, leaverKeys, matchOwner, ownerKeys } from '../register/page/owner-match.js';
import { isExempt, type Page } from '../register/page/page.js';
import { type Register, unreadablePages } from '../register/register.js';
import { noticesOf, standingNotices } from './departures.js';
import type { Fact } from './facts.js';
import { keyOf } from './identity.js';
import type { Notice } from './reports.js';
import type { ReadWorld } from './world.js';

export interface Aside {
  page: string;
  result: 'exempt' | 'possible-match' | 'not-named';
  /** Missing if there is no such page. */
  source?: Page;
  person: Person;
  isMove?: boolean;
  /** Their last day is still ahead. */
  isAhead?: boolean;
  /** This is the first notice of the person for this page, so the squad has not been told yet. */
  isNews?: boolean;
}

const keysOfLeaver = memoize(leaverKeys);
const pagesByOwnerKey = memoize(({ pages }: Register) => indexBy(pages.values(), ({ owner }) => ownerKeys(owner)));

/** The pages that name the person, or may. */
export function pagesThatMayName(register: Register, person: Person): Page[] {
  return unique(keysOfLeaver(person).flatMap((key) => pagesByOwnerKey(register).get(key) ?? []));
}

/** The files that can no longer be read as pages, and that named one of the people, or may have, when they could. */
function formerPagesNaming(register: Register, people: Person[]): Page[] {
  return unreadablePages(register).filter(
    ({ slug, owner }) => !register.pages.has(slug) && people.some((it) => matchOwner(owner, it) !== 'no'),
  );
}

/**
 * The unreadable pages on which a notice counts from its own dates, once they are mended. A former page that named
 * somebody else is left out: it may be archived for good, and a new page that takes its name gets the whole grace.
 */
export function pagesToKeepFor(register: Register, people: Person[]): Page[] {
  const stillPages = unreadablePages(register).filter(({ slug }) => register.pages.has(slug));
  return [...formerPagesNaming(register, people), ...stillPages];
}

/** `naming` are the pages that name the person for sure. */
export function asidesFor(register: Register, { person, pages: moves }: Notice, naming: Page[]): Aside[] {
  const slugs = moves ?? unique([...naming, ...pagesThatMayName(register, person)]).map(({ slug }) => slug);
  return slugs.flatMap((page): Aside[] => {
    const source = register.pages.get(page) ?? formerPagesNaming(register, [person]).find(({ slug }) => slug === page);
    const aside = (result: Aside['result']) => [{ page, result, source, person, isMove: Boolean(moves) }];
    if (source && naming.includes(source)) {
      if (isExempt(source)) return aside('exempt');
      return source.problems.length > 0 ? aside('possible-match') : [];
    }
    if (source && !isExempt(source) && matchOwner(source.owner, person) !== 'no') return aside('possible-match');
    return moves ? aside('not-named') : [];
  });
}

/**
 * The former pages that the squad must hear of. `linked` is the leaver with all their identifiers. A daily file repeats
 * its leavers, so each such page is reported only once.
 */
export function formerPagesOf(
  world: ReadWorld,
  { id, feed, person, pages: moves }: Fact<'notice'>,
  linked: Person,
): Aside[] {
  const wasTold = (key: string) =>
    feed === 'file' &&
    noticesOf(world, linked).some((it) => it.id !== id && it.feed === 'file' && !it.pages && it.keptFor?.includes(key));
  return (moves ? [] : formerPagesNaming(world.register, [person, linked]))
    .filter(({ slug }) => !wasTold(keyOf(world, slug)))
    .map((source) => ({ page: source.slug, result: 'possible-match', source, person }));
}

/** The possible matches that arose after a notice came, because a page was added, edited or mended. */
export function laterPossibleMatches(world: ReadWorld): Aside[] {
  const { ledger, register } = world;
  return ledger.ofType('notice').flatMap((notice) =>
    likelyPages(register)(notice).flatMap((source): Aside[] => {
      const key = keyOf(world, source.slug);
      const standing = standingNotices(world, notice.person, key);
      const isSettled = standing.some(
        (it) => it.askedAbout?.includes(key) || ledger.binding(it.id).some(({ page }) => page === key),
      );
      const isNamed = source.owner.people.some(
        (owner) => isMatchable(owner) && noticesOf(world, owner).includes(notice),
      );
      return standing[0] === notice && !isSettled && !isNamed
        ? [{ page: source.slug, result: 'possible-match', source, person: notice.person }]
        : [];
    }),
  );
}

const likelyPages = memoize((register: Register) =>
  memoize(({ person }: Fact<'notice'>) =>
    pagesThatMayName(register, person).filter(
      ({ eligible, problems, owner }) => eligible && problems.length === 0 && matchOwner(owner, person) === 'perhaps',
    ),
  ),
);
