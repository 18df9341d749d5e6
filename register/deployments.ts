/**
 * The ways in which the roster may be deployed. Nothing says which files an environment reads, so each overlay is taken
 * for one, laid over the first file. A values file beside the roster counts too, though the settings do not list it.
 */
import { posix } from 'node:path';
import { LapseError } from '../config/errors.js';
import { indexBy, memoize } from './collections.js';
import { valuesBeside } from './overlays.js';
import type { Register } from './register.js';
import type { Client, RosterSettings } from './roster/format.js';
import { FORMATS } from './roster/formats.js';
import { filesOf, standsBeside } from './roster/parts.js';
import { FileError, type SourceFile } from './source.js';

export interface Deployment {
  /** The last of its files. */
  source: SourceFile;
  /** With those whose id cannot be read. */
  clients: Client[];
  /** What it would be without that file. Missing for the first file, and for one that stands by itself. */
  base?: Deployment;
}

/** By path, the roster's files and those beside them. */
export function rosterFilesOf({ files }: Register): Map<string, SourceFile> {
  return new Map([...files.rosters, ...(files.neighbours ?? [])].map((file) => [file.path, file]));
}

/** Whether a file that cannot be parsed has anything of a roster about it. */
function mayHoldClients({ bytes }: SourceFile, { clients }: RosterSettings): boolean {
  const text = new TextDecoder().decode(bytes);
  return /scope|systemAccounts/i.test(text) || text.includes(`${clients.split('.').at(-1) || 'clients'}:`);
}

function deploymentsIn(register: Register, settings: RosterSettings, unreadable: Set<string>): Deployment[] {
  const { read, deploy, isReadTogether } = FORMATS[settings.format];
  const listed = filesOf(register.files.rosters, settings);
  const unlisted = valuesBeside(register, settings).map(({ source }) => source);
  const beside = (register.files.neighbours ?? []).filter(({ path }) => standsBeside(settings, path));
  function attempt(source: SourceFile, clientsIn: () => Client[] | undefined, base?: Deployment): Deployment[] {
    try {
      const clients = clientsIn();
      return clients ? [{ source, clients, base }] : [];
    } catch (error) {
      if (!(error instanceof LapseError)) throw error;
      if (error instanceof FileError && mayHoldClients(source, settings)) unreadable.add(source.path);
      return [];
    }
  }

  if (!deploy) {
    const byFile = indexBy(read(listed, settings, beside).clients, ({ file }) => [file]);
    return [
      ...listed.map((source) => ({ source, clients: byFile.get(source.path) ?? [] })),
      ...unlisted.flatMap((source) => attempt(source, () => read([source], settings, []).clients)),
    ];
  }
  // A * in the settings finds the files in the order of their names.
  const first = listed.find(({ path }) => posix.basename(path) === 'values.yaml') ?? listed[0];
  if (!first) return [];
  const [base = { source: first, clients: [] }] = attempt(first, () => deploy([first], settings, beside));
  const overlays = listed.filter((source) => source !== first);
  const last = isReadTogether && overlays.length > 1 ? overlays.at(-1) : undefined;
  return [
    base,
    ...[...overlays, ...unlisted].flatMap((source) =>
      attempt(source, () => deploy([first, source], settings, beside), base),
    ),
    ...(last ? attempt(last, () => deploy([first, ...overlays], settings, beside), base) : []),
  ];
}

/** The roster must be readable. `unreadable` are the files beside it that may hold clients, and cannot be parsed. */
export const deploymentsOf = memoize((register: Register): { deployments: Deployment[]; unreadable: Set<string> } => {
  const unreadable = new Set<string>();
  return {
    deployments: register.rules.roster.flatMap((each) => deploymentsIn(register, each, unreadable)),
    unreadable,
  };
});
