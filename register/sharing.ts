import { memoize, unique } from './collections.js';
import { idSearch } from './id-search.js';
import type { Page } from './page/page.js';
import type { Stray } from './page/stray.js';
import { hasPrincipals, pagesListing, type Register, rosterOf } from './register.js';
import { namesOf } from './roster/roster.js';

export type Sharer = Page | Stray;

const sharersIn = memoize((register: Register) => {
  const all: Sharer[] = [...register.files.pages, ...(register.files.strays ?? [])];
  const search = idSearch(all, (file) => {
    const { inField, inFile } = file.mentions;
    return inField === undefined || hasPrincipals(register, file) === 'unsure' ? inFile : inField;
  });
  return { search, cutShort: all.filter(({ mentions }) => mentions.cutShort), found: new Map<string, Sharer[]>() };
});

/** Every file that lists the principal, or may, under any of its ids. Use it to spare access, never to take or grant it. */
export function filesThatMayList(register: Register, principal: string): Sharer[] {
  const { search, cutShort, found } = sharersIn(register);
  const roster = rosterOf(register);
  const names = namesOf(roster, principal);
  const isOtherId = (name: string) => roster.byId.has(name) && !names.includes(name);
  const listing = pagesListing(register, principal);
  const sharers =
    found.get(principal) ??
    unique([...listing, ...names.flatMap((name) => search(name, isOtherId, listing)), ...cutShort]);
  found.set(principal, sharers);
  return sharers;
}

export function sharerName(sharer: Sharer): string {
  return 'slug' in sharer ? sharer.slug : sharer.path;
}
