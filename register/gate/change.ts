import { unique } from '../collections.js';
import { rosterFilesOf } from '../deployments.js';
import { isRosterReadable, type Register } from '../register.js';
import type { SourceFile } from '../source.js';
import { type ClientChange, compareClients } from './access.js';
import { compareApis } from './operations.js';
import { comparePages, type PageChange } from './pages.js';

/** All that differs between two states of the register. The gate's rules read nothing else. */
export interface Change {
  base: Register;
  /**
   * The register before the change. If its roster cannot be read, it is given the new one, so that no client seems
   * changed.
   */
  before: Register;
  after: Register;
  /** By slug. */
  pages: Map<string, PageChange>;
  /** Empty if the roster cannot be read after the change. */
  clients: ClientChange[];
  /** The paths of the roster's files, and those beside it, that differ from the base. */
  editedFiles: string[];
}

/** Git may check a file out with other line ends than it stores. */
export function isSameFile(a?: SourceFile, b?: SourceFile): boolean {
  const textOf = (file?: SourceFile) => file && Buffer.from(file.bytes).toString('latin1').replaceAll('\r\n', '\n');
  return (a && b && Buffer.compare(a.bytes, b.bytes) === 0) || textOf(a) === textOf(b);
}

/** The paths of the roster's files, and those beside it, that are changed, added or deleted. */
export function editedRosterFiles(before: Register, after: Register): string[] {
  const [olds, news] = [rosterFilesOf(before), rosterFilesOf(after)];
  return unique([...news.keys(), ...olds.keys()]).filter((path) => !isSameFile(olds.get(path), news.get(path)));
}

/** The old pages with the new roster, so that no client seems to have changed. */
function withRosterOf(after: Register, before: Register): Register {
  const { rosters, neighbours } = after.files;
  return {
    pages: before.pages,
    files: { ...before.files, rosters, neighbours },
    rules: { ...before.rules, roster: after.rules.roster },
  };
}

export function changeBetween(base: Register, after: Register): Change {
  const editedFiles = editedRosterFiles(base, after);
  // New settings may read the same files differently, which changes nobody's access.
  const before = isRosterReadable(base) && editedFiles.length > 0 ? base : withRosterOf(after, base);
  const clients = isRosterReadable(after) ? compareClients(before, after, compareApis(before, after)) : [];
  return { base, before, after, pages: comparePages(before, after), clients, editedFiles };
}
