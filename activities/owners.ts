/** The steps that ask people about pages. */

import { LapseError } from '../config/errors.js';
import type { Ask, Invitation, OwnerQuestion } from '../lifecycle/asking.js';
import { type Audience, SQUAD } from '../lifecycle/audience.js';
import { standingNotices } from '../lifecycle/departures.js';
import { keyOf } from '../lifecycle/identity.js';
import { isActive } from '../lifecycle/states.js';
import type { World } from '../lifecycle/world.js';
import type { Person } from '../register/facts.js';
import { hasIdentifier, namesNobody } from '../register/page/owner.js';
import { isMatchable, ownerWhoMayBe } from '../register/page/owner-match.js';
import type { Page } from '../register/page/page.js';
import { matchPerson, personKeys } from '../register/person.js';
import { requirePage } from '../register/register.js';
import { isRetry } from '../services/attempt.js';
import { openDirectories } from '../services/directories/directory.js';
import type { Message } from '../wording/message.js';
import { invitationMessage, questionMessage } from '../wording/owner-messages.js';
import { OWNER_REPLIES } from '../wording/owner-replies.js';
import { explain } from '../wording/replies.js';
import type { WriteServices } from './services.js';
import { departedAmong } from './vet-claim.js';
import { readWorld } from './world.js';

/** A message, with what finds it again after a lost reply. */
export interface Letter<Content> {
  key: string;
  since: number;
  isRepeat: boolean;
  content: Content;
}

function post({ chat }: WriteServices, { key, since, isRepeat }: Letter<unknown>, to: Audience, message: Message) {
  const envelope = { key, maybeSentSince: isRepeat || isRetry() ? since : undefined };
  // A counterpart's channel that is the squad's own is no separate audience.
  return chat
    .ensurePosted({ ...envelope, to }, message)
    .then((posted) => posted ?? chat.ensurePosted({ ...envelope, to: SQUAD }, message));
}

function audienceOf({ config }: WriteServices, { slug, owner }: Page, person?: Person): Audience {
  const channel = config.pages[slug]?.channel ?? owner.channel;
  return person?.email ? `colleague:${person.email}` : channel ? `channel:${channel}` : SQUAD;
}

function hasLeft(world: World, person: Person, slug: string): boolean {
  return standingNotices(world, person, keyOf(world, slug)).length > 0;
}

async function readablePage({ snapshots }: WriteServices, slug: string): Promise<Page | string> {
  const { register } = await snapshots.latest();
  try {
    return requirePage(register, slug);
  } catch (error) {
    if (error instanceof LapseError) return error.message;
    throw error;
  }
}

/** Why the invitation should not be sent, if it should not. */
export async function vetInvitation(
  services: WriteServices,
  { page: slug, nominee, replaces }: Invitation,
): Promise<string | undefined> {
  const page = await readablePage(services, slug);
  if (typeof page === 'string') return page;
  if (!nominee) return undefined;
  const isOwner = (person: Person) => hasIdentifier(person) && matchPerson(person, nominee);
  if (replaces ? isOwner(replaces) : page.owner.people.some(isOwner)) return OWNER_REPLIES.ownsAlready(nominee);
  const departed = await departedAmong(services.directories, [nominee]);
  if (departed) return explain({ why: 'directory-says-left', ...departed }, { page: slug });
  return hasLeft(await readWorld(services), nominee, slug) ? OWNER_REPLIES.isLeaving(nominee) : undefined;
}

/** Returns who was asked. */
export async function postInvitation(services: WriteServices, letter: Letter<Invitation>): Promise<Audience> {
  const page = requirePage((await services.snapshots.latest()).register, letter.content.page);
  const to = audienceOf(services, page, letter.content.nominee);
  await post(
    services,
    letter,
    to,
    invitationMessage(letter.content, { team: page.owner.team, url: services.files.urlOf(page.path) }),
  );
  return to;
}

export async function postQuestion(services: WriteServices, letter: Letter<OwnerQuestion>): Promise<void> {
  await post(services, letter, letter.content.to, questionMessage(letter.content));
}

/** The owner, as the page names them today, for whom this person may answer. */
export async function findOwner(
  services: WriteServices,
  { page: slug, person }: { page: string; person: Person },
): Promise<{ owner: Person; eligible: boolean } | { refusal: string }> {
  const page = await readablePage(services, slug);
  if (typeof page === 'string') return { refusal: page };
  const owner = ownerWhoMayBe(page.owner, person);
  if (!owner) return { refusal: OWNER_REPLIES.notTheOwner(person) };
  const world = await readWorld(services);
  if (hasLeft(world, owner, slug) || hasLeft(world, person, slug))
    return { refusal: OWNER_REPLIES.hasLeftPage(person) };
  return { owner, eligible: page.eligible };
}

/** Every named owner who is not known to have left, on pages of all kinds, and the eligible pages that have nobody. */
export async function listOwners(services: WriteServices): Promise<{ asks: Ask[]; unowned: string[] }> {
  const [world, directories, runs] = await Promise.all([
    readWorld(services),
    openDirectories(services.directories),
    services.lapses.list(),
  ]);
  const pages = [...world.register.pages.values()].filter(({ problems }) => problems.length === 0);
  // Those with an email come first, so that a page which gives only their name joins their message.
  const named = pages
    .flatMap((page) => page.owner.people.map((person) => ({ page, person })))
    .sort((a, b) => Number(!a.person.email) - Number(!b.person.email));

  const asks = new Set<Ask>();
  const byKey = new Map<string, Ask>();
  for (const { page, person } of named) {
    if (hasLeft(world, person, page.slug)) continue;
    if ((await directories.ask(person)).standing === 'departed') continue;
    const keys = isMatchable(person) ? personKeys(person) : [];
    const known = keys.map((key) => byKey.get(key)).find((ask) => ask && matchPerson(ask.person, person));
    const ask = known ?? {
      person,
      pages: [],
      to: audienceOf(services, page, person),
      sent: 0,
      failures: 0,
      retryAt: 0,
    };
    ask.pages.push(page.slug);
    asks.add(ask);
    for (const key of keys) byKey.set(key, ask);
  }
  const busy = new Set(runs.filter(({ state }) => isActive(state)).map(({ page }) => page));
  const unowned = pages.filter(({ slug, eligible, owner }) => eligible && namesNobody(owner) && !busy.has(slug));
  return { asks: [...asks], unowned: unowned.map(({ slug }) => slug) };
}
