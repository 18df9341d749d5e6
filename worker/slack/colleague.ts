import type { ConversationsMembersResponse, WebClient } from '@slack/web-api';
import { LapseError } from '../../config/errors.js';
import { hasDeparted, standingNotices } from '../../lifecycle/departures.js';
import type { Person } from '../../register/facts.js';
import { describePerson } from '../../register/person.js';
import { accountSchema, callerSchema, isColleague } from '../../services/slack/directory.js';
import { explainSlackError } from '../../services/slack/errors.js';
import type { Services, SlackServices } from '../services.js';

/** Who a Slack user is, if they are or were a person of this company: never a bot or a visitor. */
export async function account(
  slack: WebClient,
  user: string,
): Promise<{ person: Person; isMember: boolean } | undefined> {
  const [caller, info] = await Promise.all([slack.auth.test(), slack.users.info({ user })]).catch(explainSlackError);
  const found = accountSchema.parse(info.user);
  if (!isColleague(found, callerSchema.parse(caller))) return undefined;
  const person = { name: found.profile?.real_name || undefined, email: found.profile?.email || undefined };
  return { person, isMember: !found.is_restricted && !found.deleted };
}

/** Who a Slack user is, if they are a full member today. */
export async function colleague(slack: WebClient, user: string): Promise<Person | undefined> {
  const found = await account(slack, user);
  return found?.isMember ? found.person : undefined;
}

export function requireEmail(person: Person): Person {
  if (person.email) return person;
  throw new LapseError('Slack did not give the email, so nothing was done. The app needs the users:read.email scope.');
}

/**
 * Throws if there is a notice that this person is leaving. A move to another team does not count. With `untilLastDay`,
 * it throws only once they have gone, so that they can still hand their pages over.
 */
export async function refuseLeaver(
  { ledger, now }: Services,
  person: Person,
  { untilLastDay = false } = {},
): Promise<void> {
  const world = { ledger: await ledger.held(), now: now() };
  if (untilLastDay ? hasDeparted(world, person) : standingNotices(world, person).length > 0)
    throw new LapseError(
      `${describePerson(person)} has left or is leaving, so nothing was done. If that is wrong, tell the squad.`,
    );
}

export async function requireSquadMember({ slack, config }: SlackServices, user: string): Promise<void> {
  const pages = slack.paginate('conversations.members', { channel: config.slack?.channel, limit: 1000 });
  for await (const { members } of pages as AsyncIterable<ConversationsMembersResponse>)
    if (members?.includes(user)) return;
  throw new LapseError("Only a member of the squad's channel can do that.");
}
