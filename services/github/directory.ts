import type { Octokit } from '@octokit/rest';
import { z } from 'zod';
import { LapseError } from '../../config/errors.js';
import type { Answer, Directory } from '../directories/directory.js';
import type { Standing } from '../hr-files/types.js';
import { unless } from './client.js';

const NAME = 'GitHub';

/** A lookup costs at most two calls. That leaves most of GitHub's 5,000 calls an hour for the running clocks. */
const MAX_LOOKUPS = 500;

const membersSchema = z.array(z.object({ login: z.string() }));
const accountSchema = z.object({ type: z.string() });

const answer = (standing: Standing, evidence: string): Answer => ({ directory: NAME, standing, evidence });

/** Lists the organisation's members, and asks singly only about a login that is missing from the list. */
export function githubDirectory(octokit: Octokit, org: string, maxLookups = MAX_LOOKUPS): Directory {
  async function membershipOf(username: string): Promise<'member' | 'not-member' | 'hidden'> {
    // GitHub redirects a caller from outside the organisation to its public members. Do not follow that, or a private
    // member would look departed.
    const request = { redirect: 'manual' } as const;
    const reply = await octokit.orgs.checkMembershipForUser({ org, username, request }).catch(unless(404));
    if (!reply) return 'not-member';
    return Number(reply.status) === 204 ? 'member' : 'hidden';
  }

  const member = (login: string) => answer('present', `@${login} is a member of ${org}.`);
  const hidden = answer('unknown', `The token sees only the public members of ${org}. Let it read the members.`);

  async function lookUp(login: string): Promise<Answer> {
    // The list shifts as it is paged, so a member can be missing from it.
    const membership = await membershipOf(login);
    if (membership !== 'not-member') return membership === 'member' ? member(login) : hidden;
    const account = await octokit.users.getByUsername({ username: login }).catch(unless(404));
    if (!account) return answer('unknown', `There is no account @${login}. It may be misspelt or renamed.`);
    if (accountSchema.parse(account.data).type !== 'User') return answer('unknown', `@${login} is not a person.`);
    return answer('departed', `@${login} exists, and is not a member of ${org}.`);
  }

  return {
    name: NAME,
    async open() {
      const members = membersSchema.parse(await octokit.paginate(octokit.orgs.listMembers, { org, per_page: 100 }));
      if (!members[0]) throw new LapseError(`It lists no member of ${org}. Let the token read the members.`);
      const logins = new Set(members.map(({ login }) => login.toLowerCase()));
      // Test the token on a known member. If GitHub will not confirm that one, its "not a member" cannot be trusted.
      const seesMembers = (await membershipOf(members[0].login)) === 'member';
      const lookups = new Map<string, Promise<Answer>>();
      let previous: Promise<unknown> = Promise.resolve();

      return async ({ github }) => {
        if (!github) return answer('unknown', 'The page gives no GitHub handle.');
        const login = github.toLowerCase();
        if (logins.has(login)) return member(github);
        if (!seesMembers) return hidden;
        const known = lookups.get(login);
        if (known) return known;
        if (lookups.size >= maxLookups) {
          return answer(
            'unknown',
            `@${github} is not listed, but only ${maxLookups} such logins are checked a review.`,
          );
        }
        // GitHub asks for one call at a time, so each lookup waits for the last. After a failure, all later ones fail
        // too.
        const lookup = previous.then(() => lookUp(github));
        lookups.set(login, lookup);
        previous = lookup;
        return lookup;
      };
    },
  };
}
