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
  // Suppose a page is copied, and the original is deleted in a later commit. The copy then takes the original's clock.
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

/** The slug under which the page that was last seen like this stands today, if it does. */
export function slugToday(world: View, seen: Seen): string | undefined {
  const slugs = [seen.slug, likeliestSuccessor(world, seen)?.slug ?? []].flat();
  return slugs.find((slug) => world.register?.pages.has(slug) && keyOf(world, slug) === seen.page);
}

/**
 * A page may change its clients or its owner. If it has changed both and its team, or another page has its old clients, the slug is
 * now another system's. After a deletion, it must have kept both.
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
  // A page with another owner may be a renamed twin or, after a deletion, a system that has taken over the clients.
  const needsOwner = seen.is === 'gone' || twins.some((slug) => !register.pages.has(slug));
  return pagesLike(register, mark)
    .filter((page) => !wasTwin(page) && (keepsOwner(seen, page) || !needsOwner))
    .sort(
      (a, b) =>
        Number(keepsOwner(seen, b)) - Number(keepsOwner(seen, a)) ||
        distance(a.slug, seen.slug) - distance(b.slug, seen.slug),
    )[0];
}

/** A copy that has given way to its original, as in a rename that took two commits. The original's facts go on. */
export const wasReplaced = (ledger: Ledger, key: string): boolean => ledger.undoing(key).length > 0;

/** The pages that were last seen under this slug: today's, and any that it took the slug from. */
export function keysAt(ledger: Ledger, slug: string): string[] {
  const isHere = (key: string) =>
    (newest(ledger.ofPage(key), 'seen')?.slug ?? slug) === slug && !wasReplaced(ledger, key);
  return unique([slug, ...ledger.seenAt(slug).map(({ page }) => page)]).filter(isHere);
}
