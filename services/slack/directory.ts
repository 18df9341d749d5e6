import { setTimeout as sleep } from 'node:timers/promises';
import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { formatDuration, MINUTE } from '../../config/duration.js';
import { LapseError } from '../../config/errors.js';
import { lookupIn } from '../../register/person-lookup.js';
import type { Directory } from '../directories/directory.js';
import { answersFrom, type Listed } from '../directories/listing.js';
import { slackRetryAfter } from './errors.js';

const NAME = 'Slack';
const PAGE_SIZE = 500;
const MAX_WAIT = 5 * MINUTE;

export const accountSchema = z.object({
  id: z.string(),
  team_id: z.string().nullish(),
  deleted: z.boolean().nullish(),
  is_bot: z.boolean().nullish(),
  is_restricted: z.boolean().nullish(),
  is_stranger: z.boolean().nullish(),
  enterprise_user: z.object({ enterprise_id: z.string().nullish(), teams: z.array(z.string()).nullish() }).nullish(),
  profile: z.object({ real_name: z.string().nullish(), email: z.string().nullish() }).nullish(),
});
const pageSchema = z.object({
  members: z.array(accountSchema),
  response_metadata: z.object({ next_cursor: z.string().optional() }).optional(),
});
/** The app's own workspace and, on Enterprise Grid, its company. */
export const callerSchema = z.object({ team_id: z.string(), enterprise_id: z.string().nullish() });

type Account = z.output<typeof accountSchema>;

/** Reads `users.list`, because a lookup by email answers alike for a deactivated account and a typo. */
export function slackDirectory(web: WebClient): Directory {
  return {
    name: NAME,
    async open() {
      const patiently = waitingOutRateLimits();
      const caller = callerSchema.parse(await patiently(() => web.auth.test()));
      const accounts: Account[] = [];
      let cursor: string | undefined;
      do {
        const page = pageSchema.parse(await patiently(() => web.users.list({ limit: PAGE_SIZE, cursor })));
        accounts.push(...page.members.filter((account) => isColleague(account, caller)));
        cursor = page.response_metadata?.next_cursor;
      } while (cursor);

      const listing = accounts.map(listed);
      if (!listing.some(({ standing }) => standing === 'present')) {
        throw new LapseError('It lists no active person. Check that the token is for the right workspace.');
      }
      const answer = answersFrom(NAME, doubtingRehires(listing));
      return async (person) => answer(person);
    },
  };
}

/** Waits when Slack's rate limit asks for it. `MAX_WAIT` limits the total for one listing, so a review cannot hang. */
function waitingOutRateLimits() {
  let waited = 0;
  return async function patiently<Reply>(call: () => Promise<Reply>): Promise<Reply> {
    try {
      return await call();
    } catch (error) {
      const pause = slackRetryAfter(error);
      if (!pause) throw error;
      waited += pause;
      if (waited > MAX_WAIT) {
        throw new LapseError(`Its rate limit asks for over ${formatDuration(MAX_WAIT)} of waiting. Try again later.`);
      }
      await sleep(pause);
      return patiently(call);
    }
  };
}

/** `is_stranger` is not enough: it is false for another company's people once they share a channel with the app. */
export function isColleague(account: Account, us: z.output<typeof callerSchema>): boolean {
  // On Enterprise Grid, a colleague's home may be another workspace of the same company.
  const isInOurGrid = Boolean(us.enterprise_id) && account.enterprise_user?.enterprise_id === us.enterprise_id;
  const home = account.team_id ?? account.enterprise_user?.enterprise_id ?? us.team_id;
  const isOurs = home === us.team_id || isInOurGrid;
  return isOurs && !account.is_stranger && !account.is_bot && account.id !== 'USLACKBOT';
}

function listed({ id, profile, deleted, is_restricted, enterprise_user }: Account): Listed {
  const person = { name: profile?.real_name || undefined, email: profile?.email || undefined };
  // On Enterprise Grid, `deleted` may speak of this workspace alone.
  if (deleted && enterprise_user && enterprise_user.teams?.length !== 0)
    return { person, standing: 'unknown', evidence: `Account ${id} has left this workspace, but may be in another.` };
  if (deleted) return { person, standing: 'departed', evidence: `Account ${id} is deactivated.` };
  // A guest may be a contractor who is still here, or a leaver who was let back into one channel.
  if (is_restricted) return { person, standing: 'unknown', evidence: `Account ${id} is a guest's.` };
  return { person, standing: 'present', evidence: `Account ${id} is active.` };
}

/**
 * Somebody who is rehired often gets a new account, with the same name and a new address. So a deactivated account does
 * not count as a departure while another account has its name.
 */
function doubtingRehires(listing: Listed[]): Listed[] {
  const active = lookupIn(listing.filter(({ standing }) => standing !== 'departed'));
  return listing.map((account) => {
    const [namesake] = account.standing === 'departed' ? active({ name: account.person.name }) : [];
    if (!namesake) return account;
    return { ...account, standing: 'unknown', evidence: `${account.evidence} But one of the same name is in use.` };
  });
}
