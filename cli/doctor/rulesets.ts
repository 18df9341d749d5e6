import type { Octokit } from '@octokit/rest';
import { z } from 'zod';
import { LapseError } from '../../config/errors.js';
import type { Settings } from '../../config/schema.js';
import { branchName } from '../../lifecycle/branches.js';
import { unique } from '../../register/collections.js';
import { commitMessage } from '../../services/github/branches.js';
import { unless } from '../../services/github/client.js';

const ruleSchema = z.object({
  type: z.string(),
  ruleset_id: z.number(),
  parameters: z.object({ operator: z.string(), pattern: z.string(), negate: z.boolean() }).partial().default({}),
});
type Rule = z.output<typeof ruleSchema>;

interface Sample {
  branch: string;
  message: string;
  isApp: boolean;
}

interface Obstacle {
  text: string;
  /** No proposal could be opened at all. */
  isFatal?: boolean;
}

/** Checks a sample proposal against the repository's rulesets, so that a refusal is found before a real deadline. */
export async function examineRulesets(
  octokit: Octokit,
  { repository, proposals }: Pick<Settings, 'repository' | 'proposals'>,
  { page = 'page', isApp }: { page?: string; isApp: boolean },
): Promise<string | { warn: string }> {
  const [owner = '', repo = ''] = repository.github?.split('/') ?? [];
  const branch = branchName(page, 'freeze', '0a1b2c3d-1', proposals.branchPrefix);
  const title = `${proposals.titlePrefix}Freeze the write scopes of ${page}`;
  const sample = { branch, isApp, message: commitMessage(title, '0'.repeat(16), '0'.repeat(40)) };
  const rules = await octokit
    .paginate(octokit.repos.getBranchRules, { owner, repo, branch, per_page: 100 })
    .catch(unless(403, 404));
  if (!rules) return { warn: 'GitHub did not show them. Its plan or version may have none.' };

  const obstacles: Obstacle[] = [];
  for (const rule of z.array(ruleSchema).parse(rules)) {
    const obstacle = obstacleIn(rule, sample);
    if (!obstacle) continue;
    const { ruleset_id } = rule;
    const ruleset = (await octokit.repos.getRepoRuleset({ owner, repo, ruleset_id }).catch(unless(403, 404)))?.data;
    if (['always', 'exempt'].includes(ruleset?.current_user_can_bypass ?? '')) continue;
    obstacles.push({ ...obstacle, text: `Ruleset "${ruleset?.name ?? ruleset_id}" ${obstacle.text}` });
  }
  // The ledger's ref is neither a branch nor a tag, so only a push ruleset can apply to it.
  const rulesets = await octokit
    .paginate(octokit.repos.getRepoRulesets, { owner, repo, targets: 'push', per_page: 100 })
    .catch(unless(403, 404));
  for (const { name, target, enforcement } of rulesets ?? []) {
    if (target === 'push' && enforcement === 'active')
      obstacles.push({
        text: `Ruleset "${name}" limits the files in any push. Check that it allows the pages, the roster and the ledger's .jsonl files.`,
      });
  }

  const text = unique(obstacles.map((it) => it.text)).join(' ');
  if (obstacles.some(({ isFatal }) => isFatal)) throw new LapseError(text);
  return text ? { warn: text } : `None would refuse a branch such as ${branch}`;
}

function obstacleIn({ type, parameters }: Rule, { branch, message, isApp }: Sample): Obstacle | undefined {
  const exclude = "Exclude the proposals' branches from it.";
  switch (type) {
    case 'creation':
      return { isFatal: true, text: `would refuse to create ${branch}. ${exclude}` };
    case 'required_signatures':
      return isApp
        ? undefined
        : { isFatal: true, text: 'demands signed commits. Use a GitHub App, whose commits GitHub signs.' };
    case 'branch_name_pattern':
      return mismatch(parameters, branch, 'branch name', 'branchPrefix');
    case 'commit_message_pattern':
      return mismatch(parameters, message, 'commit message', 'titlePrefix');
    case 'update':
    case 'non_fast_forward':
    case 'pull_request':
      return { text: `would refuse to refresh a proposal (${type}). ${exclude}` };
    case 'deletion':
      return { text: `would keep a withdrawn proposal's branch from being deleted. ${exclude}` };
    case 'required_linear_history':
    case 'copilot_code_review':
      return undefined;
    default:
      return { text: `has a rule that may refuse a proposal's commit, and was not tried: ${type}.` };
  }
}

function mismatch(rule: Rule['parameters'], value: string, what: string, setting: string): Obstacle | undefined {
  const { operator = '', pattern = '', negate = false } = rule;
  const demand = `${negate ? 'not ' : ''}${operator.replace('_', ' ')} ${pattern}`;
  const holds = matches(operator, pattern, value);
  if (holds === undefined) return { text: `has a pattern for the ${what} that could not be tried (${demand}).` };
  if (holds !== negate) return undefined;
  return {
    isFatal: true,
    text: `would refuse the ${what} "${value.split('\n')[0]}" (${demand}). Set proposals.${setting}.`,
  };
}

function matches(operator: string, pattern: string, value: string): boolean | undefined {
  if (operator === 'starts_with') return value.startsWith(pattern);
  if (operator === 'ends_with') return value.trimEnd().endsWith(pattern);
  if (operator === 'contains') return value.includes(pattern);
  // GitHub uses RE2. With the `u` flag, an escape that JavaScript does not know throws instead of matching wrongly.
  const [, flags = '', source = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? [];
  try {
    return new RegExp(source.replace(/^\\A/, '^'), `${flags}u`).test(value);
  } catch {
    return undefined;
  }
}
