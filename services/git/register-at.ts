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
import { folderOf } from '../repository.js';
import { snapshotsOf } from '../snapshots.js';
import type { Checkout } from './checkout.js';
import { type PastFiles, pastFiles } from './past-files.js';
import type { Git } from './run.js';

export interface PastRegister {
  /** Its `rules` give the paths that were read. */
  register: Register;
  settings: Settings;
  /** Where today's settings stand, from the checkout's root. */
  settingsPath: string;
  /** The settings are those of the commit, and not today's. */
  hadSettings: boolean;
  /** The roster files that the settings name, and that were not found. */
  missing: string[];
  /** Files that were there and could not be used: the settings, or a roster that only today's settings name. */
  unreadable: string[];
}

type RosterRules = Rules['roster'][number];

interface FoundRosters {
  found: RosterRules[];
  missing: string[];
}

/** The settings that the commit holds, under today's name or an earlier one. */
async function settingsAt(git: Git, files: PastFiles, path: string): Promise<Settings | 'unreadable' | undefined> {
  const commit = await files.head();
  const show = (name: string) => git.attempt(['cat-file', 'blob', `${commit}:./${name}`]);
  let file = await show(path);
  const [former] = file.code === 0 ? [] : await files.formerPaths((each) => each === path);
  if (former) file = await show(former);
  try {
    return file.code === 0 ? parseSettings(path, settingsText(file.stdout)) : undefined;
  } catch (error) {
    if (error instanceof UsageError) return 'unreadable';
    throw error;
  }
}

/** The folder that held the pages. */
async function findRegister(files: PastFiles, then: string, today: string): Promise<string> {
  for (const folder of [then, today]) {
    const entries = await files.list(await files.head(), folder, { deep: true });
    if (entries.some(({ path }) => isPageFile(path))) return folder;
  }
  const [page] = await files.formerPaths((path) => isPageFile(path) && posix.dirname(path) === today);
  return page ? folderOf(page) : then;
}

/**
 * Each roster, with the paths that its files had in that commit. `own` is that commit's settings, if it had any. Unless
 * those had the same pattern, a file that a `*` matches today may have been elsewhere, so renames are searched too.
 */
async function findRosters(files: PastFiles, { roster }: Settings, own?: Settings): Promise<FoundRosters> {
  const paths = new Map<string, string[]>();
  for (const pattern of roster.flatMap((each) => each.files)) {
    const inPlace = await files.matching(pattern);
    const isAll =
      inPlace.length > 0 && (!pattern.includes('*') || own?.roster.some((it) => it.files.includes(pattern)));
    paths.set(pattern, [...inPlace, ...(isAll ? [] : await files.formerPaths((path) => matchesFile(pattern, path)))]);
  }
  const found = roster.map((each) => ({ ...each, files: unique(each.files.flatMap((it) => paths.get(it) ?? [])) }));
  return {
    found: found.filter((each) => each.files.length > 0),
    missing: [...paths].flatMap(([pattern, stood]) => (stood.length > 0 ? [] : pattern)),
  };
}

/** Adds the files and scope keys that only today's settings name. They gave access even before anybody listed them. */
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
  const files = pastFiles(checkout.git, commit, later);
  const settingsPath = relative(realpathSync(checkout.root), realpathSync(today.file)).replaceAll(sep, '/');
  const stored = await settingsAt(checkout.git, files, settingsPath);
  const own = stored === 'unreadable' ? undefined : stored;
  const settings = own ?? today;
  const [directory, inForce, todays, documents] = await Promise.all([
    findRegister(files, settings.register.directory, today.register.directory),
    findRosters(files, settings, own),
    findRosters(files, today, own),
    // An OpenAPI document may have been there before the settings named it.
    today.scopes.openapi ? files.matching(today.scopes.openapi) : [],
  ]);

  async function read(found: RosterRules[]): Promise<Register> {
    const scopes = { ...settings.scopes, openapi: settings.scopes.openapi ?? documents[0] };
    // If no file was found, keep the configured paths, so that the error names the one that is missing.
    const roster = found.length > 0 ? found : settings.roster;
    return (await snapshotsOf(files, { register: { directory }, roster, scopes }).latest()).register;
  }
  const past = { settings, settingsPath, hadSettings: Boolean(own), missing: inForce.missing };
  if (!own) return { ...past, register: await read(inForce.found), unreadable: stored ? [settingsPath] : [] };
  const whole = await read(withLaterRosters(inForce.found, todays.found));
  if (isRosterReadable(whole)) return { ...past, register: whole, unreadable: [] };

  // What only today's settings name cannot be read in that commit, so fall back to the commit's own settings.
  const pathsOf = ({ found }: FoundRosters) => found.flatMap((each) => each.files);
  return { ...past, register: await read(inForce.found), unreadable: except(pathsOf(todays), pathsOf(inForce)) };
}
