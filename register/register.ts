import { distance } from 'fastest-levenshtein';
import { LapseError, UsageError } from '../config/errors.js';
import type { Rules } from '../config/schema.js';
import { indexBy, memoize, unique } from './collections.js';
import type { Finding } from './facts.js';
import type { FormerPage } from './page/cut-short.js';
import { withKnownTeams } from './page/owner-field.js';
import { isExempt, type Page } from './page/page.js';
import { namesOf, type Roster, readRosters, scopesOf } from './roster/roster.js';
import { classifyScope, type ScopeClass } from './roster/scopes.js';
import type { SourceFile } from './source.js';

export interface RegisterFiles {
  pages: Page[];
  /** Those of `roster.files` that exist. */
  rosters: SourceFile[];
  openapi?: SourceFile;
  strays?: FormerPage[];
  index?: SourceFile;
  template?: SourceFile;
  /** The path of every other Markdown file in the register's folder or below it, be it a page or not. */
  markdownPaths?: string[];
  /** The other YAML and JSON files in the roster files' folders. */
  neighbours?: SourceFile[];
  /** Where the roster files that change logs name stand today, if they have moved. */
  moves?: Map<string, string>;
}

export interface Register {
  pages: Map<string, Page>;
  files: RegisterFiles;
  rules: Rules;
}

export function assembleRegister(read: RegisterFiles, rules: Rules): Register {
  const files = { ...read, pages: withKnownTeams(read.pages) };
  const pages = new Map<string, Page>();
  for (const page of files.pages) {
    const first = pages.get(page.slug);
    pages.set(page.slug, first ? { ...first, problems: [...first.problems, duplicate(first, page)] } : page);
  }
  return { pages, files, rules };
}

function duplicate(first: Page, second: Page): Finding {
  const message = `${second.path} has the same name, so the page is ambiguous.`;
  const place = { page: first.slug, file: first.path, line: 1 };
  return { severity: 'error', code: 'duplicate-page', ...place, message, remedy: 'Rename or delete one of the two.' };
}

/** Parsed when first needed, so that a broken roster leaves the pages readable. */
export const rosterOf = memoize(
  ({ files, rules }: Register): Roster => readRosters(files.rosters, rules.roster, files),
);

/** Those that might lapse if they could be read, with the files that were such pages once. */
export const unreadablePages = memoize(({ pages, files }: Register) => [
  ...[...pages.values()].filter((page) => page.problems.length > 0 && !isExempt(page)),
  ...(files.strays ?? []).flatMap(({ formerly }) => (formerly && !pages.has(formerly.slug) ? formerly : [])),
]);

const pagesByListedName = memoize(({ files }: Register) =>
  indexBy(files.pages, (page) => unique(page.listed.map(({ name }) => name))),
);

/** The pages that list this principal, under any of its ids. */
export function pagesListing(register: Register, principal: string): Page[] {
  const index = pagesByListedName(register);
  const found = namesOf(rosterOf(register), principal).filter((name) => index.has(name));
  return found.length > 1 ? unique(found.flatMap((name) => index.get(name) ?? [])) : (index.get(found[0] ?? '') ?? []);
}

export function sharersOf(register: Register, page: Page, principal: string): Page[] {
  return pagesListing(register, principal).filter((other) => other.path !== page.path);
}

/** The pages that a mistyped name may mean. */
export function slugsNear(register: Register, name: string): string[] {
  const isNear = (a: string, b: string) => a.includes(b) || b.includes(a) || distance(a, b) <= 2;
  return [...register.pages.keys()].filter((slug) => isNear(name.toLowerCase(), slug.toLowerCase()));
}

export function findPage(register: Register, slug: string): Page {
  const page = register.pages.get(slug);
  if (page) return page;
  const near = slugsNear(register, slug);
  const remedy = near.length
    ? `Did you mean ${near.slice(0, 3).join(' or ')}?`
    : 'Give its file name without .md or .mdx.';
  throw new UsageError(`There is no page "${slug}" in ${register.rules.register.directory || '.'}. ${remedy}`);
}

/** A page that can be acted on. */
export function requirePage(register: Register, slug: string): Page {
  const page = findPage(register, slug);
  const [problem] = page.problems;
  if (problem) throw new LapseError(`${problem.file}:${problem.line}: ${problem.message} ${problem.remedy}`);
  return page;
}

/** The roster's clients that the page lists. */
export function principalsOf(register: Register, page: Pick<Page, 'listed'>): string[] {
  if (page.listed.length === 0) return [];
  const { byId } = rosterOf(register);
  return unique(page.listed.map(({ name }) => name)).filter((name) => byId.has(name));
}

/** Code spans in the Principal field that are neither clients, scopes nor paths. */
export function unknownNamesOf(register: Register, page: Pick<Page, 'listed'>): string[] {
  const { byId, scopeNames } = rosterOf(register);
  const isScope = (name: string) =>
    scopeNames.has(name) ||
    name.includes(':') ||
    (name.includes('.') && scopeClassIn(register, name) !== 'unclassified');
  const isPath = (name: string) =>
    /\/|\.(?:ya?ml|json|mdx?|toml|tf|tpl)$/i.test(name) ||
    register.rules.roster.some(({ clients }) => clients === name);
  const spans = unique(page.listed.flatMap(({ name, code }) => (code ? [name] : [])));
  return spans.filter((name) => !byId.has(name) && !isScope(name) && !isPath(name));
}

/** Whether the page has clients. A field that names nothing is not `none`. */
export function hasPrincipals(register: Register, page: Pick<Page, 'listed' | 'listsNone'>): 'yes' | 'no' | 'unsure' {
  if (page.listsNone) return 'no';
  return principalsOf(register, page).length + unknownNamesOf(register, page).length > 0 ? 'yes' : 'unsure';
}

export function scopesOfClass(register: Register, principal: string, wanted: ScopeClass): string[] {
  const scopes = scopesOf(rosterOf(register), principal);
  return scopes.filter((scope) => scopeClassIn(register, scope) === wanted);
}

export const isRosterReadable = memoize((register: Register) => {
  try {
    return Boolean(rosterOf(register));
  } catch (error) {
    if (error instanceof LapseError) return false;
    throw error;
  }
});

export function scopeClassIn(register: Register, scope: string): ScopeClass {
  return classifyScope(scope, register.rules.scopes, rosterOf(register).classes.get(scope));
}

export function isProtected(register: Register, principal: string): boolean {
  const names = namesOf(rosterOf(register), principal);
  return register.rules.roster.some((roster) => roster.protected.some((name) => names.includes(name)));
}
