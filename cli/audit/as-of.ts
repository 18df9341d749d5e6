/** `lapse audit --as-of`: who could do what at the end of a day, from git alone. */
import { z } from 'zod';
import { endOfDay } from '../../config/dates.js';
import { LapseError, messageOf, UsageError } from '../../config/errors.js';
import type { Config } from '../../config/schema.js';
import { unique } from '../../register/collections.js';
import { deploymentsOf } from '../../register/deployments.js';
import { ownerShownOn } from '../../register/gate/describe.js';
import { type Grant, grantsIn, mayCover } from '../../register/grants.js';
import type { Page } from '../../register/page/page.js';
import { findPage, hasPrincipals, type Register, unknownNamesOf } from '../../register/register.js';
import { holdsFile } from '../../register/roster/parts.js';
import type { ScopeClass } from '../../register/roster/scopes.js';
import { baseBranchBefore, openCheckout } from '../../services/git/checkout.js';
import { type PastRegister, registerAt } from '../../services/git/register-at.js';

/** A row of `lapse audit --as-of`. People's scripts read these fields, so only add to them. */
export interface AccessRow {
  principal: string;
  scope: string;
  access: ScopeClass;
  page: string | null;
  owner: string | null;
  commit: string;
}

export const ACCESS_COLUMNS = ['principal', 'scope', 'access', 'page', 'owner', 'commit'] satisfies (keyof AccessRow)[];

/** Printed in place of a value that cannot be read. Warnings go to stderr, so a saved file would not show them. */
const UNREADABLE = '(unreadable)';

function ownerOn(page: Page): string {
  return page.owner.text === '' ? UNREADABLE : ownerShownOn(page);
}

function doubtsAboutFiles({ register, missing, unreadable, hadSettings }: PastRegister, today: Config): string[] {
  const { rosters, strays = [] } = register.files;
  const { directory } = register.rules.register;
  const elsewhere = rosters.filter(({ path }) => !today.roster.some((roster) => holdsFile(roster, path)));
  return [
    ...(hadSettings
      ? []
      : [
          "no settings could be read in the repository, so today's were used. A roster that has been removed since is missing here.",
        ]),
    ...missing.map((path) => `${path} did not exist. If it stood elsewhere, its clients are missing here.`),
    ...elsewhere.map(({ path }) => `the roster had the file ${path}, which today's settings do not name. It was read.`),
    ...[...unreadable, ...deploymentsOf(register).unreadable].map(
      (path) => `${path} could not be read, so clients or scopes may be missing here.`,
    ),
    ...(directory === today.register.directory
      ? []
      : [`the register stood in ${directory || '.'}, and was read there.`]),
    ...(register.pages.size > 0
      ? []
      : [`${directory || '.'} had no page. If the register stood elsewhere, pages and owners are missing here.`]),
    ...strays.map(({ path }) => `${path} was not read as a page, so its clients may be shown with none.`),
  ];
}

function doubtsAbout(register: Register, grants: Grant[], pages: Page[]): string[] {
  const isListed = (path: string) => register.files.rosters.some((file) => file.path === path);
  return [
    ...pages.flatMap(({ problems }) => problems.map(({ file, line, message }) => `${file}:${line}: ${message}`)),
    ...pages
      .filter((page) => page.eligible && hasPrincipals(register, page) === 'unsure')
      .map(({ path }) => `${path} did not say which clients were its own.`),
    ...pages.flatMap((page) =>
      unknownNamesOf(register, page).map(
        (name) => `${page.path} listed ${name}, which was in no roster, so its access is unknown.`,
      ),
    ),
    ...grants.flatMap(({ principal, scope, entry }) => {
      if (principal === undefined) return `${entry.file} had clients whose ids cannot be read.`;
      if (scope === undefined)
        return `${entry.file}:${entry.line()}: the scopes of ${principal} cannot be read, and may be any.`;
      return isListed(entry.file)
        ? []
        : `${entry.file} was not in roster.files. Its scopes are shown, since it may have been deployed.`;
    }),
  ];
}

export async function accessOn(
  day: string,
  config: Config,
  only: { page?: string; scope?: string },
): Promise<{ rows: AccessRow[]; doubts: string[] }> {
  if (!z.iso.date().safeParse(day).success) throw new UsageError(`"${day}" is not a day. Give one such as 2026-11-25.`);
  const checkout = await openCheckout(config);
  const { commit, tip, outOfOrder, isBehind } = await baseBranchBefore(checkout, config, endOfDay(day));
  const past = await registerAt(checkout, commit, config, tip);
  // Classify scopes by today's settings, because `scopes.read` and `scopes.write` may have been corrected since.
  const register = { ...past.register, rules: { ...past.register.rules, scopes: config.scopes } };

  let all: Grant[];
  try {
    all = grantsIn(register);
  } catch (error) {
    if (!(error instanceof LapseError)) throw error;
    const cause =
      past.register.files.rosters.length > 0
        ? messageOf(error)
        : `${past.missing.join(' and ')} did not exist, and may have stood elsewhere.`;
    throw new LapseError(
      `Access on ${day} is unknown, since the roster of commit ${commit.slice(0, 7)} cannot be read. ${cause} Try another day, or give --config settings that fit that day's files.`,
    );
  }
  const pages = only.page === undefined ? [...register.pages.values()] : [pageOn(day, register, only.page)];
  const isWanted = mayCover(only.scope ?? '*');
  const grants = all.filter(
    ({ scope, page }) => isWanted(scope) && (only.page === undefined || page?.slug === only.page),
  );

  const doubts = [...doubtsAboutFiles(past, config), ...doubtsAbout(register, grants, pages)];
  if (isBehind)
    doubts.push(
      `origin/${config.repository.branch} had commits that the local branch lacks. Pull them, and ask again.`,
    );
  if (outOfOrder)
    doubts.push(
      `the branch's dates are out of order: commit ${outOfOrder.slice(0, 7)} bears an earlier one than its ancestors, and is left out.`,
    );
  return {
    rows: grants.map(({ principal = UNREADABLE, scope = UNREADABLE, access, page }) => ({
      principal,
      scope,
      access,
      page: page?.slug ?? null,
      owner: page ? ownerOn(page) : null,
      commit,
    })),
    doubts: [
      ...unique(doubts).map((doubt) => `On ${day}, ${doubt}`),
      ...(endOfDay(day) > Date.now() ? [`${day} is not over. This is the branch as it stands now.`] : []),
    ],
  };
}

/** Throws if there was no such page on that day. An empty result would wrongly suggest that it had no access. */
function pageOn(day: string, register: Register, slug: string): Page {
  try {
    return findPage(register, slug);
  } catch (error) {
    throw new UsageError(
      `On ${day}: ${messageOf(error)} It may have had another name: leave out --page to see every client.`,
    );
  }
}
