/**
 * The buttons for finding a page a new owner. These replies are private: the lapse posts a claim in the thread itself.
 */

import { perform } from '../../client/commands.js';
import { invite, reportDeclined } from '../../client/owners.js';
import { reviewThread } from '../../lifecycle/reviews.js';
import { isActive } from '../../lifecycle/states.js';
import { ownerText } from '../../register/page/owner.js';
import { ownerWhoMayBe } from '../../register/page/owner-match.js';
import { describePerson, matchPerson } from '../../register/person.js';
import { just } from '../../wording/message.js';
import { describeRunningClock, sentences } from '../../wording/sentences.js';
import { type Handler, pageToday, pickedPerson, requireAddressee, tellSquadOnce } from './press.js';

export const claim: Handler = async ({ temporal }, { id, page, by, clicker, button, thread }) => {
  const command = { id, by, owner: ownerText(clicker), replace: button.replaces, madeIn: thread };
  return just((await perform(temporal, page, { ...command, type: 'claim' })).message);
};

export const suggest: Handler = async (services, press) => {
  const { id, page, by, button } = press;
  const nominee = await pickedPerson(services, press);
  return just((await invite(services.temporal, { page, by, nominee, replaces: button.replaces }, id)).message);
};

export const accept: Handler = async (services, press) => {
  requireAddressee(press);
  return claim(services, press);
};

export const decline: Handler = async (services, press) => {
  requireAddressee(press);
  const { page, clicker, button } = press;
  const { people } = (await pageToday(services, press)).owner;
  const view = (await services.lapses.describe(page))?.view;
  const claimants = view?.claim?.people ?? [];
  if ([...people, ...claimants].some((person) => person.email && matchPerson(person, clicker)))
    return just(`You have taken ${page} already. To give it up, tell the squad.`);
  await services.ledger.record([{ type: 'turnedDown', id: press.id, at: services.now(), slug: page, person: clicker }]);
  await services.watcher.look().catch(() => {});
  const staying = people.find((person) => button.replaces && matchPerson(person, button.replaces));
  const clock = view && describeRunningClock(view);
  const effect = staying && `The page still names ${describePerson(staying)}.`;
  const handover = staying && ({ page, by: press.by, person: staying, answer: 'hand-over', nominee: clicker } as const);
  const isInReview = handover && !isActive(view?.state) && (await reportDeclined(services.temporal, handover));
  const text = sentences(`${describePerson(clicker)} declined to be the owner of ${page}.`, effect, clock);
  await tellSquadOnce(services, press, text, isInReview ? reviewThread(await services.ledger.held()) : undefined);
  return just(sentences('Thank you. The squad is told.', clock));
};

/** Puts the clicker's name and email in the place of a loosely typed owner. */
export const exact: Handler = async (services, press) => {
  requireAddressee(press);
  const owner = ownerWhoMayBe((await pageToday(services, press)).owner, press.clicker);
  if (!owner) return just(`${press.page} no longer names you, so nothing was changed.`);
  return claim(services, press);
};
