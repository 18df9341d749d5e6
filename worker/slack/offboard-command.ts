/** `/lapse offboard @person` shows what a notice would do, and its button gives the notice. */

import { randomUUID } from 'node:crypto';
import { resultOf, submit } from '../../client/jobs.js';
import { toNotice } from '../../client/notice.js';
import type { OffboardingReport } from '../../lifecycle/reports.js';
import type { Person } from '../../register/facts.js';
import { describePerson } from '../../register/person.js';
import { headed, just, type Message } from '../../wording/message.js';
import type { Line } from '../../wording/prose.js';
import type { SlackServices } from '../services.js';
import { account, refuseLeaver, requireEmail, requireSquadMember } from './colleague.js';
import type { Handler } from './press.js';

const MOST_PAGES = 30;

export async function previewOffboarding(
  services: SlackServices,
  asker: { user: string; person: Person },
  mention: string,
  command: string,
): Promise<Message> {
  await requireSquadMember(services, asker.user);
  await refuseLeaver(services, asker.person);
  const [, user] = /^<@(\w+)(?:\|[^>]*)?>$/.exec(mention) ?? [];
  if (!user)
    return just(
      `Write ${command} offboard @person, with one person picked from Slack's list. For a last day or a move, use the lapse offboard command.`,
    );
  const found = await account(services.slack, user);
  if (!found) return just('That is a bot or a visitor, so it owns no page.');
  const person = requireEmail(found.person);
  const report = await giveNotice(
    services,
    person,
    { by: `${describePerson(asker.person)} in Slack`, dryRun: true },
    randomUUID(),
  );
  return {
    ...reportMessage(
      `Nothing is done yet. This is what a notice that ${describePerson(person)} has left would do.`,
      report,
    ),
    buttons: [{ action: 'offboard', subject: '', person }],
  };
}

export const offboard: Handler = async (services, { id, user, by, button: { person = {} } }) => {
  await requireSquadMember(services, user);
  const report = await giveNotice(services, person, { by }, id);
  return reportMessage(`Notice is given that ${describePerson(person)} has left.`, report);
};

async function giveNotice(
  { temporal, now }: SlackServices,
  person: Person,
  options: { by: string; dryRun?: boolean },
  key: string,
): Promise<OffboardingReport> {
  const workflowId = await submit(
    temporal,
    { ...options, feed: 'notice', notices: [toNotice(person, options.by, now())] },
    key,
  );
  return resultOf(temporal, workflowId, options.dryRun ? undefined : 'The notice');
}

function reportMessage(headline: string, { pages }: OffboardingReport): Message {
  const lines = pages.items
    .slice(0, MOST_PAGES)
    .map(({ page, message }): Line => ['• ', { code: page }, `: ${message}`]);
  if (pages.total > lines.length) lines.push([`… and ${pages.total - lines.length} more`]);
  return headed(headline, [lines.length > 0 ? lines : [['No page names them.']]]);
}
