/**
 * A change-log entry names the files that a freeze edited, and a chart's folder may move before the restore.
 * A restore grants access, so only history can say where a file went: by name alone, a deleted `prod/values.yaml`
 * would be taken for `staging/values.yaml`.
 */
import { posix } from 'node:path';
import { unique } from '../register/collections.js';
import type { RegisterFiles } from '../register/register.js';
import type { Files } from './repository.js';

/** How many names two paths have in common at their ends: 2 for `deploy/hub/values.yaml` and `charts/hub/values.yaml`. */
function sharedEnding(a: string, b: string): number {
  const [ours, theirs] = [a.split('/').reverse(), b.split('/').reverse()];
  const firstOther = ours.findIndex((name, at) => name !== theirs[at]);
  return firstOther < 0 ? ours.length : firstOther;
}

/** Undefined if two are equally close. */
function closestTo(path: string, others: string[]): string | undefined {
  const depthGap = (other: string) => Math.abs(other.split('/').length - path.split('/').length);
  const compare = (a: string, b: string) => sharedEnding(path, b) - sharedEnding(path, a) || depthGap(a) - depthGap(b);
  const [best, second] = others.toSorted(compare);
  return best && second && compare(best, second) === 0 ? undefined : best;
}

async function movedTo(files: Files, commit: string, old: string, rosters: string[]): Promise<string | undefined> {
  const shaOf = async (at: string | undefined, path: string) => {
    const entries = at ? await files.list(at, posix.dirname(path).replace(/^\.$/, '')) : [];
    return entries.find((entry) => entry.path === path)?.sha;
  };
  const [newest, earlier] = await files.changesTo(commit, old);
  if (!newest) return undefined;
  const isRemoved = !(await shaOf(newest.commit, old));
  const lastWritten = isRemoved ? earlier?.commit : newest.commit;
  const [before, today] = lastWritten ? await Promise.all([files.paths(lastWritten), files.paths(commit)]) : [];
  if (!before || !today) return undefined;

  // A file that already stood beside the old one is another overlay.
  const arrived = rosters.filter((path) => !before.includes(path));
  const stillThere = new Set(today);
  const gone = before.filter((path) => path === old || !stillThere.has(path));
  const byName = closestTo(old, arrived);
  const ending = byName && closestTo(byName, gone) === old ? sharedEnding(old, byName) : 0;
  if (ending > 1) return byName;

  // The file or its folder has a new name. It must then have come in the very commit that removed the old one.
  const oldSha = await shaOf(newest.parent, old);
  const copies: string[] = [];
  for (const path of isRemoved ? arrived : []) {
    const sha = await shaOf(newest.commit, path);
    if (!sha || (await shaOf(newest.parent, path))) continue;
    if (path === byName && ending === 1) return path;
    if (sha === oldSha && !gone.some((other) => other !== old && sharedEnding(other, path) > sharedEnding(old, path)))
      copies.push(path);
  }
  return copies.length === 1 ? copies[0] : undefined;
}

/** History is asked once for each file that has gone, and again only when the roster has other files. */
export function rosterMoves(files: Files): (commit: string, read: RegisterFiles) => Promise<Map<string, string>> {
  const answers = new Map<string, string | undefined>();
  return async (commit, { pages, rosters }) => {
    const present = rosters.map(({ path }) => path);
    const logged = pages.flatMap(({ log }) =>
      log.flatMap(({ losses }) => losses.flatMap(({ place }) => place?.file ?? [])),
    );
    const moves = new Map<string, string>();
    for (const old of unique(logged).filter((path) => !present.includes(path))) {
      const question = JSON.stringify([old, present]);
      if (!answers.has(question)) answers.set(question, await movedTo(files, commit, old, present));
      const path = answers.get(question);
      if (path) moves.set(old, path);
    }
    return moves;
  };
}
