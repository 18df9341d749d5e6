import { createHash } from 'node:crypto';
import type { Octokit } from '@octokit/rest';
import { z } from 'zod';
import { LapseError } from '../../config/errors.js';
import { cached } from '../cached.js';
import { type Entry, type Files, missingBase } from '../repository.js';
import { unless } from './client.js';
import { graphql, inBatches, queryCommit } from './graphql.js';

export interface GitHubRepo {
  octokit: Octokit;
  repo: { owner: string; repo: string };
  base: string;
  webUrl: string;
}

const FEW = 4;
const BATCH = 100;
const SMALL = 100_000;

const treeSchema = z.object({
  sha: z.string(),
  truncated: z.boolean().default(false),
  tree: z.array(
    z.object({ path: z.string(), sha: z.string(), mode: z.string(), type: z.string(), size: z.number().default(0) }),
  ),
});
const batchSchema = z.object({
  data: z.object({ repository: z.record(z.string(), z.object({ text: z.string().nullish() }).nullable()) }),
});

const changesSchema = z.object({ history: z.object({ nodes: z.array(z.object({ oid: z.string() })) }) });

/** The base branch's commit. */
export async function baseCommit({ octokit, repo, base }: Omit<GitHubRepo, 'webUrl'>): Promise<string> {
  const found = (await octokit.git.getRef({ ...repo, ref: `heads/${base}` }).catch(unless(404)))?.data;
  if (found?.ref === `refs/heads/${base}`) return found.object.sha;
  // GitHub redirects a renamed branch. Do not follow that, since pull requests would still use the old name.
  if (found) throw missingBase(base, `GitHub redirects it to ${found.ref.replace('refs/heads/', '')}`);
  // A repository that the token cannot see gives a 404 too. In that case `repos.get` throws the right error.
  throw missingBase(base, `its default branch is ${(await octokit.repos.get(repo)).data.default_branch}`);
}

export function githubFiles({ octokit, repo, base, webUrl }: GitHubRepo): Files {
  // Trees never change, so a new commit costs a request only for each folder that it touched.
  const treeOf = cached(64, async (sha) =>
    treeSchema.parse((await octokit.git.getTree({ ...repo, tree_sha: sha })).data),
  );
  const deepTreeOf = cached(4, async (sha) =>
    treeSchema.parse((await octokit.git.getTree({ ...repo, tree_sha: sha, recursive: 'true' })).data),
  );
  const commitOf = cached(64, async (sha) => (await octokit.git.getCommit({ ...repo, commit_sha: sha })).data);
  const rootOf = async (commit: string) => (await commitOf(commit)).tree.sha;

  /** One request for a hundred small files. Whatever it does not return byte for byte is fetched singly. */
  async function readBatch(entries: Entry[], into: Map<string, Uint8Array>): Promise<void> {
    const objects = entries.map(({ sha }, index) => `b${index}: object(oid: "${sha}") { ... on Blob { text } }`);
    const query = `query($owner: String!, $repo: String!) { repository(owner: $owner, name: $repo) { ${objects.join(' ')} } }`;
    const reply = await graphql(octokit, query, repo).catch(unless(404, 405));
    const blobs = batchSchema.safeParse(reply).data?.data.repository;
    for (const [index, { sha }] of entries.entries()) {
      const bytes = Buffer.from(blobs?.[`b${index}`]?.text ?? '');
      if (createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === sha) into.set(sha, bytes);
    }
  }

  return {
    head: () => baseCommit({ octokit, repo, base }),
    async list(commit, folder, options) {
      let tree = await treeOf(await rootOf(commit));
      for (const name of folder.split('/').filter(Boolean)) {
        const child = tree.tree.find(({ path, type }) => path === name && type === 'tree');
        if (!child && !tree.truncated) return [];
        if (child) tree = await treeOf(child.sha);
      }
      if (options?.deep && tree.tree.some(({ type }) => type === 'tree')) tree = await deepTreeOf(tree.sha);
      if (tree.truncated) throw new LapseError(`${folder} holds more files than GitHub will list.`);
      return tree.tree
        .filter(({ type }) => type === 'blob')
        .map(({ path, sha, mode, size }) => ({ path: folder ? `${folder}/${path}` : path, sha, mode, size }));
    },
    async paths(commit) {
      const { data } = await octokit.git.getTree({ ...repo, tree_sha: await rootOf(commit), recursive: 'true' });
      return data.truncated ? undefined : data.tree.map(({ path }) => path);
    },
    async changesTo(commit, path, most) {
      const fields = `history(first: ${most}, path: ${JSON.stringify(path)}) { nodes { oid } }`;
      // A server with no GraphQL API has no history to give, and its register must still be read.
      const found = await queryCommit(octokit, { ...repo, oid: commit }, fields, changesSchema).catch(unless(404, 405));
      return found?.history.nodes.map(({ oid }) => oid) ?? [];
    },
    parentOf: async (commit) => (await commitOf(commit)).parents[0]?.sha,
    async read(entries) {
      const blobs = new Map<string, Uint8Array>();
      const small = entries.filter(({ size }) => size < SMALL);
      if (small.length > FEW) await inBatches(small, BATCH, (batch) => readBatch(batch, blobs));
      const missing = entries.filter(({ sha }) => !blobs.has(sha));
      // Single requests for a whole large register would spend the hour's quota.
      if (missing.length > 5 * BATCH) throw new LapseError("GitHub's GraphQL API did not return the register's pages.");
      for (const { sha } of missing) {
        const { data } = await octokit.git.getBlob({ ...repo, file_sha: sha });
        blobs.set(sha, Buffer.from(data.content, data.encoding === 'base64' ? 'base64' : 'utf8'));
      }
      return blobs;
    },
    urlOf: (path) =>
      `${webUrl}/${repo.owner}/${repo.repo}/blob/${`${base}/${path}`.split('/').map(encodeURIComponent).join('/')}`,
  };
}
