/** Which page is which. Facts are filed under a page's key, which follows it through a rename and is never reused. */
import { distance } from 'fastest-levenshtein';
import { unique } from '../register/collections.js';
import type { Page } from '../register/page/page.js';
import { markOf, pagesLike } from '../register/page/rename.js';
import type { Register } from '../register/register.js';
import { YEAR } from './departures.js';
import { type Fact, newest, only } from './facts.js';
import type { Ledger } from './ledger.js';
import { isAmong } from './people.js';
import type { World } from './world.js';

type Seen = Fact<'seen'>;
type View = Omit<World, 'settings'>;

/** The last sighting of the page that the ledger has under this slug, unless it has been seen elsewhere since. */
export function recordedAt(ledger: Ledger, slug: string): Seen | undefined {
  const key = ledger.seenAt(slug).at(-1)?.page;
  const seen = key === undefined ? undefined : newest(ledger.ofPage(key), 'seen');
  return seen?.slug === slug ? seen : undefined;
}

/** The key of the page that stands under this slug today, or that last did. */
export function keyOf(world: View, slug: string): string {
  const { ledger, register } = world;
  const recorded = recordedAt(ledger, slug);
  const page = register?.pages.get(slug);
  const resident =
    recorded && !(register && page && !isStillThere(register, recorded, world.now)) ? recorded : undefined;
  // Suppose a page is copied, and the original is deleted in a later commit. The copy then takes the original's key and
  // clock, unless somebody has already acted on the copy.
  const mayGiveWay =
    !resident ||
    only(ledger.ofPage(resident.page), 'start', 'cancel', 'claim', 'extended', 'proposal', 'frozen').length === 0;
  const noticesOn = (key = '') => only(ledger.ofPage(key), 'left').map(({ notice }) => notice);
  const isCopyOf = (original: Seen) => noticesOn(resident?.page).every((id) => noticesOn(original.page).includes(id));
  const arrivals = page && mayGiveWay ? unique(ledger.seenLike(markOf(page)).map((seen) => seen.page)) : [];
  const arrival = arrivals
    .flatMap((key) => newest(ledger.ofPage(key), 'seen') ?? [])
    .filter((seen) => seen.page !== resident?.page && isCopyOf(seen) && likeliestSuccessor(world, seen)?.slug === slug)
    .sort((a, b) => Number(a.is === 'gone') - Number(b.is === 'gone') || b.at - a.at)[0];
  const earlier = unique(ledger.seenAt(slug).map((seen) => seen.page)).length;
  return (arrival ?? resident)?.page ?? (earlier === 0 ? slug : `${slug}/${earlier + 1}`);
}

/** Where the page of this sighting is today: under the same slug, or a new one. Undefined if it is gone. */
export function slugToday(world: View, seen: Seen): string | undefined {
  const slugs = [seen.slug, likeliestSuccessor(world, seen)?.slug ?? []].flat();
  return slugs.find((slug) => world.register?.pages.has(slug) && keyOf(world, slug) === seen.page);
}

/**
 * Whether the page under this slug is still the one that was seen. It is if it keeps one of its clients. With all new
 * clients, it must keep its owner (or be unassigned in the same team), and no other page may have taken its old
 * clients. A page that comes back after a deletion must keep both its clients and, in that sense, its owner.
 */
function isStillThere(register: Register, seen: Seen, now: number): boolean {
  const { mark, twins } = seen;
  const page = register.pages.get(seen.slug);
  if (!page || !mark || page.problems.length > 0) return Boolean(page);
  const alike = pagesLike(register, mark);
  const { team } = markOf(page);
  const isOtherTeam = Boolean(team && mark.team && team !== mark.team);
  const isUnassigned = page.owner.people.length === 0 && page.owner.team === seen.team && !isOtherTeam;
  if (seen.is === 'gone')
    return seen.at + YEAR > now && alike.includes(page) && (keepsOwner(seen, page) || isUnassigned);
  return (
    !hasOtherClients(seen, page) ||
    ((keepsOwner(seen, page) || isUnassigned) && alike.every(({ slug }) => twins.includes(slug)))
  );
}

function keepsOwner({ mark, people }: Seen, page: Page): boolean {
  return markOf(page).owner === mark?.owner || page.owner.people.some((person) => isAmong(person, people));
}

export function hasOtherClients({ mark }: Seen, page: Page): boolean {
  const [before = [], now] = [mark?.clients, markOf(page).clients];
  return before.length > 0 && now.length > 0 && !now.some((client) => before.includes(client));
}

function likeliestSuccessor({ ledger, register, now }: View, seen: Seen): Page | undefined {
  const { mark, twins } = seen;
  const isOver = wasReplaced(ledger, seen.page) || (seen.is === 'gone' && seen.at + YEAR < now);
  if (!register || !mark || isOver || isStillThere(register, seen, now)) return undefined;
  const wasTwin = ({ slug }: Page) =>
    [slug, ...only(ledger.ofPage(recordedAt(ledger, slug)?.page ?? ''), 'seen').map((it) => it.slug)].some((it) =>
      twins.includes(it),
    );
  // Usually the same clients are enough to show a rename. But after a deletion, another system may have taken the
  // clients over. And if a twin has gone too, the new page may be the twin. In both cases the owner must be the same
  // too.
  const needsOwner = seen.is === 'gone' || twins.some((slug) => !register.pages.has(slug));
  return pagesLike(register, mark)
    .filter((page) => !wasTwin(page) && (keepsOwner(seen, page) || !needsOwner))
    .sort(
      (a, b) =>
        Number(keepsOwner(seen, b)) - Number(keepsOwner(seen, a)) ||
        distance(a.slug, seen.slug) - distance(b.slug, seen.slug),
    )[0];
}

/** Whether this key was a copy's, in a rename that took two commits. The page now goes on under the original's key. */
export const wasReplaced = (ledger: Ledger, key: string): boolean => ledger.undoing(key).length > 0;

/**
 * The keys of the pages that were last seen under this slug: today's page, and any earlier ones that had the same name.
 */
export function keysAt(ledger: Ledger, slug: string): string[] {
  const isHere = (key: string) =>
    (newest(ledger.ofPage(key), 'seen')?.slug ?? slug) === slug && !wasReplaced(ledger, key);
  return unique([slug, ...ledger.seenAt(slug).map(({ page }) => page)]).filter(isHere);
}
