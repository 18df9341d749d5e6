import { LapseError } from '../../config/errors.js';
import { type Audience, SQUAD } from '../../lifecycle/audience.js';
import type { Thread } from '../../lifecycle/facts.js';
import type { Person } from '../../register/facts.js';
import type { Page } from '../../register/page/page.js';
import { describePerson, matchPerson } from '../../register/person.js';
import { requirePage } from '../../register/register.js';
import { type Button, just, type Message } from '../../wording/message.js';
import type { SlackServices } from '../services.js';
import { colleague, requireEmail } from './colleague.js';

/** A click by a full member, on one of this register's buttons. */
export interface Press {
  /** The same for every delivery of one click. */
  id: string;
  button: Button;
  /** The button's page, as it is called today. */
  page: string;
  user: string;
  clicker: Person;
  by: string;
  /** The Slack id of whoever was picked. */
  picked?: string;
  thread?: Thread & { audience: Audience };
}

/** Returns what the clicker is told in private. A `LapseError` is a refusal, and is told likewise. */
export type Handler = (services: SlackServices, press: Press) => Promise<Message>;

/**
 * A button that is meant for one person can be seen by others, so this throws if somebody else pressed it. If the
 * button has no email, the handler must check the clicker against the page.
 */
export function requireAddressee({ button: { person }, clicker }: Press): void {
  if (person?.email && !matchPerson(person, clicker))
    throw new LapseError(`This question is for ${describePerson(person)}, and nobody else can answer it.`);
}

export async function pickedPerson({ slack }: SlackServices, { picked }: Press): Promise<Person> {
  const person = picked && (await colleague(slack, picked));
  if (!person) throw new LapseError('Pick a full member of this workspace: not a guest, a bot or a visitor.');
  return requireEmail(person);
}

export async function pageToday({ snapshots }: SlackServices, { page }: Press): Promise<Page> {
  return requirePage((await snapshots.latest()).register, page);
}

/** Posts once for a click, however often it is delivered. */
export async function tellSquadOnce(
  { chat, now }: SlackServices,
  { id }: Press,
  text: string,
  thread?: Thread,
): Promise<void> {
  await chat.ensurePosted({ to: SQUAD, key: id, thread, maybeSentSince: now() }, just(text));
}
