/** One roster of the settings' list: which files it has, how it is read, and how several are edited together. */

import { posix } from 'node:path';
import { LapseError } from '../../config/errors.js';
import { indexBy, memoize, unique } from '../collections.js';
import type { FileEdit } from '../facts.js';
import { FileError, MEGABYTE, type SourceFile } from '../source.js';
import type { ListChange, Obstacle, ParsedRoster, RosterSettings } from './format.js';
import { FORMATS } from './formats.js';
import { wildcard } from './scopes.js';

interface Part {
  settings: RosterSettings;
  sources: SourceFile[];
  beside: SourceFile[];
  parsed: ParsedRoster;
}

export function matchesFile(pattern: string, path: string): boolean {
  if (!pattern.includes('*')) return pattern === path;
  const name = wildcard(posix.basename(pattern));
  return posix.dirname(pattern) === posix.dirname(path) && name.test(posix.basename(path));
}

export function holdsFile({ files }: RosterSettings, path: string): boolean {
  return files.some((pattern) => matchesFile(pattern, path));
}

export function filesOf(sources: SourceFile[], { files }: RosterSettings): SourceFile[] {
  const found = files.flatMap((pattern) => {
    const own = sources.filter(({ path }) => matchesFile(pattern, path));
    if (own.length > 0) return own;
    throw new FileError(pattern, 1, 'The roster file does not exist.', 'Correct roster.files in lapse.yaml.');
  });
  return unique(found);
}

/** Files of this size together take long enough to parse that other work would notice. */
const LARGE = MEGABYTE / 2;

/**
 * The rosters that were read in the background, by their first file. Commits that leave those files unchanged share
 * one.
 */
const preloadsOf = memoize(
  (_first: SourceFile) => new Map<RosterSettings, { sources: SourceFile[]; outcome: ParsedRoster | LapseError }>(),
);

function preloadedOf(sources: SourceFile[], settings: RosterSettings): ParsedRoster | LapseError | undefined {
  const known = sources[0] && preloadsOf(sources[0]).get(settings);
  const isSame =
    known?.sources.length === sources.length && known.sources.every((each, index) => each === sources[index]);
  return isSame ? known.outcome : undefined;
}

/** Reads a large roster in the background, so that `readPart` then answers, or throws, at once. */
export async function preloadRoster(all: SourceFile[], settings: RosterSettings, least = LARGE): Promise<void> {
  const { readInBackground } = FORMATS[settings.format];
  const sources = all.filter(({ path }) => holdsFile(settings, path));
  const size = sources.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (!readInBackground || !sources[0] || size < least || preloadedOf(sources, settings)) return;
  const preloaded = preloadsOf(sources[0]);
  try {
    preloaded.set(settings, { sources, outcome: await readInBackground(filesOf(sources, settings), settings) });
  } catch (error) {
    if (!(error instanceof LapseError)) throw error;
    preloaded.set(settings, { sources, outcome: error });
  }
}

export function readPart(all: SourceFile[], settings: RosterSettings, neighbours: SourceFile[]): Part {
  const known = preloadedOf(
    all.filter(({ path }) => holdsFile(settings, path)),
    settings,
  );
  if (known instanceof LapseError) throw known;
  const sources = filesOf(all, settings);
  const beside = neighbours.filter(({ path }) => standsBeside(settings, path));
  return { settings, sources, beside, parsed: known ?? FORMATS[settings.format].read(sources, settings, beside) };
}

const listsIn = memoize(({ parsed }: Part) => new Set(parsed.clients.flatMap(({ lists }) => lists)));

export function byPart(parts: Part[], changes: ListChange[]): [Part, ListChange[]][] {
  return [
    ...indexBy(changes, ({ list }) => (parts.length === 1 ? parts : parts.filter((part) => listsIn(part).has(list)))),
  ];
}

export function editParts(parts: Part[], changes: ListChange[], trial: boolean): FileEdit[] | Obstacle {
  const edits = new Map<string, FileEdit>();
  for (const [part, own] of byPart(parts, changes)) {
    const sharesFile = part.sources.some(({ path }) => edits.has(path));
    const made = sharesFile ? editAfter(part, own, edits, trial) : part.parsed.edit(own, trial);
    if (!Array.isArray(made)) return made;
    for (const edit of made) edits.set(edit.path, { ...edit, before: edits.get(edit.path)?.before ?? edit.before });
  }
  return [...edits.values()];
}

/** Two rosters may stand in one file. The second is then read from the first one's result. */
function editAfter(
  part: Part,
  changes: ListChange[],
  edits: Map<string, FileEdit>,
  trial: boolean,
): FileEdit[] | Obstacle {
  const sources = part.sources.map(({ path, bytes }) => ({
    path,
    bytes: edits.has(path) ? new TextEncoder().encode(edits.get(path)?.content) : bytes,
  }));
  const next = readPart(sources, part.settings, part.beside);
  const [before, after] = [[...listsIn(part)], [...listsIn(next)]];
  return next.parsed.edit(
    changes.map((change) => ({ ...change, list: after[before.indexOf(change.list)] ?? change.list })),
    trial,
  );
}

export function standsBeside({ files }: RosterSettings, path: string): boolean {
  return files.some((file) => posix.dirname(file) === posix.dirname(path));
}
