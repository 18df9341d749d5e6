import { isRosterReadable, type Register, type RegisterFiles } from '../register.js';
import type { SourceFile } from '../source.js';
import { type ClientChange, compareClients } from './access.js';
import { type ApiChange, compareApis } from './operations.js';
import { comparePages, type PageChange } from './pages.js';

/** All that differs between two states of the register. The gate's rules read nothing else. */
export interface Change {
  base: Register;
  /** The base with a roster that can be compared. */
  before: Register;
  after: Register;
  /** By slug. */
  pages: Map<string, PageChange>;
  /** Empty if the roster cannot be read after the change. */
  clients: ClientChange[];
  api: ApiChange;
}

export function isSameFile(a?: SourceFile, b?: SourceFile): boolean {
  return a?.path === b?.path && (!a || !b || Buffer.compare(a.bytes, b.bytes) === 0);
}

export function hasSameRosterFiles(before: Register, after: Register): boolean {
  const filesOf = ({ rosters, neighbours = [] }: RegisterFiles) => [...rosters, ...neighbours];
  const olds = new Map(filesOf(before.files).map((file) => [file.path, file]));
  const news = filesOf(after.files);
  return news.length === olds.size && news.every((file) => isSameFile(olds.get(file.path), file));
}

/** The old pages with the new roster, so that no client seems to have changed. */
export function withRosterOf(after: Register, before: Register): Register {
  const { rosters, neighbours } = after.files;
  return {
    pages: before.pages,
    files: { ...before.files, rosters, neighbours },
    rules: { ...before.rules, roster: after.rules.roster },
  };
}

export function changeBetween(base: Register, after: Register): Change {
  // New settings may read the same files differently, which changes nobody's access.
  const before = isRosterReadable(base) && !hasSameRosterFiles(base, after) ? base : withRosterOf(after, base);
  const api = compareApis(before, after);
  const clients = isRosterReadable(after) ? compareClients(before, after, api) : [];
  return { base, before, after, pages: comparePages(before, after), clients, api };
}
