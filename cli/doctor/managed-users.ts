import type { Settings } from '../../config/schema.js';
import { createOctokit } from '../../services/github/client.js';
import type { Result } from './result.js';

/** A warning if `review.githubOrg` is of Enterprise Managed Users, and otherwise nothing. */
export async function examineManagedUsers({ repository, review }: Settings, env: NodeJS.ProcessEnv): Promise<Result[]> {
  const org = review.githubOrg;
  // If the members cannot be listed, the Directories check says so. Do not report it twice.
  if (!org || !(await areManaged(repository.apiUrl, org, env).catch(() => false))) return [];
  const detail = `${org} has Enterprise Managed Users, so GitHub can never show a leaver: it renames their login to a hash. Use review.people, Slack or Okta's hook.`;
  return [{ check: 'GitHub members', result: 'warn', detail }];
}

/** On GHE.com every account is managed. Elsewhere a managed login ends in `_` and the enterprise's short code. */
async function areManaged(apiUrl: string | undefined, org: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  if (apiUrl && new URL(apiUrl).hostname.endsWith('.ghe.com')) return true;
  const { data } = await createOctokit(apiUrl, env).orgs.listMembers({ org, per_page: 100 });
  return data.length > 0 && data.every(({ login }) => /_[a-z\d]{3,8}$/i.test(login));
}
