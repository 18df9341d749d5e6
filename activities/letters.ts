/** The steps that post an invitation or a question. */

import { DAY } from '../config/duration.js';
import { TransientError } from '../config/errors.js';
import { hasNotice } from '../lifecycle/answers.js';
import type { Invitation, OwnerQuestion } from '../lifecycle/asking.js';
import { type Audience, SQUAD } from '../lifecycle/audience.js';
import type { Thread } from '../lifecycle/facts.js';
import { reviewThread } from '../lifecycle/reviews.js';
import { unique } from '../register/collections.js';
import type { Person } from '../register/facts.js';
import type { Page } from '../register/page/page.js';
import {
  hasPrincipals,
  isRosterReadable,
  principalsOf,
  type Register,
  requirePage,
  rosterOf,
  scopeClassIn,
  unknownNamesOf,
} from '../register/register.js';
import { unreadScopesOf } from '../register/roster/edit.js';
import { scopesOf } from '../register/roster/roster.js';
import { isRetry } from '../services/attempt.js';
import { postWithReplies } from '../services/chat.js';
import type { Message } from '../wording/message.js';
import { invitationMessage, questionMessages, type System } from '../wording/owner-messages.js';
import { senderOf } from './compose.js';
import type { ReadServices, WriteServices } from './services.js';
import { readWorld } from './world.js';

/**
 * A message to post. If Slack's reply is lost, the next attempt looks for `key` among the posts made after `since`, and
 * so does not post twice.
 */
export interface Letter<Content> {
  key: string;
  since: number;
  isRepeat: boolean;
  content: Content;
}

export function audienceOf({ config }: ReadServices, { slug, owner }: Page, person?: Person): Audience {
  const channel = config.pages[slug]?.channel ?? owner.channel;
  return person?.email ? `colleague:${person.email}` : channel ? `channel:${channel}` : SQUAD;
}

export function systemOf({ files }: ReadServices, register: Register, slug: string): System {
  const page = register.pages.get(slug);
  return {
    page: slug,
    url: page && files.urlOf(page.path),
    team: page?.owner.team,
    writes: page && writesOf(register, page),
  };
}

/** Every scope that may be a write, whether or not a freeze would remove it. Undefined where that is not known. */
function writesOf(register: Register, page: Page): string[] | undefined {
  if (!isRosterReadable(register) || hasPrincipals(register, page) === 'unsure') return undefined;
  const [roster, principals] = [rosterOf(register), principalsOf(register, page)];
  if (principals.some((principal) => unreadScopesOf(roster, principal))) return undefined;
  const scopes = unique(principals.flatMap((principal) => scopesOf(roster, principal)));
  const writes = scopes.filter((scope) => scopeClassIn(register, scope) !== 'read');
  // A client that the roster lacks may write by some other means.
  return writes.length === 0 && unknownNamesOf(register, page).length > 0 ? undefined : writes;
}

/** Returns who was asked. */
export async function postInvitation(services: WriteServices, letter: Letter<Invitation>): Promise<Audience> {
  const { page: slug, by, nominee, replaces, reviewAt } = letter.content;
  const [{ register }, run] = await Promise.all([services.snapshots.latest(), services.lapses.describe(slug)]);
  const page = requirePage(register, slug);
  const to = audienceOf(services, page, nominee);
  const message = invitationMessage(letter.content, {
    system: systemOf(services, register, slug),
    sender: senderOf(services.config, register),
    view: run?.view,
    now: services.now(),
    isForSquad: to === SQUAD,
  });
  await post(services, { ...letter, to, reviewAt }, [message]);
  const { key: id, since: at } = letter;
  await services.ledger.record([
    { type: 'invited', id, at, slug, by, to, nominee, replaces, owners: page.owner.people },
  ]);
  // `lapse status` lists the open invitations as the watcher last saw them.
  await services.watcher.look().catch(() => {});
  return to;
}

/** Leaves out each page that the owner has left since the review began, and posts nothing if none remains. */
export async function postQuestion(services: WriteServices, letter: Letter<OwnerQuestion>): Promise<void> {
  const { content, since } = letter;
  const world = await readWorld(services);
  const { register } = world;
  const pages = content.pages.filter((slug) => !hasNotice(world, content.person, slug));
  if (pages.length === 0) return;
  const systems = pages.map((slug) => systemOf(services, register, slug));
  const messages = questionMessages({ ...content, pages }, systems, senderOf(services.config, register));
  await post(services, { ...letter, to: content.to, reviewAt: since }, messages);
}

async function post(
  services: WriteServices,
  { key, since, isRepeat, to, reviewAt }: Letter<unknown> & { to: Audience; reviewAt?: number },
  messages: Message[],
): Promise<void> {
  const envelope = { key, maybeSentSince: isRepeat || isRetry() ? since : undefined };
  // If the counterpart's channel is the squad's own, this posts nothing, and the message goes to the squad below.
  if (to !== SQUAD && (await postWithReplies(services.chat, { ...envelope, to }, messages))) return;
  const thread = reviewAt === undefined ? undefined : await threadOfReview(services, reviewAt);
  await postWithReplies(services.chat, { ...envelope, to: SQUAD, thread }, messages);
}

/**
 * The thread of the review's report. The report is posted at the same time as the questions, and may be late, so this
 * fails and is retried for up to two days.
 */
async function threadOfReview({ ledger, now }: WriteServices, reviewAt: number): Promise<Thread | undefined> {
  const thread = reviewThread(await ledger.held(), reviewAt);
  if (!thread && now() < reviewAt + 2 * DAY) throw new TransientError("The review's report is not posted yet.");
  return thread;
}
