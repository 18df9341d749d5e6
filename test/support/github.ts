import { generateKeyPairSync } from 'node:crypto';
import { startEmulator } from './emulator.js';
import { type Api, type Files, gitOver, type MergeMethod } from './github-git.js';
import type { Organisation } from './github-org.js';
import type { Ruleset } from './github-refs.js';
import { assertPublished } from './github-schemas.js';
import { APP_LOGIN, githubServer } from './github-server.js';
import { startProxy } from './proxy.js';

const OWNER = 'acme';
const NAME = 'fleet';
const REPO = `${OWNER}/${NAME}`;
const TOKEN = 'ghp_standInTokenThatMustNeverBeLogged';
const BOT = 'lapse-bot';
const PERSON = 'maintainer';
const LOGINS = [BOT, PERSON, APP_LOGIN];
const APP = { id: 4242, installationId: 77 };

export interface GitHubOptions {
  files?: Files;
  branch?: string;
  members?: string[];
  publicMembers?: string[];
  outsiders?: string[];
  teamsWithoutAccess?: string[];
}

let privateKey: string | undefined;

/** A GitHub with one organisation and one repository. The methods act as a person, and are not in `requests`. */
export async function startGitHub(options: GitHubOptions = {}) {
  const { files = { 'README.md': '# Fleet\n' }, branch: base = 'main' } = options;
  privateKey ??= generateKeyPairSync('rsa', { modulusLength: 2048 })
    .privateKey.export({ type: 'pkcs1', format: 'pem' })
    .toString();
  const emulator = await startEmulator('github', seed(base, privateKey), LOGINS);

  const api: Api = async (method, path, body) => {
    const reply = await emulator.send(PERSON, method, `/repos/${REPO}${path}`, body);
    const text = await reply.text();
    if (!reply.ok && reply.status !== 404) throw new Error(`${method} ${path}: ${reply.status} ${text}`);
    return reply.ok && text ? JSON.parse(text) : undefined;
  };
  const git = gitOver(api);
  await git.moveBranch(base, await git.commit(files, undefined, 'Initial commit'));

  const org: Organisation = {
    login: OWNER,
    members: new Set(options.members ?? [BOT, PERSON]),
    publicMembers: new Set(options.publicMembers),
    outsiders: new Set(options.outsiders),
    teamsWithoutAccess: new Set(options.teamsWithoutAccess),
    callerIsInside: true,
  };
  const credentials = { tokens: new Map([[TOKEN, BOT]]), revoked: false };
  const rulesets: Ruleset[] = [];
  const mergeQueue = new Set<string>();
  const { service, pulls, inTurn } = githubServer({
    emulator,
    repo: REPO,
    api,
    git,
    org,
    credentials,
    rulesets,
    mergeQueue,
  });
  const proxy = await startProxy(service);

  async function listAll(path: string, page = 1): ReturnType<Api> {
    const items = await api('GET', `${path}?per_page=100&page=${page}`);
    return items.length < 100 ? items : [...items, ...(await listAll(path, page + 1))];
  }

  return {
    /** For `repository.apiUrl`, as it is or with `/api/v3`. */
    url: proxy.origin,
    token: TOKEN,
    repo: REPO,
    app: { ...APP, privateKey },
    org,
    rulesets,
    mergeQueue,
    /** The next reads of an open pull request say `mergeable: null`. */
    delayMergeable: pulls.delayMergeable,
    members: org.members,
    requests: proxy.requests,
    intercept: proxy.intercept,

    /** A branch that does not exist yet starts from the base. Returns the commit's SHA. */
    commit: (changes: Files, branch = base, message = 'Edit by hand') =>
      inTurn(async () => {
        const sha = await git.commit(changes, (await git.tip(branch)) ?? (await git.tip(base)), message);
        await git.moveBranch(branch, sha);
        return sha;
      }),

    /** A file's text at a branch or commit, or undefined if it is not there. */
    async read(path: string, ref = base): Promise<string | undefined> {
      const sha = (await git.entriesAt((await git.tip(ref)) ?? ref)).get(path)?.sha;
      return sha ? (await git.blob(sha))?.toString() : undefined;
    },

    tip: (branch = base) => git.tip(branch),
    branches: async (): Promise<string[]> => (await listAll('/branches')).map((it: { name: string }) => it.name),

    deleteBranch: (branch: string) =>
      inTurn(async () => {
        await pulls.closeFrom(branch);
        await api('DELETE', `/git/refs/heads/${encodeURIComponent(branch)}`);
      }),

    /** Oldest first. Teams among the reviewers are written `acme/slug`. */
    pulls: async () =>
      (await inTurn(pulls.all)).map((pull) => ({
        number: pull.number as number,
        url: `${proxy.origin}/${REPO}/pull/${pull.number}`,
        title: pull.title as string,
        body: pull.body as string,
        state: pull.state as 'open' | 'closed',
        merged: pull.merged as boolean,
        mergeable: pull.mergeable as boolean | null,
        head: pull.head.ref as string,
        headSha: pull.head.sha as string,
        base: pull.base.ref as string,
        labels: pull.labels.map((it: { name: string }) => it.name) as string[],
        reviewers: [
          ...pull.requested_reviewers.map((it: { login: string }) => it.login),
          ...pull.requested_teams.map((it: { slug: string }) => `${OWNER}/${it.slug}`),
        ] as string[],
      })),

    comments: async (number: number): Promise<string[]> =>
      (await listAll(`/issues/${number}/comments`)).map((it: { body: string }) => it.body),

    /** Throws on a conflict. Returns the base's new tip. */
    merge: (number: number, method?: MergeMethod) => inTurn(() => pulls.merge(number, method)),
    close: (number: number) => inTurn(() => pulls.close(number)),

    revoke() {
      credentials.revoked = true;
    },
    mend() {
      credentials.revoked = false;
    },
    async stop() {
      await proxy.stop();
      await inTurn(emulator.close);
      assertPublished(proxy.requests);
    },
  };
}

export type GitHubStandIn = Awaited<ReturnType<typeof startGitHub>>;

function seed(default_branch: string, private_key: string) {
  const users = LOGINS.map((login) => ({ login }));
  return {
    users,
    orgs: [{ login: OWNER, members: users.map((user) => ({ ...user, role: 'admin' })) }],
    repos: [{ owner: OWNER, name: NAME, private: true, auto_init: false, default_branch }],
    apps: [
      {
        app_id: APP.id,
        slug: 'lapse',
        name: 'lapse',
        private_key,
        permissions: { contents: 'write', pull_requests: 'write', members: 'read', metadata: 'read' },
        installations: [{ installation_id: APP.installationId, account: OWNER }],
      },
    ],
  };
}
