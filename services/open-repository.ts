import type { Config } from '../config/schema.js';
import { batched } from './batched.js';
import { localFiles } from './git/files.js';
import { localHistory } from './git/history.js';
import { localProposals } from './git/proposals.js';
import { localRefs } from './git/refs.js';
import { gitIn } from './git/run.js';
import type { HistoryReader } from './history.js';
import { ledgerStore, refOf } from './ledger-store.js';
import type { Files, Repository } from './repository.js';

export async function openRepository(config: Config, env: NodeJS.ProcessEnv): Promise<Repository> {
  const { files, proposals, refs } = await open(config, env);
  // Clocks that started together read together.
  return {
    files: { ...files, head: batched(files.head) },
    proposals,
    refs,
    store: ledgerStore(refs, files, refOf('ledger', config.register.directory)),
  };
}

async function open(config: Config, env: NodeJS.ProcessEnv): Promise<Omit<Repository, 'store'>> {
  const { path = '.', github, apiUrl, branch: base } = config.repository;
  if (!github) {
    const git = gitIn(path);
    return {
      files: localFiles(git, base),
      proposals: localProposals(git, base),
      refs: localRefs(git),
    };
  }

  const [{ createOctokit }, { githubFiles }, { githubProposals }, { githubOwnRefs }] = await Promise.all([
    import('./github/client.js'),
    import('./github/files.js'),
    import('./github/proposals.js'),
    import('./github/own-refs.js'),
  ]);
  const [owner = '', repo = ''] = github.split('/');
  const webUrl = new URL(apiUrl ?? 'https://api.github.com').origin.replace('//api.', '//');
  const remote = { octokit: createOctokit(apiUrl, env), repo: { owner, repo }, base, webUrl };
  const files = githubFiles(remote);
  return { files, proposals: githubProposals(remote), refs: githubOwnRefs(remote) };
}

export async function openHistory(
  { repository }: Config,
  files: Files,
  env: NodeJS.ProcessEnv,
): Promise<HistoryReader> {
  if (!repository.github) return localHistory(gitIn(repository.path ?? '.'), files);
  const [{ createOctokit }, { githubHistory }] = await Promise.all([
    import('./github/client.js'),
    import('./github/history.js'),
  ]);
  const [owner = '', repo = ''] = repository.github.split('/');
  return githubHistory({ octokit: createOctokit(repository.apiUrl, env), repo: { owner, repo } }, files);
}
