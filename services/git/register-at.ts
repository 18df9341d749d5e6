/**
 * The register at a past commit. Its files may have stood elsewhere then, so the settings of that commit say where to
 * look. Before the repository had settings, today's are used, and git's renames say where their files were.
 */
import { realpathSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import { UsageError } from '../../config/errors.js';
import { parseSettings, settingsText } from '../../config/load.js';
import type { Config, Rules, Settings } from '../../config/schema.js';
import { unique } from '../../register/collections.js';
import { isPageFile } from '../../register/page/page.js';
import { isRosterReadable, type Register } from '../../register/register.js';
import { matchesFile } from '../../register/roster/parts.js';
import type { Entry, Files } from '../repository.js';
import { SYMLINK, snapshotsOf } from '../snapshots.js';
import type { Checkout } from './checkout.js';
import { localFiles } from './files.js';

export interface PastRegister {
  /** Its `rules` give the paths that were read. */
  register: Register;
  settings: Settings;
  /** The roster files that the settings name, and that were not found. */
  missing: string[];
}

type RosterRules = Rules['roster'][number];

async function settingsAt({ git, root }: Checkout, commit: string, file: string): Promise<Settings | undefined> {
  const path = relative(realpathSync(root), realpathSync(file)).replaceAll(sep, '/');
  const { code, stdout } = await git.attempt([
    'cat-file',
    'blob',
    `${commit}:${path.startsWith('../') ? '' : './'}${path}`,
  ]);
  try {
    return code === 0 ? parseSettings(path, settingsText(stdout)) : undefined;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** The files that were renamed between a commit and a later one, or the working files. */
async function renamesSince(
  { git }: Checkout,
  commit: string,
  later?: string,
): Promise<{ from: string; to: string }[]> {
  const options = ['--relative', '--find-renames', '--diff-filter=R', '--name-status', '-z', '--no-ext-diff'];
  const listing = await git.run(['diff', ...options, commit, ...(later ? [later] : []), '--']);
  return [...listing.toString().matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].map(([, from = '', to = '']) => ({
    from,
    to,
  }));
}

/** One commit's files, with each folder listed once. */
function filesAt({ git }: Checkout, commit: string): Pick<Files, 'head' | 'list' | 'read'> {
  const { list, read } = localFiles(git, commit);
  const listings = new Map<string, Promise<Entry[]>>();
  return {
    head: async () => commit,
    read,
    list(_commit, folder, options) {
      const key = `${Boolean(options?.deep)} ${folder}`;
      const listing = listings.get(key) ?? list(commit, folder, options);
      listings.set(key, listing);
      return listing;
    },
  };
}

/** Adds the files that only today's settings name: they were deployed before anybody listed them. */
function withLaterRosters(then: RosterRules[], today: RosterRules[]): RosterRules[] {
  const isSameRoster = (a: RosterRules, b: RosterRules) =>
    a.format === b.format &&
    a.clients === b.clients &&
    a.audience === b.audience &&
    a.files.some((file) => b.files.includes(file));
  return [
    ...then.map((old) => ({
      ...old,
      files: unique([...old.files, ...(today.find((each) => isSameRoster(old, each))?.files ?? [])]),
    })),
    ...today.filter((each) => !then.some((old) => isSameRoster(old, each))),
  ];
}

/** `later` is the commit that today's settings describe, if not the working files. */
export async function registerAt(
  checkout: Checkout,
  commit: string,
  today: Config,
  later?: string,
): Promise<PastRegister> {
  const files = filesAt(checkout, commit);
  const own = await settingsAt(checkout, commit, today.file);
  const settings = own ?? today;
  const pathsIn = async (folder: string, deep = false) =>
    (await files.list(commit, folder === '.' ? '' : folder, { deep })).flatMap((it) =>
      it.mode === SYMLINK ? [] : it.path,
    );
  let renames: ReturnType<typeof renamesSince> | undefined;
  async function formerPaths(isWanted: (path: string) => boolean): Promise<string[]> {
    renames ??= renamesSince(checkout, commit, later);
    return (await renames).flatMap(({ from, to }) => (isWanted(to) ? [from] : []));
  }

  async function findFolder(): Promise<string> {
    for (const { register } of [settings, today]) {
      if ((await pathsIn(register.directory, true)).some(isPageFile)) return register.directory;
    }
    const [page] = await formerPaths((path) => isPageFile(path) && posix.dirname(path) === today.register.directory);
    return page ? posix.dirname(page).replace(/^\.$/, '') : settings.register.directory;
  }

  const missing: string[] = [];
  async function findRosters(rosters: RosterRules[], isInForce: boolean): Promise<RosterRules[]> {
    const found: RosterRules[] = [];
    for (const roster of rosters) {
      const paths: string[] = [];
      for (const pattern of roster.files) {
        const matches = (path: string) => matchesFile(pattern, path);
        const inPlace = (await pathsIn(posix.dirname(pattern))).filter(matches);
        const stood = inPlace.length > 0 || !isInForce ? inPlace : await formerPaths(matches);
        if (stood.length === 0 && isInForce) missing.push(pattern);
        paths.push(...stood);
      }
      if (paths.length > 0) found.push({ ...roster, files: unique(paths) });
    }
    return found;
  }

  const [directory, inForce] = await Promise.all([findFolder(), findRosters(settings.roster, true)]);
  async function read(roster: RosterRules[]): Promise<Register> {
    // With no file at all, reading the roster says which one is missing.
    const rules = { ...settings, register: { directory }, roster: roster.length > 0 ? roster : settings.roster };
    return (await snapshotsOf(files, rules).latest()).register;
  }
  const whole = await read(own ? withLaterRosters(inForce, await findRosters(today.roster, false)) : inForce);
  // Today's settings may not fit the files as they were.
  return { register: own && !isRosterReadable(whole) ? await read(inForce) : whole, settings, missing };
}
