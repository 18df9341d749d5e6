import type { Git } from './github-git.js';

const BLOB_FIELD = /(\w+)\s*:\s*object\(\s*oid:\s*"(\w{40})"\s*\)\s*\{\s*\.\.\.\s*on Blob\s*\{([^}]*)\}/g;

// GitHub cuts a large blob's text short, and only `isTruncated` says so.
const TEXT_LIMIT = 512_000;

/** Answers the kinds of query that are needed: one file's history, or blobs by alias and object id. */
export async function answerQuery(
  git: Git,
  repo: string,
  { query = '', variables = { owner: '', repo: '', oid: '' } },
) {
  const [, first, path] = /\{ history\(first: (\d+), path: (".*?")\)/.exec(query) ?? [];
  if (path) {
    const nodes = (await git.changesTo(variables.oid, JSON.parse(path))).slice(0, Number(first));
    return { data: { repository: { object: { history: { nodes } } } } };
  }
  const asked = [...query.matchAll(BLOB_FIELD)];
  if (asked.length === 0) return { errors: [{ message: 'The stand-in answers only queries for blobs' }] };
  if (`${variables.owner}/${variables.repo}` !== repo) {
    return {
      data: { repository: null },
      errors: [{ type: 'NOT_FOUND', path: ['repository'], message: 'Could not resolve to a Repository.' }],
    };
  }
  const repository: Record<string, object | null> = {};
  for (const [, alias, oid, fields] of asked) {
    const bytes = await git.blob(oid);
    repository[alias] = bytes ? describe(oid, bytes, fields.split(/[\s,]+/)) : null;
  }
  return { data: { repository } };
}

function describe(oid: string, bytes: Buffer, fields: string[]) {
  const isBinary = bytes.includes(0);
  const text = isBinary ? null : bytes.toString('utf8', 0, TEXT_LIMIT);
  const blob = { oid, text, isBinary, byteSize: bytes.length, isTruncated: bytes.length > TEXT_LIMIT };
  return Object.fromEntries(Object.entries(blob).filter(([field]) => fields.includes(field)));
}
