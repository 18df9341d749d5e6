import { z } from 'zod';
import { TransientError } from '../../config/errors.js';
import type { Commit, History } from '../../register/owners/history.js';
import { type HistoryReader, isLapseMessage } from '../history.js';
import type { Files } from '../repository.js';
import type { GitHubRepo } from './files.js';
import { inBatches, queryCommit } from './graphql.js';
import { mailmapOf } from './mailmap.js';

const BATCH = 50;
const MOST_PAGES = 500;
const COMMITS_PER_PAGE = 30;

const FIELDS = 'oid message authoredDate parents { totalCount } author { name email user { login } }';
const text = z
  .string()
  .nullish()
  .transform((value) => value ?? undefined);
const commitSchema = z.object({
  oid: z.string(),
  message: z.string(),
  authoredDate: z.string(),
  parents: z.object({ totalCount: z.number() }),
  author: z.object({ name: text, email: text, user: z.object({ login: z.string() }).nullish() }).nullable(),
});
type Node = z.output<typeof commitSchema>;
const historiesSchema = z.record(z.string(), z.object({ nodes: z.array(commitSchema) }));
const blameSchema = z.object({
  blame: z.object({
    ranges: z.array(z.object({ startingLine: z.number(), endingLine: z.number(), commit: commitSchema })),
  }),
});

/** One request for each fifty pages and one for each roster file, besides `.mailmap`. */
export function githubHistory(
  { octokit, repo }: Pick<GitHubRepo, 'octokit' | 'repo'>,
  files: Pick<Files, 'list' | 'read'>,
): HistoryReader {
  return async ({ commit: head, pages, rosters }) => {
    const mailmap = await files.read((await files.list(head, '')).filter(({ path }) => path === '.mailmap'));
    const respell = mailmapOf(Buffer.concat([...mailmap.values()]).toString());

    const nodes = new Map<string, Node[]>();
    await inBatches(pages.slice(0, MOST_PAGES), BATCH, async (paths) => {
      const fields = paths.map(
        (path, index) =>
          `p${index}: history(first: ${COMMITS_PER_PAGE}, path: ${JSON.stringify(path)}) { nodes { ${FIELDS} } }`,
      );
      const answer = await queryCommit(octokit, { ...repo, oid: head }, fields.join(' '), historiesSchema);
      for (const [index, path] of paths.entries()) nodes.set(path, answer[`p${index}`]?.nodes ?? []);
    });
    const [oldest] = [...nodes.values()]
      .flatMap((own) => own.slice(-1))
      .sort((a, b) => a.authoredDate.localeCompare(b.authoredDate));
    const unlessMerge = ({ oid, message, authoredDate, parents, author }: Node): Commit[] =>
      parents.totalCount > 1 || !author
        ? []
        : [
            {
              sha: oid,
              author: respell({ name: author.name, email: author.email, github: author.user?.login }),
              day: authoredDate.slice(0, 10),
              byLapse: isLapseMessage(message),
              isFirst: parents.totalCount === 0 || oid === oldest?.oid,
            },
          ];

    const history: History = {
      pages: new Map([...nodes].map(([path, own]) => [path, own.flatMap(unlessMerge)])),
      rosters: new Map(),
      notes:
        pages.length > MOST_PAGES
          ? [`Only ${MOST_PAGES} pages' commits were read. A local checkout has no such limit.`]
          : [],
    };
    for (const path of rosters) {
      const fields = `blame(path: ${JSON.stringify(path)}) { ranges { startingLine endingLine commit { ${FIELDS} } } }`;
      // A blame cannot be split, so a large file's may always time out.
      const answer = await queryCommit(octokit, { ...repo, oid: head }, fields, blameSchema).catch((error: unknown) => {
        if (!(error instanceof TransientError)) throw error;
        history.notes.push(`The history of ${path} was not read. ${error.message} A local checkout has no time limit.`);
      });
      if (!answer) continue;
      const blame = answer.blame.ranges.flatMap((range) =>
        unlessMerge(range.commit).map((commit) => ({ from: range.startingLine, to: range.endingLine, commit })),
      );
      history.rosters.set(path, { blame, edits: [] });
    }
    return history;
  };
}
