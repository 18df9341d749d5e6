import type { Change } from '../repository.js';
import type { Git } from './run.js';

export interface NewCommit {
  message: string;
  parent?: string;
  files: Change['files'];
}

/** Returns their ids, in order. `git fast-import` needs no index, work tree or hook, and each reset leaves no ref behind. */
export async function makeCommits(git: Git, commits: NewCommit[]): Promise<string[]> {
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}`;
  const script = commits.flatMap(({ message, parent, files }) => [
    'commit refs/lapse-import',
    'mark :1',
    'committer lapse <lapse@localhost> now',
    data(message.replace(/[^\P{Cc}\n\t]/gu, '')),
    ...(parent ? [`from ${parent}`] : []),
    ...files.flatMap(({ path, mode, content }) => [`M ${mode} inline ${JSON.stringify(path)}`, data(content)]),
    '',
    'get-mark :1',
    'reset refs/lapse-import',
    '',
  ]);
  const ids = await git.run(['fast-import', '--quiet', '--date-format=now'], script.join('\n'));
  return ids.toString().trim().split('\n');
}

export interface Commit {
  sha: string;
  /** A merge has several, with a space between them. */
  parent: string;
  message: string;
}

/** The commit that each ref names, if it exists. `for-each-ref` would open every other ref in the same folder too. */
export async function readCommits(git: Git, refs: string[]): Promise<Map<string, Commit>> {
  const output = await git.run(['cat-file', '--batch'], refs.map((ref) => `${ref}\n`).join(''));
  const commits = new Map<string, Commit>();
  let at = 0;
  for (const ref of refs) {
    const start = output.indexOf('\n', at) + 1;
    const [, sha, size] = /^(\w+) \w+ (\d+)\n/.exec(output.toString('utf8', at, start)) ?? [];
    at = sha ? start + Number(size) + 1 : start;
    if (!sha) continue;
    const [headers = '', ...paragraphs] = output.toString('utf8', start, at - 1).split('\n\n');
    const parent = headers.match(/(?<=^parent )\w+/gm)?.join(' ') ?? '';
    commits.set(ref, { sha, parent, message: paragraphs.join('\n\n') });
  }
  return commits;
}
