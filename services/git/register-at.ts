/**
 * The register at a past commit. Its files may have stood elsewhere then, so the settings of that commit say where to
 * look. Before the repository had settings, today's are used, and git's renames say where their files were.
 */
import { realpathSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';
import { UsageError } from '../../config/errors.js';
import { parseSettings, settingsText } from '../../config/load.js';
import type { Config, Rules, Settings } from '../../config/schema.js';
import { except, unique } from '../../register/collections.js';
import { isPageFile } from '../../register/page/page.js';
import { isRosterReadable, type Register } from '../../register/register.js';
import { SCOPE_KEYS } from '../../register/roster/clients/read.js';
import { matchesFile } from '../../register/roster/parts.js';
import type { Entry, Files } from '../repository.js';
import { SYMLINK, snapshotsOf } from '../snapshots.js';
import type { Checkout } from './checkout.js';
import { localFiles } from './files.js';
import type { Git } from './run.js';

export interface PastRegister {
  /** Its `rules` give the paths that were read. */
  register: Register;
  settings: Settings;
  /** The settings are those of the commit, and not today's. */
  hadSettings: boolean;
  /** The roster files that the settings name, and that were not found. */
  missing: string[];
  /** Files that were there and could not be used: the settings, or a roster that only today's settings name. */
  unreadable: string[];
}

type RosterRules = Rules['roster'][number];

async function settingsAt(
  { git }: Checkout,
  commit: string,
  path: string,
): Promise<Settings | 'unreadable' | undefined> {
  const { code, stdout } = await git.attempt(['cat-file', 'blob', `${commit}:./${path}`]);
  try {
    return code === 0 ? parseSettings(path, settingsText(stdout)) : undefined;
  } catch (error) {
    if (error instanceof UsageError) return 'unreadable';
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

/** A roster may be a link to a file, as it may in the working folder. */
async function followingLinks(git: Git, commit: string, entries: Entry[]): Promise<Entry[]> {
  const links = entries.filter(({ mode, path }) => mode === SYMLINK && !isPageFile(path));
  const names = links.map(({ path }) => `${commit}:./${path}\n`);
  const found = await Promise.all(
    names.map((name) => git.run(['cat-file', '--batch-check', '--follow-symlinks'], name)),
  );
  return entries.flatMap((entry) => {
    if (entry.mode !== SYMLINK) return [entry];
    const [, sha, size] = /^(\w+) blob (\d+)/.exec(String(found[links.indexOf(entry)])) ?? [];
    return sha ? [{ ...entry, sha, size: Number(size), mode: '100644' }] : [];
  });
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
      const listing =
        listings.get(key) ?? list(commit, folder, options).then((all) => followingLinks(git, commit, all));
      listings.set(key, listing);
      return listing;
    },
  };
}

/** Adds the files and the keys that only today's settings name: they were deployed before anybody listed them. */
function withLaterRosters(then: RosterRules[], today: RosterRules[]): RosterRules[] {
  const isSameRoster = (a: RosterRules, b: RosterRules) =>
    a.format === b.format &&
    a.clients === b.clients &&
    a.audience === b.audience &&
    a.files.some((file) => b.files.includes(file));
  const widened = then.map((old) => {
    const now = today.find((each) => isSameRoster(old, each)) ?? old;
    const files = except(old.files, now.files).length === 0 ? now.files : unique([...old.files, ...now.files]);
    const keys = [old, now].flatMap(({ scopes = SCOPE_KEYS }) => scopes);
    return { ...old, files, scopes: (old.scopes ?? now.scopes) && unique(keys) };
  });
  return [...widened, ...today.filter((each) => !then.some((old) => isSameRoster(old, each)))];
}

/** `later` is the commit that today's settings describe, if not the working files. */
export async function registerAt(
  checkout: Checkout,
  commit: string,
  today: Config,
  later?: string,
): Promise<PastRegister> {
  const files = filesAt(checkout, commit);
  const pathsIn = async (folder: string, deep = false) =>
    (await files.list(commit, folder === '.' ? '' : folder, { deep })).map(({ path }) => path);
  let renames: ReturnType<typeof renamesSince> | undefined;
  async function formerPaths(isWanted: (path: string) => boolean): Promise<string[]> {
    renames ??= renamesSince(checkout, commit, later);
    return (await renames).flatMap(({ from, to }) => (isWanted(to) ? [from] : []));
  }

  const settingsPath = relative(realpathSync(checkout.root), realpathSync(today.file)).replaceAll(sep, '/');
  const stored =
    (await settingsAt(checkout, commit, settingsPath)) ??
    (await settingsAt(checkout, commit, (await formerPaths((path) => path === settingsPath))[0] ?? settingsPath));
  const own = stored === 'unreadable' ? undefined : stored;
  const settings = own ?? today;

  async function findFolder(): Promise<string> {
    for (const { register } of [settings, today]) {
      if ((await pathsIn(register.directory, true)).some(isPageFile)) return register.directory;
    }
    const [page] = await formerPaths((path) => isPageFile(path) && posix.dirname(path) === today.register.directory);
    return page ? posix.dirname(page).replace(/^\.$/, '') : settings.register.directory;
  }

  async function findFiles(pattern: string): Promise<string[]> {
    const matches = (path: string) => matchesFile(pattern, path);
    const inPlace = (await pathsIn(posix.dirname(pattern))).filter(matches);
    const isComplete = !pattern.includes('*') || own?.roster.some(({ files }) => files.includes(pattern));
    return inPlace.length > 0 && isComplete ? inPlace : unique([...inPlace, ...(await formerPaths(matches))]);
  }

  async function findRosters({ roster }: Settings): Promise<{ found: RosterRules[]; missing: string[] }> {
    const patterns = unique(roster.flatMap(({ files }) => files));
    const paths = new Map(await Promise.all(patterns.map(async (it) => [it, await findFiles(it)] as const)));
    const found = roster.map((each) => ({ ...each, files: unique(each.files.flatMap((it) => paths.get(it) ?? [])) }));
    return {
      found: found.filter(({ files }) => files.length > 0),
      missing: patterns.filter((it) => !paths.get(it)?.length),
    };
  }

  const [directory, inForce, todays] = await Promise.all([findFolder(), findRosters(settings), findRosters(today)]);
  async function read(roster: RosterRules[]): Promise<Register> {
    // With no file at all, reading the roster says which one is missing.
    const rules = { ...settings, register: { directory }, roster: roster.length > 0 ? roster : settings.roster };
    return (await snapshotsOf(files, rules).latest()).register;
  }
  const past = { settings, hadSettings: Boolean(own), missing: inForce.missing };
  const whole = await read(own ? withLaterRosters(inForce.found, todays.found) : inForce.found);
  if (!own || isRosterReadable(whole))
    return { ...past, register: whole, unreadable: stored === own ? [] : [settingsPath] };

  // Today's settings do not fit the files as they were.
  const pathsOf = ({ found }: typeof todays) => found.flatMap(({ files }) => files);
  return { ...past, register: await read(inForce.found), unreadable: except(pathsOf(todays), pathsOf(inForce)) };
}
