import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import type { Rules } from '../config/schema.js';
import { isInRegisterFolder, isNeighbour, mayHoldPage, parseMarkdown, sortFiles } from '../register/files.js';
import { guideNameOf, type Page } from '../register/page/page.js';
import type { Stray } from '../register/page/stray.js';
import { assembleRegister, type Register } from '../register/register.js';
import { holdsFile, preloadRoster } from '../register/roster/parts.js';
import { MEGABYTE, ROSTER_LIMIT, type SourceFile } from '../register/source.js';
import { parserWithHistory } from './earlier-versions.js';
import type { Entry, Files } from './repository.js';
import { rosterMoves } from './roster-moves.js';

export interface Snapshot {
  commit: string;
  register: Register;
  /** Every file that was read, by path, but for the index, the template and those in the register's subfolders. */
  entries: Map<string, Entry>;
}

export interface Snapshots {
  at(commit: string): Promise<Snapshot>;
  latest(): Promise<Snapshot>;
}

/** Without history, a roster file that has moved is not followed, and an emptied page lists nothing. */
type SnapshotSource = Files | Pick<Files, 'head' | 'list' | 'read'>;

export const SYMLINK = '120000';

/** What is known of a damaged page depends on its history, and not only on its bytes. */
const needsHistory = (file?: Page | Stray) => file?.formerPaths !== undefined;

/** One parsed register for each commit, shared by every activity. A new commit costs only the files that it changed. */
export function snapshotsOf(files: SnapshotSource, rules: Rules): Snapshots {
  const cache = {
    max: 4,
    ignoreFetchAbort: true,
    // A parsed roster is many times its file's size, so fewer large ones are kept.
    maxSize: ROSTER_LIMIT,
    sizeCalculation: ({ register }: { register: Register }) =>
      Math.min(
        ROSTER_LIMIT,
        register.files.rosters.reduce((sum, { bytes }) => sum + bytes.length, 1),
      ),
  };
  const byCommit = new LRUCache<string, Snapshot>({ ...cache, fetchMethod: load });
  // Commits that leave the register's files as they are share one register.
  const byDigest = new LRUCache<string, Omit<Snapshot, 'entries'>, [commit: string, pages: Entry[], others: Entry[]]>({
    ...cache,
    fetchMethod: async (_digest, _stale, { context }) => ({ commit: context[0], register: await assemble(...context) }),
  });
  const keyOf = ({ path, sha }: Entry) => `${sha} ${path}`;
  let known = { pages: new Map<string, Page | Stray | undefined>(), others: new Map<string, SourceFile>() };

  const movesAt = 'changesTo' in files ? rosterMoves(files) : undefined;

  const parse =
    'changesTo' in files
      ? parserWithHistory(files, rules)
      : (_: string, file: SourceFile) => parseMarkdown(file, rules);

  async function assemble(commit: string, pageEntries: Entry[], otherEntries: Entry[]): Promise<Register> {
    const before = known;
    const isNew = (entry: Entry) => !before.pages.has(keyOf(entry)) && !before.others.has(keyOf(entry));
    const blobs = await files.read(
      [...pageEntries, ...otherEntries].filter((entry) => isNew(entry) && entry.size <= ROSTER_LIMIT),
    );
    // A file too big to fetch is replaced by zeros just over the limit, so that it is reported as too big.
    const source = ({ path, sha }: Entry): SourceFile => ({
      path,
      bytes: blobs.get(sha)?.subarray(0, ROSTER_LIMIT + 1) ?? new Uint8Array(ROSTER_LIMIT + 1),
    });

    const pages = new Map<string, Page | Stray | undefined>();
    for (const entry of pageEntries) {
      pages.set(keyOf(entry), isNew(entry) ? await parse(commit, source(entry)) : before.pages.get(keyOf(entry)));
      // Heartbeats must get through while thousands of pages are parsed.
      if (pages.size % 100 === 0) await setImmediate();
    }
    const others = new Map(
      otherEntries.map((entry) => [keyOf(entry), before.others.get(keyOf(entry)) ?? source(entry)]),
    );
    known = { pages: new Map([...pages].filter(([, file]) => !needsHistory(file))), others };

    const sorted = sortFiles([...pages.values()], [...others.values()], rules);
    // The working folder is read by commands, which have nothing else to answer. They use a thread only to save memory.
    const least = 'changesTo' in files ? undefined : 4 * MEGABYTE;
    for (const settings of rules.roster) await preloadRoster(sorted.rosters, settings, least);
    const markdownPaths = pageEntries.map(({ path }) => path);
    return assembleRegister({ ...sorted, markdownPaths, moves: await movesAt?.(commit, sorted) }, rules);
  }

  /**
   * Whether history says the same at `commit`. In between, a damaged page may have been mended and damaged again, or
   * the old copy of a roster that has moved may have been deleted.
   */
  async function hasSameHistory(earlier: Omit<Snapshot, 'entries'>, commit: string): Promise<boolean> {
    if (earlier.commit === commit || !('changesTo' in files)) return true;
    const { pages, strays = [], moves } = earlier.register.files;
    if (!isDeepStrictEqual(await movesAt?.(commit, earlier.register.files), moves)) return false;
    for (const { path, formerPaths } of [...pages, ...strays].filter(needsHistory)) {
      // No earlier version was found, perhaps only because the history could not be read then.
      if (!formerPaths?.length) return false;
      const [[was], [now]] = await Promise.all([
        files.changesTo(earlier.commit, path, 1),
        files.changesTo(commit, path, 1),
      ]);
      if (!now || now !== was) return false;
    }
    return true;
  }

  async function load(commit: string): Promise<Snapshot> {
    const list = async (folder: string, deep = false) =>
      (await files.list(commit, folder === '.' ? '' : folder, { deep })).filter(({ mode }) => mode !== SYMLINK);
    const otherPaths = [
      ...rules.roster.flatMap(({ files }) => files),
      ...(rules.scopes.openapi ? [rules.scopes.openapi] : []),
    ];
    const inRegister = await list(rules.register.directory, true);
    const pages = inRegister.filter(({ path }) => mayHoldPage(path, rules));
    const guides = inRegister.filter(({ path }) => guideNameOf(path) && isInRegisterFolder(path, rules));
    const others: Entry[] = [];
    for (const folder of new Set(otherPaths.map((path) => posix.dirname(path)))) {
      others.push(
        ...(await list(folder)).filter(
          ({ path }) =>
            path === rules.scopes.openapi ||
            rules.roster.some((settings) => holdsFile(settings, path)) ||
            isNeighbour(path, rules),
        ),
      );
    }
    const all = [...pages, ...guides, ...others];
    const digest = createHash('sha256').update(all.map(keyOf).join('\n')).digest('hex').slice(0, 16);
    const shared = byDigest.get(digest);
    if (shared && !(await hasSameHistory(shared, commit).catch(() => false))) byDigest.delete(digest);
    const { register } = await byDigest.forceFetch(digest, { context: [commit, pages, [...guides, ...others]] });
    const editable = [...pages.filter(({ path }) => isInRegisterFolder(path, rules)), ...others];
    return { commit, register, entries: new Map(editable.map((entry) => [entry.path, entry])) };
  }

  const at = (commit: string) => byCommit.forceFetch(commit);
  return { at, latest: async () => at(await files.head()) };
}
