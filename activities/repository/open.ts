import type { Config } from '../../config/schema.js';
import { gitIn } from './git.js';
import { localFiles } from './local-files.js';
import { localProposals } from './local-proposals.js';
import type { Repository } from './repository.js';

export async function openRepository({ repository }: Config, env: NodeJS.ProcessEnv): Promise<Repository> {
  const { path = '.', github, apiUrl, branch: base } = repository;
  if (!github) return { files: localFiles(gitIn(path), base), proposals: localProposals(gitIn(path), base) };

  const [{ createOctokit }, { githubFiles }, { githubProposals }] = await Promise.all([
    import('./octokit.js'),
    import('./github-files.js'),
    import('./github-proposals.js'),
  ]);
  const [owner = '', repo = ''] = github.split('/');
  const webUrl = new URL(apiUrl ?? 'https://api.github.com').origin.replace('//api.', '//');
  const remote = { octokit: createOctokit(apiUrl, env), repo: { owner, repo }, base, webUrl };
  return { files: githubFiles(remote), proposals: githubProposals(remote) };
}
