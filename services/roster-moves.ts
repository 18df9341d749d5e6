/**
 * A change-log entry names the files that a freeze edited, and a chart's folder may move before the restore.
 * A restore grants access, so only history can say where a file went: by name alone, a deleted `prod/values.yaml`
 * would be taken for `staging/values.yaml`.
 */
import { posix } from 'node:path';
import { unique } from '../register/collections.js';
import type { RegisterFiles } from '../register/register.js';
import { ROSTER_LIMIT } from '../register/source.js';
import type { Entry, Files } from './repository.js';

const MOST_MOVES = 5;
const MOST_COMPARED = 200;
/** A file counts as moved only if the new one has at least this share of its lines. */
const LEAST_KEPT = 0.9;

/** How many names two paths have in common at their ends: 2 for `deploy/hub/values.yaml` and `charts/hub/values.yaml`. */
function sharedEnding(a: string, b: string): number {
  const [ours, theirs] = [a.split('/').reverse(), b.split('/').reverse()];
  const firstOther = ours.findIndex((name, at) => name !== theirs[at]);
  return firstOther < 0 ? ours.length : firstOther;
}

/** Undefined if two are equally close. */
function closestTo({ path }: Entry, others: Entry[]): Entry | undefined {
  const ending = (other: Entry) => sharedEnding(path, other.path);
  const [best, second] = others.toSorted((a, b) => ending(b) - ending(a));
  return best && second && ending(best) === ending(second) ? undefined : best;
}

/** Where the commit that removed a file moved it to. Undefined if there is any doubt. */
async function nextPathOf(files: Files, head: string, path: string, rosters: string[]): Promise<string | undefined> {
  const [removal, lastEdit] = await files.changesTo(head, path, 2);
  if (!removal || !lastEdit || !(await files.paths(removal))) return undefined;
  const filesAt = async (commit: string) => {
    const all = await files.list(commit, '', { deep: true });
    return new Map(
      all.filter((it) => /\.(?:ya?ml|json)$/i.test(it.path) && it.size <= ROSTER_LIMIT).map((it) => [it.path, it]),
    );
  };
  const [before, after] = await Promise.all([filesAt(lastEdit), filesAt(removal)]);
  const old = before.get(path);
  if (!old || after.has(path)) return undefined;

  // A file that already stood beside the old one is another overlay, however alike they are.
  const mayBeOld = (it: Entry) => rosters.includes(it.path) || posix.basename(it.path) === posix.basename(path);
  const arrived = [...after.values()].filter((it) => !before.has(it.path) && (it.sha === old.sha || mayBeOld(it)));
  const isOfLikeSize = (it: Entry) => Math.abs(it.size - old.size) <= old.size / 2;
  const gone = [...before.values()].filter((it) => !after.has(it.path) && isOfLikeSize(it));
  const stayed = [...after.values()].filter((it) => before.has(it.path) && mayBeOld(it) && isOfLikeSize(it));
  const compared = [...arrived, ...gone, ...stayed];
  if (arrived.length === 0 || compared.length > MOST_COMPARED) return undefined;

  const blobs = await files.read(compared);
  const linesOf = ({ sha }: Entry) => new TextDecoder().decode(blobs.get(sha)).match(/\S.*/g) ?? [];
  const livesOnIn = (earlier: Entry, later: Entry) => {
    const [lines, kept] = [linesOf(earlier), new Set(linesOf(later))];
    return lines.filter((line) => kept.has(line)).length >= lines.length * LEAST_KEPT;
  };
  const next = closestTo(
    old,
    arrived.filter((it) => livesOnIn(old, it)),
  );
  if (!next) return undefined;

  // A file that arrived before the removal may be a new environment, copied from the old file or from one that stayed.
  const arrivedWithRemoval = (await files.changesTo(removal, next.path, 2)).every((commit) => commit === removal);
  if (!arrivedWithRemoval && sharedEnding(path, next.path) < 2) return undefined;
  // If several files were removed at once, another may be the true origin of `next`.
  const origins = [...gone, ...(arrivedWithRemoval ? [] : stayed)].filter((it) => livesOnIn(it, next));
  return closestTo(next, origins) === old ? next.path : undefined;
}

async function presentPathOf(files: Files, head: string, old: string, rosters: string[]): Promise<string | undefined> {
  let path: string | undefined = old;
  for (let moves = 0; path && moves < MOST_MOVES; moves++) {
    path = await nextPathOf(files, head, path, rosters);
    if (path && rosters.includes(path)) return path;
  }
  return undefined;
}

/** A move that has been found is not looked up again while the roster has the same files. */
export function rosterMoves(files: Files): (commit: string, read: RegisterFiles) => Promise<Map<string, string>> {
  const found = new Map<string, string | undefined>();
  return async (commit, { pages, rosters }) => {
    const present = rosters.map(({ path }) => path);
    const logged = pages.flatMap(({ log }) =>
      log.flatMap(({ losses }) => losses.flatMap(({ place }) => place?.file ?? [])),
    );
    const moves = new Map<string, string>();
    for (const old of unique(logged).filter((path) => !present.includes(path))) {
      const question = JSON.stringify([old, present]);
      const path = found.get(question) ?? (await presentPathOf(files, commit, old, present));
      found.set(question, path);
      if (path) moves.set(old, path);
    }
    return moves;
  };
}
