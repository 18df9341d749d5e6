/** The squad's verdict on a possible match. */

import { leaversAmong } from '../../activities/observe.js';
import { perform } from '../../client/commands.js';
import { LapseError } from '../../config/errors.js';
import { shellWord } from '../../config/shell.js';
import { leftAt } from '../../lifecycle/clock.js';
import type { Command } from '../../lifecycle/command-schema.js';
import { appliesTo } from '../../lifecycle/departures.js';
import { isEnding, isResting } from '../../lifecycle/state.js';
import { isNearMiss } from '../../register/near-miss.js';
import { matchOwner, ownerWhoMayBe } from '../../register/page/owner-match.js';
import { describePerson, mergePeople } from '../../register/person.js';
import { just } from '../../wording/message.js';
import type { SlackServices } from '../services.js';
import { requireSquadMember } from './colleague.js';
import type { Press } from './press.js';
import { type Handler, pageToday, tellSquadOnce } from './press.js';

export const startClock: Handler = async (services, press) => {
  await requireSquadMember(services, press.user);
  const { message } = await perform(services.temporal, press.page, await commandFor(services, press));
  const text = `${press.by} says that ${describePerson(press.button.person ?? {})} owned ${press.page}. ${message}`;
  await tellSquadOnce(services, press, text, press.thread);
  return just(message);
};

export const dismiss: Handler = async (services, press) => {
  await requireSquadMember(services, press.user);
  const { by, page, button, thread } = press;
  const state = (await services.lapses.describe(page))?.state;
  const effect =
    state && !isEnding(state) && !isResting(state)
      ? `Its lapse is ${state}, and this does not stop it. To do that, run: lapse cancel ${shellWord(page)} --reason "…"`
      : 'No clock was started.';
  await tellSquadOnce(
    services,
    press,
    `${by} says that ${page} does not mean ${describePerson(button.person ?? {})}. ${effect}`,
    thread,
  );
  return just(effect);
};

/** Goes by the page and the notice as they are today, since either may have changed since the message. */
async function commandFor(services: SlackServices, press: Press): Promise<Command> {
  const { id, by, page, button } = press;
  const leaver = button.person ?? {};
  const who = describePerson(leaver);
  const refusal = (why: string) =>
    new LapseError(
      `${why}, so no clock was started. To start one anyway, run: lapse start ${shellWord(page)} --reason "…"`,
    );
  const { owner } = await pageToday(services, press);
  const notice = leaversAmong([leaver], await services.watcher.departures()).find(
    (it) => appliesTo(it, page) || appliesTo(it, button.subject),
  );
  if (!notice) throw refusal(`No notice stands for ${who}`);

  // The button holds too little to show why the page may mean them, if that was another name or address.
  const known = mergePeople(leaver, notice.person);
  const [near, another] = owner.people.filter((person) => isNearMiss(person, notice.person));
  const named = ownerWhoMayBe(owner, leaver) ?? (another ? undefined : near) ?? ownerWhoMayBe(owner, known);
  if (named) {
    // A notice, unlike a start by hand, waits for the last day and for any co-owner.
    const person = { name: named.name, email: named.email ?? leaver.email, github: named.github ?? leaver.github };
    const { source, lastDay, manager, pages } = notice;
    return {
      type: 'notice',
      id,
      by,
      person,
      source,
      lastDay,
      manager,
      pages: pages && [page],
      receivedAt: services.now(),
    };
  }
  if (matchOwner(owner, known) === 'no') throw refusal(`The page no longer mentions ${who}`);
  const other = owner.people.find(({ email }) => email);
  if (other) throw refusal(`The page names ${describePerson(other)} as its owner`);
  if (leftAt(notice) > services.now()) throw refusal(`The last day, ${notice.lastDay}, is not over`);
  return { type: 'start', id, by, reason: `${who} owned it, and has left` };
}
