import { expect, onTestFinished, test } from 'vitest';
import { TransientError } from '../../config/errors.js';
import { createOctokit } from '../../services/github/client.js';
import { githubHistory } from '../../services/github/history.js';
import { startProxy } from '../support/proxy.js';

const node = (oid: string, parents: number, message = 'Edit') => ({
  oid,
  message,
  authoredDate: '2026-03-01T10:00:00Z',
  parents: { totalCount: parents },
  author: { name: 'ines', email: 'Ines@laptop.example', user: { login: 'ines' } },
});

async function reader(answer: (query: string) => object | null) {
  const queries: string[] = [];
  const github = await startProxy(async (request) => {
    const { query } = (await request.json()) as { query: string };
    queries.push(query);
    return Response.json({ data: { repository: { object: answer(query) } } });
  });
  onTestFinished(github.stop);
  const files = {
    list: async () => [{ path: '.mailmap', sha: 'm', mode: '100644', size: 1 }],
    read: async () => new Map([['m', Buffer.from('# People\nInes Hale <ines@example.com> <ines@laptop.example>\n')]]),
  };
  const read = githubHistory(
    { octokit: createOctokit(github.origin, { GITHUB_TOKEN: 'token' }), repo: { owner: 'acme', repo: 'fleet' } },
    files,
  );
  const pages = (count: number) => Array.from({ length: count }, (_, index) => `docs/${index}.md`);
  return {
    github,
    queries,
    read: (count: number) => read({ commit: 'head', folder: 'docs', pages: pages(count), rosters: ['values.yaml'] }),
  };
}

const nodes = [node('merge', 2), node('ours', 1, 'Freeze\n\nLapse-Plan: abc'), node('edit', 1), node('first', 1)];
const answerAll = (query: string) =>
  query.includes('blame(')
    ? { blame: { ranges: [{ startingLine: 3, endingLine: 4, commit: node('edit', 1) }] } }
    : Object.fromEntries([...query.matchAll(/(\w+): history/g)].map(([, alias]) => [alias, { nodes }]));

test.for([
  [24, 2],
  [51, 3],
  [2000, 11],
])('the history of %i pages and a roster takes %i queries', async ([count, requests]) => {
  const { queries, read } = await reader(answerAll);
  const { pages, rosters, notes } = await read(count);
  expect(queries).toHaveLength(requests);
  expect(notes).toHaveLength(count > 500 ? 1 : 0);
  expect(pages.get('docs/23.md')).toMatchObject([
    { sha: 'ours', byLapse: true },
    {
      sha: 'edit',
      byLapse: false,
      isFirst: false,
      author: { name: 'Ines Hale', email: 'ines@example.com', github: 'ines' },
    },
    { sha: 'first', isFirst: true },
  ]);
  expect(rosters.get('values.yaml')?.blame).toMatchObject([
    { from: 3, to: 4, commit: { sha: 'edit', day: '2026-03-01' } },
  ]);
});

test('a reply without history is a failure, and never an empty history', async () => {
  await expect((await reader(() => null)).read(1)).rejects.toThrow('did not return the history');
});

test.for([
  { status: 502 },
  { status: 504 },
  { body: { errors: [{ message: 'Something went wrong while executing your query.' }] } },
  { body: { data: null, errors: [{ type: 'RESOURCE_LIMITS_EXCEEDED', message: 'Too much' }] } },
])('a batch that GitHub stops is asked for in smaller ones: %j', async (fault) => {
  const { github, read } = await reader(answerAll);
  github.intercept(({ body }) => body.includes('p5: history'), fault, { times: Infinity });
  const { pages } = await read(60);
  expect([...pages.values()].map(({ length }) => length)).toEqual(Array(60).fill(3));
  // Each timeout costs ten seconds, so a size that has failed is not tried again.
  expect(github.requests.filter(({ body }) => body.includes('p5: history'))).toHaveLength(2);
});

test.for([
  [{ status: 502 }, 4],
  [{ status: 429 }, 1],
] as const)('smaller batches do not hide %j', async ([fault, requests]) => {
  const { github, read } = await reader(answerAll);
  github.intercept('graphql', fault, { times: Infinity });
  await expect(read(60)).rejects.toThrow(TransientError);
  expect(github.requests).toHaveLength(requests);
});

test("a roster whose blame times out is named, and the pages' commits are kept", async () => {
  const { github, read } = await reader(answerAll);
  github.intercept(({ body }) => body.includes('blame('), { status: 502 });
  const { pages, rosters, notes } = await read(2);
  expect([pages.size, rosters.size, notes]).toEqual([2, 0, [expect.stringMatching(/values\.yaml.*502/)]]);
});
