import type { Claimants } from '../client/lapses.js';
import { shellWord } from '../config/shell.js';
import { capped, type PageResult } from '../lifecycle/reports.js';
import { indexBy, memoize } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import { leaverKeys, matchOwner, ownerKeys } from '../register/page/owner-match.js';
import { isExempt, type Page } from '../register/page/page.js';
import { describePerson, matchPerson, personKeys } from '../register/person.js';
import type { Register } from '../register/register.js';
import { whyExempt } from './observe.js';
import { eligiblePages } from './survey.js';

/** With `pages`, the notice is a move. */
export type Mover = Person & { pages?: string[] };

export interface Matching {
  /** Leavers are given by their index, which keeps the result small. */
  matches: { page: string; leavers: number[] }[];
  skippedPages: PageResult[];
  eligible: number;
  /** The indexes of everyone who is on some page. */
  concerned: number[];
}

const pagesByOwnerKey = memoize(({ pages }: Register) => indexBy(pages.values(), ({ owner }) => ownerKeys(owner)));

/** Rules R1 and R2. A page that someone is claiming counts as naming them, since it is about to. */
export function matchLeavers(register: Register, claimants: Claimants, leavers: Mover[]): Matching {
  const claimingOf = ({ slug }: Page) => claimants.get(slug) ?? [];
  const indexes = [
    pagesByOwnerKey(register),
    indexBy(register.pages.values(), (page) => claimingOf(page).flatMap(personKeys)),
  ];
  const pagesFor = (key: string) => indexes.flatMap((index) => index.get(key) ?? []);

  const named = new Map<string, number[]>();
  const skippedPages: PageResult[] = [];
  const concerned = new Set<number>();
  for (const [index, person] of leavers.entries()) {
    for (const page of new Set(leaverKeys(person).flatMap(pagesFor))) {
      if (person.pages && !person.pages.includes(page.slug)) continue;
      const match = claimingOf(page).some((it) => matchPerson(it, person)) ? 'yes' : matchOwner(page.owner, person);
      if (match === 'no' || (match === 'perhaps' && isExempt(page))) continue;
      concerned.add(index);
      if (match === 'yes' && page.eligible && page.problems.length === 0)
        named.set(page.slug, [...(named.get(page.slug) ?? []), index]);
      else skippedPages.push(skippedPage(page, person));
    }
  }
  for (const [index, person] of leavers.entries()) {
    const missed = (slug: string) =>
      !named.get(slug)?.includes(index) && !skippedPages.some(({ page }) => page === slug);
    for (const page of person.pages?.filter(missed) ?? []) {
      const why = register.pages.has(page)
        ? `It does not name ${describePerson(person)} as its owner`
        : 'There is no such page';
      skippedPages.push({ page, result: 'unchanged', message: `${why}, so the move starts nothing.`, needsLook: true });
    }
  }
  const matches = [...register.pages.keys()].flatMap((page) =>
    named.has(page) ? [{ page, leavers: named.get(page) ?? [] }] : [],
  );
  skippedPages.sort((a, b) => a.page.localeCompare(b.page));
  skippedPages.sort((a, b) => Number(a.result === 'exempt') - Number(b.result === 'exempt'));
  return {
    matches,
    skippedPages: capped(skippedPages).items,
    eligible: eligiblePages(register).length,
    concerned: [...concerned],
  };
}

function skippedPage(page: Page, person: Person): PageResult {
  if (isExempt(page)) return { page: page.slug, result: 'exempt', message: whyExempt(page) };
  const [problem] = page.problems;
  const why = problem
    ? `the page cannot be read (${problem.file}:${problem.line}: ${problem.message})`
    : `its owner field reads "${page.owner.text.slice(0, 200)}"`;
  const remedy = `${problem ? 'Mend the page: the notice is kept for it. Otherwise, if' : 'If'} they owned it, run: lapse start ${shellWord(page.slug)} --reason "…"`;
  return {
    page: page.slug,
    result: 'possible-match',
    leaver: problem ? undefined : { name: person.name, email: person.email, github: person.github },
    message: `${describePerson(person)} is leaving or has left, and may be meant, but ${why}. No clock was started. ${remedy}`,
  };
}
