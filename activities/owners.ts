/** Who owns which page, and who may be asked or may answer. */

import { LapseError } from '../config/errors.js';
import { hasNotice, identify, isSuperseded, mayMeanNamesake, ownerFor } from '../lifecycle/answers.js';
import type { Ask, Invitation, OwnerAnswer } from '../lifecycle/asking.js';
import { hasDeparted } from '../lifecycle/departures.js';
import { markFor } from '../lifecycle/reviews.js';
import { isActive } from '../lifecycle/states.js';
import type { Person } from '../register/facts.js';
import { hasIdentifier } from '../register/page/owner.js';
import { individualsIn } from '../register/page/owner-match.js';
import type { Page } from '../register/page/page.js';
import { matchPerson, mergePeople, personKeys } from '../register/person.js';
import { requirePage } from '../register/register.js';
import { openDirectories } from '../services/directories/directory.js';
import { OWNER_REPLIES } from '../wording/owner-replies.js';
import { explain } from '../wording/replies.js';
import { audienceOf } from './letters.js';
import type { WriteServices } from './services.js';
import { departedAmong } from './vet-claim.js';
import { readWorld } from './world.js';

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
  return hasNotice(await readWorld(services), nominee, slug) ? OWNER_REPLIES.isLeaving(nominee) : undefined;
}

export type FoundOwner =
  { owner: Person; eligible: boolean; isUnsure?: boolean } | { refusal: string; offersClaim?: boolean };

/**
 * Finds the owner for whom this person may answer, as the page names them today. It also records the answer, so that
 * the squad cannot accept an older one afterwards.
 */
export async function findOwner(
  services: WriteServices,
  { id, at, page: slug, person, answer, squad, givenAt }: OwnerAnswer & { id: string; at: number },
): Promise<FoundOwner> {
  const page = await readablePage(services, slug);
  if (typeof page === 'string') return { refusal: page };
  const { eligible } = page;
  const world = await readWorld(services);
  const found = squad === 'reviews' ? { owner: person, isSure: true } : ownerFor(world, page, person);
  // If the page gives only one handle, nothing may link it to the person who answers. The squad can still say that it
  // is theirs.
  const [sole, another] = individualsIn(page.owner);
  const owner = found?.owner ?? (squad && !givenAt && !another && !sole?.email && !sole?.name ? sole : undefined);
  if (!owner) return { refusal: OWNER_REPLIES.notTheOwner(person, page.owner.text), offersClaim: !squad };
  // A mover, or somebody whose last day is still ahead, may name a successor.
  const isGone = (it: Person) => (answer === 'hand-over' ? hasDeparted(world, it) : hasNotice(world, it, slug));
  if (isGone(owner) || isGone(person)) return { refusal: OWNER_REPLIES.hasLeftPage(person) };

  const isSure = found?.isSure && !(answer === 'not-mine' && mayMeanNamesake(world, page, owner, person));
  const counts = Boolean(isSure || squad);
  const fact = {
    type: 'answer',
    id,
    at,
    slug,
    mark: markFor(world.register, slug),
    person,
    owner,
    answer,
    counts,
  } as const;
  if (squad && isSuperseded(world, fact, { givenAt, isSure })) return { refusal: OWNER_REPLIES.superseded(person) };
  await services.ledger.record([fact]);
  return { owner, eligible, isUnsure: !counts };
}

/** Every named owner who is not known to have left, on pages of all kinds, and the eligible pages that name no person. */
export async function listOwners(services: WriteServices): Promise<{ asks: Ask[]; unowned: string[] }> {
  const [world, directories, runs] = await Promise.all([
    readWorld(services),
    openDirectories(services.directories),
    services.lapses.list(),
  ]);
  const pages = [...world.register.pages.values()].filter(({ problems }) => problems.length === 0);
  // Those with an email come first, so that a page which gives only their name joins their message.
  const named = pages
    .flatMap((page) => individualsIn(page.owner).map((person) => ({ page, person })))
    .sort((a, b) => Number(!a.person.email) - Number(!b.person.email));

  const asks = new Set<Ask>();
  const byKey = new Map<string, Ask>();
  for (const { page, person } of named) {
    if (hasNotice(world, person, page.slug)) continue;
    if ((await directories.ask(person)).standing === 'departed') continue;
    const identity = identify(world, person);
    const keys = personKeys(identity);
    const known = keys.map((key) => byKey.get(key)).find((ask) => ask && matchPerson(ask.person, identity));
    const ask = known ?? {
      person,
      pages: [],
      to: audienceOf(services, page, person),
      sent: 0,
      failures: 0,
      retryAt: 0,
    };
    // Keep every way in which their pages write them, so that an answer about any of those pages is matched to this
    // question.
    ask.person = mergePeople(ask.person, person);
    ask.pages.push(page.slug);
    asks.add(ask);
    for (const key of keys) byKey.set(key, ask);
  }
  const busy = new Set(runs.filter(({ state }) => isActive(state)).map(({ page }) => page));
  const unowned = pages.filter(
    ({ slug, eligible, owner }) => eligible && individualsIn(owner).length === 0 && !busy.has(slug),
  );
  return { asks: [...asks], unowned: unowned.map(({ slug }) => slug) };
}
