import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Contents by path. `null` deletes. */
export type Files = Record<string, string | { content: string; mode: string } | null>;
export type MergeMethod = 'merge' | 'squash' | 'rebase';

/** Calls the repository's own endpoints as a person. A 404 is undefined, and any other refusal throws. */
// biome-ignore lint/suspicious/noExplicitAny: the stand-in passes GitHub's JSON through as it comes
export type Api = (method: string, path: string, body?: unknown) => Promise<any>;

interface Entry {
  path: string;
  mode: string;
  type: string;
  sha?: string | null;
  content?: string;
}

/** Git's own operations, on top of the object store that `emulate` keeps. Its SHAs are git's. */
export function gitOver(api: Api) {
  const blobs = new Map<string, Buffer>();

  const tip = async (branch: string): Promise<string | undefined> =>
    (await api('GET', `/git/ref/heads/${encodeURIComponent(branch)}`))?.object.sha;
  const commitAt = (sha: string) => api('GET', `/git/commits/${sha}`);

  async function blob(sha: string): Promise<Buffer | undefined> {
    if (!blobs.has(sha)) {
      const found = await api('GET', `/git/blobs/${sha}`);
      if (found) blobs.set(sha, Buffer.from(found.content, 'base64'));
    }
    return blobs.get(sha);
  }

  async function entriesAt(commit: string): Promise<Map<string, Entry>> {
    const { tree } = await api('GET', `/git/trees/${commit}?recursive=1`);
    return new Map(tree.filter((it: Entry) => it.type !== 'tree').map((it: Entry) => [it.path, it]));
  }

  /** Newest first along each line of descent, beginning with the commit itself. */
  async function ancestors(sha: string): Promise<Set<string>> {
    const found = new Set([sha]);
    for (const each of found) for (const parent of (await commitAt(each)).parents) found.add(parent.sha);
    return found;
  }

  /** The commits that wrote or removed a file, newest first, along first parents. */
  async function changesTo(sha: string | undefined, path: string): Promise<object[]> {
    if (!sha) return [];
    const parent = (await commitAt(sha)).parents[0]?.sha;
    const blobAt = async (commit?: string) => commit && (await entriesAt(commit)).get(path)?.sha;
    return [
      ...((await blobAt(sha)) === (await blobAt(parent)) ? [] : [{ oid: sha }]),
      ...(await changesTo(parent, path)),
    ];
  }

  async function mergeBase(base: string, head: string): Promise<string> {
    const inBase = await ancestors(base);
    const common = [...(await ancestors(head))].filter((sha) => inBase.has(sha));
    const older = await Promise.all(common.map(async (sha) => (await commitAt(sha)).parents));
    const superseded = new Set(older.flat().map((parent) => parent.sha));
    return common.find((sha) => !superseded.has(sha)) as string;
  }

  async function writeCommit(message: string, changes: Entry[], parents: string[]): Promise<string> {
    const base_tree = parents[0] && (await commitAt(parents[0])).tree.sha;
    const tree = await api('POST', '/git/trees', { base_tree, tree: changes });
    return (await api('POST', '/git/commits', { message, tree: tree.sha, parents })).sha;
  }

  /** What `ours` needs in order to hold the change from `origin` to `theirs`, or undefined on a conflict. */
  async function threeWay(origin: string, ours: string, theirs: string): Promise<Entry[] | undefined> {
    const [was, mine, yours] = await Promise.all([entriesAt(origin), entriesAt(ours), entriesAt(theirs)]);
    const same = (a?: Entry, b?: Entry) => a?.sha === b?.sha && a?.mode === b?.mode;
    const changes: Entry[] = [];
    for (const path of new Set([...was.keys(), ...yours.keys()])) {
      const [old, left, right] = [was.get(path), mine.get(path), yours.get(path)];
      if (same(old, right) || same(left, right)) continue;
      if (same(old, left)) {
        changes.push(right ?? { ...(old as Entry), sha: null });
        continue;
      }
      if (!old || !left || !right) return undefined;
      const content = mergeText(await Promise.all([left, old, right].map((it) => blob(it.sha as string))));
      if (content === undefined) return undefined;
      changes.push({ path, type: 'blob', mode: right.mode === old.mode ? left.mode : right.mode, content });
    }
    return changes;
  }

  /** Writes the commits of a merge, moving no branch. Undefined on a conflict. */
  async function merge(base: string, head: string, method: MergeMethod, message: string): Promise<string | undefined> {
    const origin = await mergeBase(base, head);
    if (method !== 'rebase') {
      const changes = await threeWay(origin, base, head);
      return changes && writeCommit(message, changes, method === 'merge' ? [base, head] : [base]);
    }
    if (head === origin) return base;
    const commit = await commitAt(head);
    const onto = await merge(base, commit.parents[0].sha, method, message);
    const changes = onto && (await threeWay(commit.parents[0].sha, onto, head));
    return changes ? writeCommit(commit.message, changes, [onto]) : undefined;
  }

  async function moveBranch(branch: string, sha: string): Promise<void> {
    if (await tip(branch)) await api('PATCH', `/git/refs/heads/${encodeURIComponent(branch)}`, { sha });
    else await api('POST', '/git/refs', { ref: `refs/heads/${branch}`, sha });
  }

  async function commit(files: Files, parent: string | undefined, message: string): Promise<string> {
    const existing = parent ? await entriesAt(parent) : undefined;
    const changes = Object.entries(files).map(([path, file]): Entry => {
      const entry = { path, type: 'blob', mode: existing?.get(path)?.mode ?? '100644' };
      if (file === null) return { ...entry, sha: null };
      const written = typeof file === 'string' ? { content: file } : file;
      // Kept here so that a batch read of thousands does not cost a call each.
      const bytes = Buffer.from(written.content);
      blobs.set(createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex'), bytes);
      return { ...entry, ...written };
    });
    return writeCommit(message, changes, parent ? [parent] : []);
  }

  return { tip, blob, entriesAt, changesTo, mergeBase, merge, moveBranch, commit };
}

export type Git = ReturnType<typeof gitOver>;

function mergeText(oursOriginTheirs: (Buffer | undefined)[]): string | undefined {
  const cwd = mkdtempSync(join(tmpdir(), 'lapse-merge-'));
  try {
    for (const [index, bytes] of oursOriginTheirs.entries()) writeFileSync(join(cwd, `${index}`), bytes ?? '');
    const result = spawnSync('git', ['merge-file', '-p', '0', '1', '2'], { cwd, encoding: 'utf8', maxBuffer: 2 ** 27 });
    if (result.error) throw result.error;
    return result.status === 0 ? result.stdout : undefined;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
