import { LapseError } from '../../config/errors.js';
import type { Config } from '../../config/schema.js';
import { checkRegister } from '../../register/check/check.js';
import { configuredDirectories } from '../../services/directories/configured.js';
import { openDirectories } from '../../services/directories/directory.js';
import { createOctokit } from '../../services/github/client.js';
import { readBaseRegister } from '../../services/read-base.js';
import { createSlackClient } from '../../services/slack/client.js';
import { count } from '../terminal.js';
import { examineAuth0Names, examinePeopleFile } from './exports.js';
import { examineGit } from './git.js';
import { examineManagedUsers } from './managed-users.js';
import { after, checking, type Result } from './result.js';
import { examineRulesets } from './rulesets.js';
import { examineSlack } from './slack.js';
import { examineTemporal } from './temporal.js';
import { examineUsage } from './usage.js';

/** Runs every check of `lapse doctor`. None of them writes or posts anything. */
export async function examine(config: Config, env: NodeJS.ProcessEnv): Promise<Result[]> {
  const { usage, review } = config;
  const hasAuth0 = config.roster.some(({ format }) => format === 'auth0');
  const reading = readBaseRegister(config, env);
  const repository = after(
    'Repository',
    () => reading,
    (register) =>
      Promise.all([
        checking('Repository', () => writeAccess(config, env)),
        ...(config.repository.github
          ? [
              checking('Rulesets', () =>
                examineRulesets(createOctokit(config.repository.apiUrl, env), config, {
                  page: [...register.pages.keys()][0],
                  isApp: Boolean(env.GITHUB_APP_ID),
                }),
              ),
            ]
          : []),
        checking('Register', async () => {
          const errors = checkRegister(register, config).filter(({ severity }) => severity === 'error');
          if (errors[0])
            throw new LapseError(
              `${count(errors.length, 'error')}. ${errors[0].file}:${errors[0].line}: ${errors[0].message} See \`lapse check\`.`,
            );
          return `${count(register.pages.size, 'page')} on ${config.repository.branch}`;
        }),
        ...(hasAuth0 ? [checking('Auth0 export', () => examineAuth0Names(register))] : []),
        ...(usage ? [checking('Usage', () => examineUsage(usage, register, env))] : []),
      ]),
  );
  const slack = examineSlack(
    config,
    env,
    reading.catch(() => undefined),
  );
  const directories = checking('Directories', () => openEach(config, env));
  const people = review.people ? examinePeopleFile(review.people, config) : [];
  const git = checking('git', () => examineGit(config));
  const checks = [
    examineTemporal(config),
    git,
    repository,
    slack,
    directories,
    people,
    examineManagedUsers(config, env),
  ];
  return (await Promise.all(checks)).flat();
}

async function writeAccess({ repository }: Config, env: NodeJS.ProcessEnv): Promise<string> {
  const { github, apiUrl, path } = repository;
  if (!github) return `Proposals are branches of ${path}`;
  const [owner = '', repo = ''] = github.split('/');
  const octokit = createOctokit(apiUrl, env);
  const { data } = await octokit.repos.get({ owner, repo });
  if (data.archived) throw new LapseError(`${github} is archived.`);
  if (env.GITHUB_APP_ID) {
    const { permissions } = (await octokit.auth({ type: 'installation' })) as { permissions: Record<string, string> };
    const lacking = ['contents', 'pull_requests'].filter((name) => permissions[name] !== 'write');
    if (lacking.length > 0) throw new LapseError(`The App needs write access to ${lacking.join(' and ')}.`);
    return `The App can open pull requests in ${github}`;
  }
  if (!data.permissions?.push)
    throw new LapseError(`The token's account cannot push to ${github}. Give it the Write role.`);
  // GitHub does not disclose what a fine-grained token may do.
  return `The account can push to ${github}. Its token needs write access to contents and pull requests`;
}

async function openEach(config: Config, env: NodeJS.ProcessEnv): Promise<string | { warn: string }> {
  const directories = configuredDirectories(config, config.slack && createSlackClient(config.slack.apiUrl, env), env);
  if (directories.length === 0)
    return { warn: 'None, so the review can verify nobody. Set review.people, review.githubOrg or slack.' };
  const { failures } = await openDirectories(directories);
  if (failures.length > 0)
    throw new LapseError(failures.map(({ directory, reason }) => `${directory}: ${reason}`).join(' '));
  return directories.map(({ name }) => name).join(', ');
}
