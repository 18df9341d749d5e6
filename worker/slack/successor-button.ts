/**
 * Asks a leaver, before their last day, to hand their pages over. It is sent only when a member of the squad presses
 * the button, because the leaver may not have been told yet.
 */

import { senderOf } from '../../activities/compose.js';
import { systemOf } from '../../activities/letters.js';
import { readWorld } from '../../activities/world.js';
import { decisive, standingNotices } from '../../lifecycle/departures.js';
import { keyOf } from '../../lifecycle/identity.js';
import { isAmong, withLinkedIdentifiers } from '../../lifecycle/people.js';
import { type Leaver, stillToLeave } from '../../lifecycle/view.js';
import { describePerson } from '../../register/person.js';
import { postWithReplies } from '../../services/chat.js';
import { just } from '../../wording/message.js';
import { handoverMessages } from '../../wording/owner-messages.js';
import { describeRunningClock, sentences, whyWatching } from '../../wording/sentences.js';
import type { SlackServices } from '../services.js';
import { requireSquadMember } from './colleague.js';
import { type Handler, type Press, tellSquadOnce } from './press.js';

export const askSuccessor: Handler = async (services, press) => {
  await requireSquadMember(services, press.user);
  const view = (await services.lapses.describe(press.page))?.view;
  const leavers = view ? stillToLeave(view, services.now()) : [];
  if (leavers.length === 0)
    return just(
      sentences(
        `No owner of ${press.page} is waiting for their last day, so nobody was asked.`,
        view && describeRunningClock(view),
      ),
    );
  const replies: string[] = [];
  for (const leaver of leavers) replies.push(await ask(services, press, leaver));
  return just(sentences(...replies, view && whyWatching(view.waitingFor)));
};

async function ask(services: SlackServices, press: Press, leaver: Leaver): Promise<string> {
  const world = await readWorld(services);
  const { name, email, github } = withLinkedIdentifiers(world, leaver.person);
  const person = { name, email, github };
  const who = describePerson(person);
  const notice = decisive(standingNotices(world, leaver.person, keyOf(world, press.page)));
  if (!notice) return `The notice of ${who} has been taken back, so they were not asked.`;
  if (!email) return `No email is known for ${who}, so please ask them yourself.`;

  const isLosingThem = (slug: string) => standingNotices(world, leaver.person, keyOf(world, slug)).includes(notice);
  const pages = [...world.register.pages.values()]
    .filter(({ slug, owner }) => slug === press.page || (isAmong(person, owner.people) && isLosingThem(slug)))
    .map(({ slug }) => slug);
  const messages = handoverMessages(
    { person, lastDay: leaver.lastDay, asker: press.clicker },
    pages.map((slug) => systemOf(services, world.register, slug)),
    senderOf(services.config, world.register),
  );
  // One request for each notice, however many of their pages' buttons are pressed.
  const envelope = { to: `colleague:${email}`, key: `successor ${notice.id}`, maybeSentSince: notice.at };
  if ((await postWithReplies(services.chat, envelope, messages))?.earlierAt) return `${who} has been asked already.`;
  const text = `${press.by} asked ${who} to hand over ${pages.join(', ')}.`;
  await tellSquadOnce(services, { ...press, id: `${press.id}-${notice.id}` }, text, press.thread);
  return `Asked ${who}.`;
}
